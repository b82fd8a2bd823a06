//! The values of constants that are structs or arrays. libclang evaluates only numbers, so it is asked for each one.

use super::identifiers::identifier;
use super::parser::Parser;
use super::probes;
use crate::bindings::model::{Definition, Docs, Model, Omission, Part, Primitive, Record, Role, Type, Value};
use crate::error::Result;
use std::collections::HashMap;

/// Each number costs a probe here and a statement in Rust.
const MOST_NUMBERS: usize = 1 << 14;

/// A constant, or something inside it.
enum Node {
    Scalar {
        place: String,
        expression: String,
        of_type: Type,
    },
    /// The storage of bit fields, with the expression, the start and the width of each.
    Bits {
        place: String,
        bytes: usize,
        fields: Vec<(String, usize, usize)>,
    },
    All(Vec<Node>),
    /// The members of a union, of which the compiler can read only the one that was initialised.
    Any(Vec<Node>),
}

/// Gives each aggregate in the model its parts, or leaves it out.
pub fn evaluate(parser: &Parser, model: &mut Model) -> Result<()> {
    let mut trees = vec![];
    for item in model.items.values() {
        if let Definition::Constant { of_type, value: Value::Aggregate { expression, .. } } = &item.definition
        {
            let mut walk = Walk { model, numbers: 0 };
            let object = format!("cuda_hip_object_{}", trees.len());
            let definition = format!("static const auto &{object} = {expression};\n");
            trees.push((item.name.clone(), definition, walk.node(of_type, String::new(), object)));
        }
    }
    let objects: String = trees.iter().map(|(_, definition, _)| definition.as_str()).collect();
    let mut numbers = Numbers::default();
    // A string's length is known after one parse, and its characters after a second.
    loop {
        trees.iter().filter_map(|(.., tree)| tree.as_ref()).for_each(|tree| drop(numbers.parts(tree)));
        if numbers.wanted.is_empty() {
            break;
        }
        numbers.ask(parser, &objects)?;
    }
    for (name, _, tree) in trees {
        let found = tree.and_then(|tree| numbers.parts(&tree));
        match (found, model.items.get_mut(&name).map(|item| &mut item.definition)) {
            (Some(found), Some(Definition::Constant { value: Value::Aggregate { parts, .. }, .. })) => {
                *parts = found
            }
            _ => {
                model.items.remove(&name);
                model.namespaced.retain(|_, item| *item != name);
                let reason = "it is too large, or holds more than constant numbers and strings".into();
                model.omissions.push(Omission { name, reason, warns: parser.request.has_users_header() });
            }
        }
    }
    Ok(())
}

struct Walk<'a> {
    model: &'a Model,
    numbers: usize,
}

impl Walk<'_> {
    /// `place` is its path in Rust, and `expression` the same in C++.
    fn node(&mut self, of_type: &Type, place: String, expression: String) -> Option<Node> {
        let definition = if let Type::Named(name) = of_type {
            Some(self.model.items.get(name)?.definition.own())
        } else {
            None
        };
        match (of_type, definition) {
            (_, Some(Definition::Record(record))) => self.record(record, &place, &expression),
            (_, Some(Definition::Alias(target))) => self.node(target, place, expression),
            (Type::Unaligned(inner), _) => self.node(inner, place + ".0", expression),
            (Type::Array { of, length }, _) => {
                let elements = (0..*length)
                    .map(|at| self.node(of, format!("{place}[{at}]"), format!("{expression}[{at}]")));
                elements.collect::<Option<_>>().map(Node::All)
            }
            (Type::Primitive(Primitive::Integer { bytes: 16, .. }), _) => None,
            (Type::Primitive(_) | Type::Pointer { .. } | Type::Callback(_), _)
            | (_, Some(Definition::Enum(_))) => {
                self.numbers += 1;
                (self.numbers <= MOST_NUMBERS).then(|| Node::Scalar {
                    place,
                    expression,
                    of_type: of_type.clone(),
                })
            }
            _ => None,
        }
    }

    fn record(&mut self, record: &Record, place: &str, expression: &str) -> Option<Node> {
        let in_cpp = |name: &str, docs: &Docs| {
            let keyword = name.strip_suffix('_').filter(|stem| identifier(stem) == name);
            format!("{expression}.{}", docs.cpp_name.as_deref().or(keyword).unwrap_or(name))
        };
        let mut members = vec![];
        for field in &record.fields {
            let place = format!("{place}.{}", field.name);
            members.push(match (&field.role, &field.of_type) {
                (Role::Member { .. }, _) => {
                    self.node(&field.of_type, place, in_cpp(&field.name, &field.docs))?
                }
                (Role::Anonymous { .. }, _) => self.node(&field.of_type, place, expression.into())?,
                (Role::Bits(fields), Type::Bits(bytes)) => {
                    let fields =
                        fields.iter().map(|bits| (in_cpp(&bits.name, &bits.docs), bits.start, bits.width));
                    Node::Bits { place, bytes: *bytes, fields: fields.collect() }
                }
                _ => continue,
            });
        }
        Some(if record.is_union { Node::Any(members) } else { Node::All(members) })
    }
}

#[derive(Default)]
struct Numbers {
    known: HashMap<String, Option<Value>>,
    wanted: Vec<String>,
}

impl Numbers {
    fn get(&mut self, expression: String) -> Option<Value> {
        let known = self.known.get(&expression).cloned();
        self.wanted.extend(known.is_none().then_some(expression));
        known.flatten()
    }

    fn integer(&mut self, expression: String) -> Option<i128> {
        if let Value::Integer(number) = self.get(expression)? { Some(number) } else { None }
    }

    fn ask(&mut self, parser: &Parser, objects: &str) -> Result<()> {
        let wanted = std::mem::take(&mut self.wanted);
        let lines: String =
            wanted.iter().enumerate().map(|(at, wanted)| probes::line(&at.to_string(), wanted)).collect();
        let unit = parser.parse_headers(&format!("{objects}{lines}"))?;
        let probes = probes::read(parser, &unit);
        for (at, expression) in wanted.into_iter().enumerate() {
            self.known.insert(expression, probes.get(&at.to_string()).and_then(|probe| probe.value()));
        }
        Ok(())
    }

    /// It asks for every number that it lacks, and does not stop at the first.
    fn parts(&mut self, node: &Node) -> Option<Vec<Part>> {
        match node {
            Node::All(nodes) => Vec::from_iter(nodes.iter().map(|node| self.parts(node)))
                .into_iter()
                .collect::<Option<Vec<_>>>()
                .map(|all| all.concat()),
            Node::Any(nodes) => {
                Vec::from_iter(nodes.iter().map(|node| self.parts(node))).into_iter().flatten().next()
            }
            Node::Scalar { place, expression, of_type } => {
                let is_text =
                    matches!(of_type, Type::Pointer { to, .. } if **to == Type::Primitive(Primitive::Char));
                let (number, text) =
                    (self.get(expression.clone()), is_text.then(|| self.text(expression)).flatten());
                let value = text.or(number)?;
                let is_function = matches!((of_type, &value), (Type::Callback(_), Value::Integer(1..)));
                (!is_function).then(|| vec![Part { place: place.clone(), of_type: of_type.clone(), value }])
            }
            Node::Bits { place, bytes, fields } => {
                let mut storage = vec![0; *bytes];
                let values =
                    Vec::from_iter(fields.iter().map(|(expression, ..)| self.integer(expression.clone())));
                for (value, (_, start, width)) in values.into_iter().zip(fields) {
                    let value = value?;
                    (0..*width).for_each(|bit| {
                        storage[(start + bit) / 8] |= ((value >> bit & 1) as u8) << ((start + bit) % 8)
                    });
                }
                Some(vec![Part {
                    place: place.clone(),
                    of_type: Type::Bits(*bytes),
                    value: Value::Text(storage),
                }])
            }
        }
    }

    fn text(&mut self, pointer: &str) -> Option<Value> {
        let length = self.integer(format!("__builtin_strlen({pointer})"))?;
        let bytes = Vec::from_iter((0..length).map(|at| self.integer(format!("{pointer}[{at}]"))));
        bytes.into_iter().map(|byte| Some(byte? as u8)).collect::<Option<_>>().map(Value::Text)
    }
}
