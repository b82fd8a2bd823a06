//! For each record, the C++ functions that handle it and the Rust that calls them.

use crate::header::Record;
use crate::leaves::{Leaf, path_in_rust};

/// The functions that take or return a record by value, each followed by the record's number.
pub const BY_VALUE: [&str; 5] = ["take_", "take_late_", "give_", "call_take_", "call_give_"];

/// The numbers around a record show whether it took the registers that the other side expected. In `take_late_`, only one
/// integer register of AArch64 and one floating-point register are left before it, and none of x86-64's integer ones.
pub fn declarations(number: usize, record: &Record) -> String {
    let name = record.path.in_cpp();
    format!(
        "extern \"C\" {{
extern const size_t facts_{number}[];
void fill_{number}({name} *);
bool holds_{number}(const {name} *);
bool take_{number}(int, {name}, float, int);
bool take_late_{number}(LATE, {name}, float, int);
{name} give_{number}(int);
bool call_take_{number}(bool (*take)(int, {name}, float, int));
bool call_give_{number}({name} (*give)(int));
}}\n"
    )
}

pub const LATE: &str = "#define LATE int, int, int, int, int, int, int, double, double, double, double, double, double, double\n";

pub fn definitions(number: usize, record: &Record, leaves: &[Leaf]) -> String {
    let name = record.path.in_cpp();
    let offsets: String = (leaves.iter().filter(|leaf| leaf.methods.is_none()))
        .map(|leaf| format!(", __builtin_offsetof({name}, {})", &leaf.in_cpp[1..]))
        .collect();
    let stores: String =
        leaves.iter().map(|leaf| format!("(*p){} = {}; ", leaf.in_cpp, leaf.cpp_value)).collect();
    let tests: String =
        leaves.iter().map(|leaf| format!(" && (*p){} == {}", leaf.in_cpp, leaf.cpp_value)).collect();
    let filled = format!("{name} r; fill_{number}(&r);");
    format!(
        "const size_t facts_{number}[] = {{sizeof({name}), alignof({name}){offsets}}};
void fill_{number}({name} *p) {{ {stores}}}
bool holds_{number}(const {name} *p) {{ return true{tests}; }}
bool take_{number}(int a, {name} r, float f, int b) {{ return a == 7 && f == 1.5f && b == 42 && holds_{number}(&r); }}
bool take_late_{number}(LATE, {name} r, float f, int b) {{ return f == 1.5f && b == 42 && holds_{number}(&r); }}
{name} give_{number}(int a) {{ {name} r; __builtin_memset(&r, 0, sizeof r); if (a == 7) fill_{number}(&r); return r; }}
bool call_take_{number}(bool (*take)(int, {name}, float, int)) {{ {filled} return take(7, r, 1.5f, 42); }}
bool call_give_{number}({name} (*give)(int)) {{ {name} r = give(7); return holds_{number}(&r); }}\n"
    )
}

/// A function that reports each disagreement. `is_bound` says which of the functions by value the bindings have.
pub fn trial(number: usize, record: &Record, leaves: &[Leaf], is_bound: impl Fn(&str) -> bool) -> String {
    let (mut offsets, mut stores, mut tests) = (String::new(), String::new(), String::new());
    for Leaf { pointer, methods, rust_value, .. } in leaves {
        if let Some((get, set)) = methods {
            stores += &format!(
                "{{ let at = {pointer}; let mut v = at.read_unaligned(); v.{set}({rust_value}); at.write_unaligned(v); }}\n"
            );
            tests += &format!(" & ({pointer}.read_unaligned().{get}() == {rust_value})");
        } else {
            offsets += &format!(", {pointer} as usize - p as usize");
            stores += &format!("{pointer}.write_unaligned({rust_value});\n");
            tests += &format!(" & ({pointer}.read_unaligned() == {rust_value})");
        }
    }
    let calls = [
        "(7, give(7), 1.5, 42)",
        "(0, 0, 0, 0, 0, 0, 0, 0., 0., 0., 0., 0., 0., 0., give(7), 1.5, 42)",
        "(7).pipe(|mut r| holds(&raw mut r))",
        "(Some(take))",
        "(Some(give))",
    ];
    let calls: String = (BY_VALUE.iter().zip(calls).filter(|(stem, _)| is_bound(&format!("{stem}{number}"))))
        .map(|(stem, call)| format!("require(\"{stem}{number}\", || bindings::{stem}{number}{call});\n"))
        .collect();
    format!(
        "unsafe fn trial_{number}() {{
type R = {};
unsafe fn holds(p: *mut R) -> bool {{ true{tests} }}
unsafe extern \"C\" fn take(a: i32, mut r: R, f: f32, b: i32) -> bool {{ a == 7 && f == 1.5 && b == 42 && holds(&raw mut r) }}
unsafe extern \"C\" fn give(a: i32) -> R {{ let mut r = R::default(); let p = &raw mut r; if a == 7 {{ {stores} }} r }}
let mut r = R::default();
let p = &raw mut r;
let facts = [size_of::<R>(), align_of::<R>(){offsets}];
require(\"facts_{number}\", || facts == std::slice::from_raw_parts((&raw const bindings::facts_{number}).cast(), facts.len()));
require(\"fill_{number}\", || {{ bindings::fill_{number}(p); holds(p) }});
require(\"holds_{number}\", || bindings::holds_{number}(&give(7)));
{calls}}}\n",
        path_in_rust(&record.path)
    )
}
