//! Each kind of fault, as a change to one line of generated Rust.

/// The changed line, and how the check's report of it must start. `None` if the line is not of that sort.
pub type Seed = fn(&str) -> Option<(String, String)>;

const INT: &str = "::core::ffi::c_int";
const UINT: &str = "::core::ffi::c_uint";

pub const KINDS: [(&str, Seed); 34] = [
    // These two come first, because each has only one record, which another kind could take.
    ("filler by value", |line| {
        let line = line
            .contains("pub struct WithGap ")
            .then(|| line.replace("f32,", "f32, pub __bindgen_padding_0: [u8; 12],"));
        Some((line?, passed_by_value("WithGap")))
    }),
    ("empty member by value", |line| {
        // The generator leaves this function out.
        let function = "function! { extern \"C\" fn takeWithNothing(value: WithNothing) -> () = zeroed, \"takeWithNothing\" }";
        line.contains("pub struct WithNothing ")
            .then(|| (format!("{line} {function}"), passed_by_value("WithNothing")))
    }),
    ("parameter's type", |line| parameter(line, &|of_type| (of_type == "usize").then(|| "f64".into()))),
    ("parameter's sign", |line| parameter(line, &|of_type| (of_type == UINT).then(|| INT.into()))),
    ("parameter's constness", |line| {
        parameter(line, &|of_type| Some(format!("*mut {}", of_type.strip_prefix("*const ")?)))
    }),
    ("pointer's target", |line| {
        parameter(line, &|of_type| {
            (of_type == format!("*mut {INT}")).then(|| "*mut ::core::ffi::c_void".into())
        })
    }),
    ("parameter count", |line| function(line, ", parameters", &|parts| parts.parameters.pop().map(drop))),
    ("parameter order", |line| {
        function(line, ", parameter 1:", &|parts| {
            let is_pointer = |index: usize| Some(parts.parameters.get(index)?.contains('*'));
            (is_pointer(0)? && parts.parameters.get(1)?.ends_with(": usize"))
                .then(|| parts.parameters.swap(0, 1))
        })
    }),
    ("result", |line| function(line, ", result", &|parts| set(&mut parts.result, "f32".into()))),
    ("`...`", |line| {
        function(line, ", parameters", &|parts| {
            (!parts.parameters.is_empty()).then(|| parts.parameters.push("...".into()))
        })
    }),
    ("calling convention", |line| {
        function(line, ", calling convention", &|parts| set(&mut parts.abi, "win64"))
    }),
    ("symbol", |line| function(line, ", symbol", &|parts| set(&mut parts.symbol, "another_symbol".into()))),
    ("per-thread symbol", |line| {
        let (_, name) = line
            .strip_prefix("#[doc(inline)] pub use variants::")?
            .trim_end_matches(';')
            .split_once(" as ")?;
        // Without its line, a variant's own name is gone, and any other reaches the usual symbol.
        let aspect = if line.contains(&format!("::{name} as")) { "" } else { ", symbol" };
        (!name.starts_with("cuGetProc")).then(|| (String::new(), format!("per_thread::{name}{aspect}")))
    }),
    ("callback's parameter", |line| {
        // There are few callbacks, so half are left for the next kind.
        let name = between(line, "pub type ", " = ::core::option").filter(|name| name.len() % 2 == 0)?;
        line.contains("*mut ::core::ffi::c_void")
            .then(|| (line.replacen("*mut ::core::ffi::c_void", "f64", 1), format!("{name}, parameter")))
    }),
    ("callback's result", |line| {
        let name = between(line, "pub type ", " = ::core::option")?;
        Some((format!("{}) -> u8>;", line.strip_suffix(")>;")?), format!("{name}, result")))
    }),
    ("typedef", |line| {
        let name = between(line, "pub type ", " = ")?;
        (!line.contains("fn(")).then(|| (format!("pub type {name} = f64;"), format!("{name}: f64")))
    }),
    ("field's type", |line| field(line, UINT, "f32", ": f32")),
    ("field's size", |line| field(line, "usize", "u32", ": u32")),
    ("array's length", |line| {
        field(
            line,
            &format!("[{UINT}; {}]", between(line, &format!("[{UINT}; "), "]")?),
            "[u32; 99]",
            ": [u32; 99]",
        )
    }),
    ("field order", |line| {
        let (name, mut fields) = record(line)?;
        let moved = format!("{name}.{}, offset", between(fields.get(1)?, "pub ", ":")?.trim_end_matches('_'));
        fields.swap(0, 1);
        Some((with_fields(line, &fields)?, moved))
    }),
    ("missing field", |line| {
        let (name, mut fields) = record(line).filter(|(_, fields)| fields.len() > 1)?;
        let gone = format!("{name}.{}", between(fields.pop()?, "pub ", ":")?.trim_end_matches('_'));
        Some((with_fields(line, &fields)?, gone))
    }),
    ("alignment", |line| {
        Some((format!("#[repr(align(256))] {line}"), format!("{}, alignment", record(line)?.0)))
    }),
    ("missing accessor", |line| {
        let (owner, member) = between(line, "accessors!(", ", set_")?.split_once(", ")?;
        (line.contains("__bindgen_anon_") && !owner.contains("__") && !owner.contains("_union_"))
            .then(|| (String::new(), format!("{owner}.{member}()")))
    }),
    ("bit field's place", |line| bit_field(line, "uint = 0, ", "uint = 1, ", "bits")),
    ("bit field's sign", |line| bit_field(line, ", true;", ", false;", "sign")),
    ("enum's size", |line| enumeration(line, "(u64)", "size")),
    ("enum's sign", |line| enumeration(line, "(i32)", "integer")),
    ("enumerator's value", |line| {
        let (name, value) = line.strip_prefix("        ")?.strip_suffix(',')?.split_once(" = ")?;
        Some((format!("    {name} = {},", value.parse::<u16>().ok()? as u32 + 1), format!("{name}, value")))
    }),
    ("constant's value", |line| constant(line, "u32", &|value| format!("u32 = {value} ^ 1"), ", value")),
    ("constant's type", |line| constant(line, "u32", &|value| format!("i32 = {value}u32 as i32"), ": i32")),
    ("floating-point constant", |line| {
        constant(
            line,
            "f32",
            &|value| format!("f32 = f32::from_bits(({value} as f32).to_bits() ^ 1)"),
            ", value",
        )
    }),
    ("variable", |line| {
        let name = between(line, "pub static ", ":")?;
        Some((
            format!("{}pub static {name}: f64; }}", line.split_once("pub static ")?.0),
            format!("{name}: f64"),
        ))
    }),
    ("constructor", |line| {
        Some((
            line.contains("y: y as _").then(|| line.replace("y: y as _", "y: x as _"))?,
            format!("{}, value", between(line, "pub const fn ", "(")?),
        ))
    }),
    ("missing or leaked name", |line| {
        let name = between(line, "pub const ", ": u32")?;
        let (line, report) = match name.len() % 2 {
            0 => (String::new(), name.to_owned()),
            _ => (format!("{line} pub type leaked_{name} = usize;"), format!("leaked_{name}: in Rust")),
        };
        Some((line, report))
    }),
];

pub fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// A change that always applies.
fn set<T>(place: &mut T, value: T) -> Option<()> {
    *place = value;
    Some(())
}

struct Function {
    abi: &'static str,
    parameters: Vec<String>,
    result: String,
    symbol: String,
}

fn function(
    line: &str,
    aspect: &str,
    change: &dyn Fn(&mut Function) -> Option<()>,
) -> Option<(String, String)> {
    let name = between(line.strip_prefix("function! {")?, "fn ", "(")?;
    // The variants are reported below `per_thread`, and cuGetProcAddress is called by generated code.
    if name.contains("_pt")
        || name.ends_with("_spt")
        || name.starts_with("cuGetProc")
        || line.matches('(').count() > 1
    {
        return None;
    }
    let parameters =
        between(line, "(", ")")?.split(", ").filter(|text| !text.is_empty()).map(String::from).collect();
    let mut parts =
        Function { abi: "C", parameters, result: between(line, "-> ", " = ")?.into(), symbol: name.into() };
    change(&mut parts)?;
    let Function { abi, parameters, result, symbol } = parts;
    let line = format!(
        "function! {{ extern {abi:?} fn {name}({}) -> {result} = zeroed, {symbol:?} }}",
        parameters.join(", ")
    );
    Some((line, format!("{name}{aspect}")))
}

fn parameter(line: &str, change: &dyn Fn(&str) -> Option<String>) -> Option<(String, String)> {
    let mut parameters = between(line, "(", ")")?.split(", ").enumerate();
    let (index, changed) =
        parameters.find_map(|(index, text)| Some((index, change(text.split_once(": ")?.1)?)))?;
    function(line, &format!(", parameter {}:", index + 1), &|parts| {
        set(&mut parts.parameters[index], format!("changed: {changed}"))
    })
}

fn record(line: &str) -> Option<(&str, Vec<&str>)> {
    let name = between(line, "pub struct ", " {").filter(|name| !name.contains("_union_"))?;
    let fields = between(line, " { ", ", }").filter(|_| !line.contains("__") && !line.contains("fn("))?;
    Some((name, fields.split(", ").collect()))
}

fn with_fields(line: &str, fields: &[&str]) -> Option<String> {
    Some(format!("{} {{ {}, }}", line.split_once(" { ")?.0, fields.join(", ")))
}

fn field(line: &str, from: &str, to: &str, report: &str) -> Option<(String, String)> {
    let (name, fields) = record(line)?;
    let old = fields.into_iter().find(|field| field.ends_with(&format!(": {from}")))?;
    let member = between(old, "pub ", ":")?;
    Some((
        line.replace(old, &format!("pub {member}: {to}")),
        format!("{name}.{}{report}", member.trim_end_matches('_')),
    ))
}

fn bit_field(line: &str, from: &str, to: &str, aspect: &str) -> Option<(String, String)> {
    let (record, first) = (between(line, "bit_fields! { ", ".")?, between(line, "new_bitfield_1; ", ",")?);
    line.contains(from).then(|| (line.replacen(from, to, 1), format!("{record}.{first}, {aspect}")))
}

fn passed_by_value(record: &str) -> String {
    format!("take{record}, parameter 1: {record} in Rust, {record} in C++ (Rust counts filler")
}

fn enumeration(line: &str, integer: &str, aspect: &str) -> Option<(String, String)> {
    let name = between(line, "enumeration! { ", "(u32)")?;
    Some((line.replace("(u32)", integer), format!("{name}, {aspect}")))
}

fn constant(
    line: &str,
    of_type: &str,
    change: &dyn Fn(&str) -> String,
    report: &str,
) -> Option<(String, String)> {
    let (name, value) =
        line.strip_prefix("pub const ")?.strip_suffix(';')?.split_once(&format!(": {of_type} = "))?;
    Some((format!("pub const {name}: {};", change(value)), format!("{name}{report}")))
}
