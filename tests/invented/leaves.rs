//! The numbers inside a record: how each language reaches one, and a value to give it.

use crate::header::{Member, Number, Path, Record, Type};
use crate::random::Random;

/// Enough to meet every member of a small record, without the cost of every element of a large one.
const MOST: usize = 12;

#[derive(Clone, Default)]
pub struct Leaf {
    /// From the record, as in `.inner.values[2]`.
    pub in_cpp: String,
    /// An expression for a pointer to it, or to the record that holds it if it is a bit field. `p` is the record's.
    pub pointer: String,
    /// The getter and the setter, if it is a bit field.
    pub methods: Option<(String, String)>,
    pub cpp_value: String,
    pub rust_value: String,
}

/// What the manual says that a name becomes, beside the others of its scope.
pub fn in_rust(name: &str, is_beside: impl Fn(&str) -> bool) -> String {
    let is_reserved =
        ["type", "match", "self", "Self", "fn", "in", "ref", "u32", "mod", "impl"].contains(&name);
    match format!("{name}_") {
        _ if !is_reserved => name.into(),
        escaped if is_beside(&escaped) => escaped + "_",
        escaped => escaped,
    }
}

pub fn path_in_rust(path: &Path) -> String {
    let names = path.0.iter().map(|name| format!("::{}", in_rust(name, |_| false)));
    names.fold("bindings".into(), |path, name| path + &name)
}

/// Leaves that do not overlap, so one member of each union.
pub fn leaves(record: &Record, random: &mut Random) -> Vec<Leaf> {
    of_record(record, &Leaf { pointer: "p".into(), ..Leaf::default() }, random)
}

fn of_record(record: &Record, at: &Leaf, random: &mut Random) -> Vec<Leaf> {
    let (chosen, mut anonymous, mut leaves) = (random.below(record.members.len().max(1)), 0, vec![]);
    for (index, Member { name, of_type, width, .. }) in record.members.iter().enumerate() {
        let own = in_rust(name, |other| record.members.iter().any(|member| member.name == other));
        let field = |name: &str| format!("field!({}, {name})", at.pointer);
        let inner = match (name.is_empty(), width) {
            (true, Some(_)) => continue,
            (true, None) => {
                anonymous += 1;
                Leaf { pointer: field(&format!("__bindgen_anon_{anonymous}")), ..at.clone() }
            }
            (false, Some(_)) => {
                let setter = format!("set_{}", if own == format!("{name}_") { name } else { &own });
                Leaf { in_cpp: format!("{}.{name}", at.in_cpp), methods: Some((own, setter)), ..at.clone() }
            }
            (false, None) => {
                Leaf { in_cpp: format!("{}.{name}", at.in_cpp), pointer: field(&own), ..at.clone() }
            }
        };
        if !record.is_union || index == chosen {
            leaves.extend(of_value(of_type, *width, inner, random));
        }
    }
    while leaves.len() > MOST {
        leaves.swap_remove(random.below(leaves.len()));
    }
    leaves
}

fn of_value(of_type: &Type, width: Option<u32>, at: Leaf, random: &mut Random) -> Vec<Leaf> {
    let (cpp_value, rust_value) = match of_type {
        Type::Record(record) => return of_record(record, &at, random),
        Type::Array(element, length) => {
            let at_index = |index| Leaf {
                in_cpp: format!("{}[{index}]", at.in_cpp),
                pointer: format!("element({}, {index})", at.pointer),
                ..at.clone()
            };
            return (0..*length).flat_map(|index| of_value(element, None, at_index(index), random)).collect();
        }
        Type::Enum(enumeration) => {
            let (member, _) = random.pick(&enumeration.members);
            (
                format!("{}::{member}", enumeration.path.in_cpp()),
                format!("{}::{member}", path_in_rust(&enumeration.path)),
            )
        }
        Type::Number(spelling, number) => {
            let (cpp, rust) = value_of(*number, width, random);
            (format!("({spelling})({cpp})"), rust)
        }
    };
    vec![Leaf { cpp_value, rust_value, ..at }]
}

/// A literal in each language. Rust's has a suffix, so that rustc checks the field's type.
fn value_of(number: Number, width: Option<u32>, random: &mut Random) -> (String, String) {
    let spare = |bits: u32| 64 - width.unwrap_or(bits).min(64);
    match number {
        Number::Signed(bits) => {
            let value = random.bits() as i64 >> spare(bits);
            (format!("{value}LL"), format!("{value}i{bits}"))
        }
        Number::Unsigned(bits) => {
            let value = random.bits() >> spare(bits);
            (format!("{value}ULL"), format!("{value}u{bits}"))
        }
        Number::Float(bits) => {
            let value = (1 + random.below(4000)) as f64 / 4.0;
            (format!("{value:?}"), format!("{value:?}f{bits}"))
        }
        Number::Bool => ("true".into(), "true".into()),
        Number::Pointer => {
            let address = random.bits() >> 16;
            (format!("{address}ULL"), format!("{address}usize as *mut std::ffi::c_void"))
        }
    }
}
