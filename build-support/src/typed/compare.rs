//! Finds where an item of one model means something else than an item of another.
//!
//! Typedefs, `const` and the names of users' types do not count. Behind a pointer, what one side leaves open matches anything.

use cuda_hip_generator::model::{
    DefaultValue, Definition, Enum, Field, Item, Model, Record, Role, Signature, Type, Value,
};
use cuda_hip_toolkit::Target;
use std::collections::HashSet;

pub struct Difference {
    /// The way to it, innermost first, as in "the field `x` of the parameter `p`".
    steps: Vec<String>,
    sides: [String; 2],
}

impl Difference {
    /// `titles` say whose each side is.
    pub fn describe(&self, titles: [&str; 2]) -> String {
        let place = if self.steps.is_empty() { "it".into() } else { self.steps.join(" of ") };
        format!("{place} is {} for {}, and {} for {}", self.sides[0], titles[0], self.sides[1], titles[1])
    }
}

type Compared = Result<(), Difference>;

/// Finds what is known to differ.
pub fn items(sides: [(&Model, &Item); 2], target: &Target) -> Compared {
    compare(sides, target, false)
}

/// Whether one item can serve for both. A struct whose fields are left out on one side may have any there, so it cannot.
pub fn are_interchangeable(sides: [(&Model, &Item); 2], target: &Target) -> bool {
    compare(sides, target, true).is_ok()
}

fn compare(sides: [(&Model, &Item); 2], target: &Target, needs_proof: bool) -> Compared {
    let mut comparison =
        Comparison { models: sides.map(|(model, _)| model), target, needs_proof, started: HashSet::new() };
    comparison.items(sides.map(|(_, item)| item))
}

fn differ(sides: [String; 2]) -> Compared {
    Err(Difference { steps: vec![], sides })
}

/// Compares two things by their descriptions.
fn same<T>(sides: [T; 2], describe: impl Fn(T) -> String) -> Compared {
    let sides = sides.map(describe);
    if sides[0] == sides[1] { Ok(()) } else { differ(sides) }
}

fn within(step: impl FnOnce() -> String, compared: Compared) -> Compared {
    compared.map_err(|mut difference| {
        difference.steps.push(step());
        difference
    })
}

struct Comparison<'a> {
    models: [&'a Model; 2],
    target: &'a Target,
    /// Whether what cannot be compared counts as a difference.
    needs_proof: bool,
    /// The pairs of types that are being compared or have agreed. A struct may point to itself.
    started: HashSet<[&'a str; 2]>,
}

impl<'a> Comparison<'a> {
    fn items(&mut self, items: [&'a Item; 2]) -> Compared {
        use Definition::*;
        let quoted = |item: &Item| format!("`{}`", item.name);
        // A vendor's types of one layout, such as `__half` and `__nv_bfloat16`, are told apart by name alone.
        if items.iter().all(|item| matches!(item.definition, Upstream { .. }) || item.name.starts_with("__"))
            && items.iter().all(|item| item.definition.is_type())
        {
            same(items, quoted)?;
        }
        let are_vendors = items.iter().all(|item| matches!(item.definition, Upstream { .. }));
        match items.map(|item| item.definition.own()) {
            // Rust's type gets the strictest alignment of any pass. A struct that holds it is still compared.
            [Mapped(a), Mapped(b)] => same([a, b], |it| format!("`{}` of {} bytes", it.in_cpp, it.size)),
            // Only one of two builders may map a type. The compiled code still tells its size.
            [Mapped(_), _] | [_, Mapped(_)] if !self.needs_proof => Ok(()),
            // A vendor's header gives each compiler other members for the same bytes, as AMD's does in `__half`.
            [Record(a), Record(b)] if are_vendors => same([a, b], describe_record),
            [Record(a), Record(b)] => self.records([a, b]),
            [Enum(a), Enum(b)] => enums([a, b]),
            [Function(a), Function(b)] => self.signatures([&a.signature, &b.signature]),
            [Alias(a), Alias(b)] | [DeviceVariable { of_type: a, .. }, DeviceVariable { of_type: b, .. }] => {
                self.types([a, b])
            }
            [Constant { of_type: a, value: first }, Constant { of_type: b, value: second }] => {
                self.types([a, b]).and(same([first, second], |value| format!("{value:?}")))
            }
            [Upstream { .. }, _] | [_, Upstream { .. }] => same(items, quoted),
            [Opaque { .. }, Opaque { .. }] => Ok(()),
            [Opaque { is_defined }, Record(_)] | [Record(_), Opaque { is_defined }]
                if !(*is_defined && self.needs_proof) =>
            {
                Ok(())
            }
            _ => differ(items.map(|item| format!("{} {}", kind(&item.definition), quoted(item)))),
        }
    }

    fn signatures(&mut self, signatures: [&'a Signature; 2]) -> Compared {
        let [first, second] = signatures.map(|signature| &signature.parameters);
        within(|| "the number of parameters".into(), same([first, second], |list| list.len().to_string()))?;
        for (index, ((name, a), (other, b))) in first.iter().zip(second).enumerate() {
            // A prototype may name its parameters freely, but one name in two places is a swap.
            if name != other && first.iter().any(|(own, _)| own == other) && !other.starts_with("arg") {
                let sides = [name, other].map(|name| format!("`{name}`"));
                return within(|| format!("parameter {}", index + 1), differ(sides));
            }
            within(|| format!("the parameter `{name}`"), self.types([a, b]))?;
        }
        within(|| "the result".into(), self.types(signatures.map(|signature| &signature.result)))
    }

    fn records(&mut self, records: [&'a Record; 2]) -> Compared {
        let is_meant = |field: &&Field| !matches!(field.role, Role::Filler);
        let [first, second] = records.map(|record| Vec::from_iter(record.fields.iter().filter(is_meant)));
        for (a, b) in first.iter().zip(&second) {
            within(|| format!("the field `{}`", a.name), self.types([&a.of_type, &b.of_type]))
                .or_else(|difference| if a.name == b.name { Err(difference) } else { Ok(()) })?;
            within(|| "a field".into(), same([*a, *b], describe_field))?;
        }
        within(|| "the number of fields".into(), same([&first, &second], |fields| fields.len().to_string()))?;
        same(records, describe_record)?;
        match records.map(|record| &record.default) {
            [DefaultValue::Unknown, _] | [_, DefaultValue::Unknown] if !self.needs_proof => Ok(()),
            defaults => within(|| "the default value".into(), same(defaults, describe_default)),
        }
    }

    fn types(&mut self, types: [&'a Type; 2]) -> Compared {
        match [0, 1].map(|side| self.models[side].resolved(types[side])) {
            [Type::Named(a), Type::Named(b)] => {
                match [self.models[0].items.get(a), self.models[1].items.get(b)] {
                    [Some(a), Some(b)] if self.started.insert([&a.name, &b.name]) => self.items([a, b]),
                    _ => Ok(()),
                }
            }
            [Type::Pointer { to: a, .. }, Type::Pointer { to: b, .. }] => {
                match *self.models[0].resolved(a) == Type::Void || *self.models[1].resolved(b) == Type::Void {
                    true => Ok(()),
                    false => within(|| "the target".into(), self.types([a, b])),
                }
            }
            [Type::Array { of: a, length }, Type::Array { of: b, length: other }] if length == other => {
                within(|| "an element".into(), self.types([a, b]))
            }
            [Type::Flexible(a), Type::Flexible(b)] | [Type::Unaligned(a), Type::Unaligned(b)] => {
                self.types([a, b])
            }
            [Type::Callback(a), Type::Callback(b)] => self.signatures([a, b]),
            others => same(others, |of_type| describe_type(of_type, self.target)),
        }
    }
}

fn describe_record(Record { is_union, size, alignment, .. }: &Record) -> String {
    format!("a {} of {size} bytes, aligned to {alignment},", if *is_union { "union" } else { "struct" })
}

fn describe_default(default: &DefaultValue) -> String {
    let value = match default {
        DefaultValue::Zeros => return "`{}`".into(),
        DefaultValue::Unknown => return "unknown".into(),
        DefaultValue::Given(value) => value,
    };
    let given =
        value.in_cpp.iter().filter(|(_, part)| !matches!(part, Value::Integer(0) | Value::Float(0.0)));
    format!("`{{{}}}`", Vec::from_iter(given.map(|(place, part)| format!("{place} = {part:?}"))).join(", "))
}

pub fn describe_type(of_type: &Type, target: &Target) -> String {
    match of_type {
        Type::Primitive(primitive) => format!("`{}`", primitive.sized(target)),
        Type::Named(name) => format!("`{name}`"),
        Type::Pointer { .. } => "a pointer".into(),
        Type::Callback(_) => "a pointer to a function".into(),
        Type::Array { length, .. } => format!("an array of {length}"),
        Type::Flexible(_) => "an array of no fixed length".into(),
        Type::Unaligned(inner) => format!("an unaligned {}", describe_type(inner, target)),
        Type::Bits(bytes) => format!("{bytes} bytes of bit fields"),
        Type::Nothing | Type::Never | Type::Void => "`void`".into(),
    }
}

fn describe_field(field: &Field) -> String {
    match &field.role {
        Role::Member { offset, .. } | Role::Anonymous { offset } => {
            format!("`{}` at byte {offset}", field.name)
        }
        Role::Bits { fields, .. } => {
            let each = fields.iter().map(|bits| {
                let sign = if bits.is_signed { "signed" } else { "unsigned" };
                format!("`{}` of {} {sign} bits from bit {}", bits.name, bits.width, bits.start)
            });
            Vec::from_iter(each).join(" and ")
        }
        Role::Filler => "padding".into(),
        Role::Bytes => "bytes".into(),
    }
}

fn enums(enums: [&Enum; 2]) -> Compared {
    for (a, b) in enums[0].members.iter().zip(&enums[1].members) {
        // One side may have a namespace in the name.
        if a.value != b.value || !(a.name.ends_with(&b.name) || b.name.ends_with(&a.name)) {
            let sides = [a, b].map(|member| format!("`{} = {}`", member.name, member.value));
            return within(|| "an enumerator".into(), differ(sides));
        }
    }
    same(enums, |Enum { size, members, .. }| format!("an enum of {size} bytes and {} values", members.len()))
}

fn kind(definition: &Definition) -> &'static str {
    match definition.own() {
        Definition::Enum(_) => "the enum",
        Definition::Function(_) => "the function",
        Definition::Variable { .. } | Definition::DeviceVariable { .. } => "the variable",
        Definition::Constant { .. } | Definition::Synonym(_) => "the constant",
        _ => "the type",
    }
}
