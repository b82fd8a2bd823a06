//! Invents the items of a source, each with the numbers that both languages can tell of it.

use crate::numbers::{self, SCALARS};
use crate::random::Random;

pub struct Item {
    pub name: String,
    pub code: String,
    pub facts: Vec<Fact>,
}

pub struct Fact {
    pub in_cpp: String,
    pub in_rust: String,
    /// C++ can tell it only as it runs.
    pub needs_running: bool,
}

fn fact(in_cpp: String, in_rust: String) -> Fact {
    Fact { in_cpp, in_rust, needs_running: false }
}

/// What `kind_of` of the source and `Scalar` of the test make of a type.
fn kind(in_cpp: &str, pointer_in_rust: &str) -> Fact {
    fact(format!("kind_of<{in_cpp}>"), format!("kind_of({pointer_in_rust})"))
}

pub struct Inventor<'a> {
    pub random: &'a mut Random,
    /// Numbers that come from earlier items.
    pub earlier: Vec<String>,
}

impl Inventor<'_> {
    fn number(&mut self) -> String {
        match self.random.one_in(8) && !self.earlier.is_empty() {
            true => format!("(1 + {} % 9)", self.random.pick(&self.earlier)),
            false => numbers::invent(self.random),
        }
    }

    pub fn item(&mut self, index: usize) -> Item {
        let (name, make): (_, fn(&mut Self, &str) -> _) = match self.random.below(10) {
            0 | 1 => ("CONSTANT", Self::constant),
            2 => ("MACRO", Self::macro_),
            3 => ("Enum", Self::enumeration),
            4 => ("kernel", Self::kernel),
            5 => ("variable", Self::variable),
            _ => ("Record", Self::record),
        };
        let name = format!("{name}_{index}");
        let (code, facts) = make(self, &name);
        Item { name, code, facts }
    }

    fn constant(&mut self, name: &str) -> (String, Vec<Fact>) {
        let of_type = self.random.pick(&["std::size_t", "int", "double", "auto"]);
        let sign = if of_type == "int" { "-(int)" } else { "" };
        let code = format!("constexpr {of_type} {name} = {sign}({} * {});", self.number(), self.number());
        self.earlier.push(format!("(std::size_t)({name} * {name})"));
        (
            code,
            vec![
                fact(format!("(long long){name}"), format!("{name} as i64")),
                kind(&format!("decltype({name})"), &format!("&{name}")),
            ],
        )
    }

    fn macro_(&mut self, name: &str) -> (String, Vec<Fact>) {
        let mut code = format!("#define {name} ({} + 1)", self.number());
        if self.random.one_in(2) {
            code += &format!(
                "\n#pragma push_macro(\"{name}\")\n#undef {name}\n#define {name} 0\n#pragma pop_macro(\"{name}\")"
            );
        }
        self.earlier.push(name.into());
        (code, vec![fact(name.into(), format!("{name} as i64"))])
    }

    fn enumeration(&mut self, name: &str) -> (String, Vec<Fact>) {
        let integer =
            self.random.pick(&["", " : int", " : unsigned short", " : long long", " : std::size_t"]);
        let code =
            format!("enum {name}{integer} {{ {name}_a = 1000, {name}_b = {}, {name}_c }};", self.number());
        let value = |member| fact(format!("{name}_{member}"), format!("{name}_{member}.0 as i64"));
        self.earlier.push(format!("sizeof({name})"));
        (
            code,
            vec![
                value("b"),
                value("c"),
                fact(format!("sizeof({name})"), format!("size_of::<{name}>() as i64")),
            ],
        )
    }

    /// It and a variable use no earlier item, which may differ between the host and the device and so end the build.
    fn kernel(&mut self, name: &str) -> (String, Vec<Fact>) {
        let (behind, by_value) = (numbers::chosen_type(self.random), numbers::chosen_type(self.random));
        let arguments = format!("zeroed::<{name}::Arguments>()");
        let facts =
            vec![kind(&behind, &format!("{arguments}.p")), kind(&by_value, &format!("&{arguments}.value"))];
        (format!("__global__ void {name}({behind} *p, {by_value} value) {{ *p = value; }}"), facts)
    }

    fn variable(&mut self, name: &str) -> (String, Vec<Fact>) {
        let (element, length) = (numbers::chosen_type(self.random), numbers::invent(self.random));
        let size = fact(format!("sizeof({name})"), format!("size_of::<{name}::Type>() as i64"));
        let code = format!(
            "__device__ {element} {name}[{length}];\n__global__ void set_{name}() {{ {name}[0] = 1; }}"
        );
        (code, vec![size, kind(&element, &format!("zeroed::<{name}::Type>().as_ptr()"))])
    }

    fn record(&mut self, name: &str) -> (String, Vec<Fact>) {
        let packing = self.random.one_in(5).then(|| self.random.pick(&[1, 2, 4]));
        let mut facts = vec![
            fact(format!("sizeof({name})"), format!("size_of::<{name}>() as i64")),
            fact(format!("alignof({name})"), format!("align_of::<{name}>() as i64")),
        ];
        let count = 1 + self.random.below(5);
        let fields: String =
            (0..count).map(|at| self.field(name, &format!("f{at}"), packing.is_some(), &mut facts)).collect();
        let mut code = format!("struct {name} {{ {fields}}};\n__global__ void take_{name}({name} *) {{}}");
        if let Some(bytes) = packing {
            code = format!("#pragma pack(push, {bytes})\n{code}\n#pragma pack(pop)");
        }
        self.earlier.push(format!("sizeof({name})"));
        (code, facts)
    }

    fn field(&mut self, record: &str, name: &str, is_packed: bool, facts: &mut Vec<Fact>) -> String {
        let (scalar, in_rust) = (self.random.pick(&SCALARS), format!("zeroed::<{record}>()"));
        let declaration = match self.random.below(12) {
            0 => {
                facts.push(Fact {
                    in_cpp: format!("BITS({record}, {name})"),
                    in_rust: format!("bits(|record: &mut {record}| record.set_{name}(!0))"),
                    needs_running: true,
                });
                let integer = self.random.pick(&["int", "unsigned", "unsigned short", "long long"]);
                return format!("{integer} {name} : 1 + {} % 15; ", self.number());
            }
            // nvcc's passes disagree on such a member of a packed struct, which is then rightly left out.
            1 | 2 if !is_packed || self.random.one_in(4) => {
                format!("alignas(8 * alignof({})) {scalar} {name}", numbers::of_library(self.random))
            }
            3..=5 => {
                let chosen = numbers::chosen_type(self.random);
                facts.push(kind(&chosen, &format!("&{{ {in_rust}.{name} }}")));
                format!("{chosen} {name}")
            }
            _ => format!("{scalar} {name}[{}]", self.number()),
        };
        facts.push(fact(
            format!("offsetof({record}, {name})"),
            format!("offset_of!({record}, {name}) as i64"),
        ));
        facts.push(fact(
            format!("sizeof({record}::{name})"),
            format!("size_of_val(&{{ {in_rust}.{name} }}) as i64"),
        ));
        declaration + "; "
    }
}
