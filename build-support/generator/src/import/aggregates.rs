//! The values of structs and arrays: constants, and what each class starts as. libclang evaluates only numbers, so it is
//! asked for each one.

use super::clang::Unit;
use super::parser::Parser;
use super::{probes, spelling};
use crate::model::{
    Aggregate, DefaultValue, Definition, Docs, Initializer, Model, Omission, Primitive, Record, Role, Type,
    Value,
};
use cuda_hip_toolkit::Result;
use std::collections::HashMap;

/// Parses the headers or the source with these probes after it.
type Parse<'a> = &'a dyn Fn(&str) -> Result<Unit>;

/// Each number costs a probe here and a statement in Rust.
const MOST_NUMBERS: usize = 1 << 14;

/// A constant, or something inside it.
enum Node {
    Scalar {
        place: String,
        expression: String,
        of_type: Type,
    },
    /// An integer of 128 bits, which libclang evaluates only in halves.
    Wide {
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

/// A constant or a record whose value is asked for.
struct Question {
    item: String,
    expression: String,
    /// The probes' name for the value.
    object: String,
    /// `None` if it holds what libclang cannot be asked for.
    tree: Option<Node>,
    /// For a record, C++ for whether it starts as zeros however large it is.
    is_trivial: Option<String>,
}

/// Gives each aggregate in the model its parts. A constant that has none is left out, and a record loses its default.
pub fn evaluate(parser: &Parser, model: &mut Model, parse: Parse) -> Result<()> {
    let questions = questions(model);
    let define = |Question { object, expression, .. }: &Question| {
        format!("static const auto &{object} = {expression};\n")
    };
    let objects: String = [spelling::SAME.into()].into_iter().chain(questions.iter().map(define)).collect();
    let mut numbers = Numbers::default();
    // A string's length is known after one parse, and its characters after a second.
    let answers = loop {
        let answers: Vec<_> = questions.iter().map(|question| numbers.answer(question)).collect();
        if numbers.wanted.is_empty() {
            break answers;
        }
        numbers.ask(parser, &|probes| parse(&format!("{objects}{probes}")))?;
    };
    for (Question { item: name, .. }, answer) in questions.into_iter().zip(answers) {
        match (model.items.get_mut(&name).map(|item| &mut item.definition), answer) {
            (Some(Definition::Record(record)), answer) => record.default = answer,
            (Some(Definition::Constant { value, .. }), DefaultValue::Given(found)) => {
                *value = Value::Aggregate(found)
            }
            _ => {
                let reason = "it is too large, or holds more than constant numbers and strings";
                let warns = parser.context.rules.is_users;
                model.items.remove(&name);
                model.namespaced.retain(|_, item| *item != name);
                model.omissions.push(Omission { name, reason: reason.into(), warns });
            }
        }
    }
    Ok(())
}

fn questions(model: &Model) -> Vec<Question> {
    let mut questions = vec![];
    for item in model.items.values() {
        let (of_type, Aggregate { expression, .. }) = match &item.definition {
            Definition::Constant { of_type, value: Value::Aggregate(value) } => (of_type.clone(), value),
            Definition::Record(Record { default: DefaultValue::Given(value), .. }) => {
                (Type::Named(item.name.clone()), value)
            }
            _ => continue,
        };
        let object = format!("cuda_hip_object_{}", questions.len());
        questions.push(Question {
            item: item.name.clone(),
            expression: expression.clone(),
            tree: Walk { model, numbers: 0 }.node(&of_type, String::new(), object.clone()),
            object,
            is_trivial: item
                .definition
                .is_type()
                .then(|| format!("__is_trivially_constructible(decltype({expression}))")),
        });
    }
    questions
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
            (Type::Primitive(Primitive::Integer { bytes: 16, .. }), _) => {
                Some(Node::Wide { place, expression, of_type: of_type.clone() })
            }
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
        let in_cpp = |name: &str, docs: &Docs| format!("{expression}.{}", docs.name_in_cpp(name));
        let mut members = vec![];
        for field in &record.fields {
            let place = format!("{place}.{}", field.name);
            members.push(match (&field.role, &field.of_type) {
                (Role::Member { .. }, _) => {
                    self.node(&field.of_type, place, in_cpp(&field.name, &field.docs))?
                }
                (Role::Anonymous { .. }, _) => self.node(&field.of_type, place, expression.into())?,
                (Role::Bits { fields, .. }, Type::Bits(bytes)) => {
                    let fields =
                        fields.iter().map(|bits| (in_cpp(&bits.name, &bits.docs), bits.start, bits.width));
                    Node::Bits { place, bytes: *bytes, fields: fields.collect() }
                }
                (Role::Bytes, _) => return None,
                _ => continue,
            });
        }
        Some(if record.is_union { Node::Any(members) } else { Node::All(members) })
    }
}

/// As [`Aggregate`] has them, for Rust and for C++.
type Parts = (Vec<Initializer>, Vec<(String, Value)>);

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

    fn ask(&mut self, parser: &Parser, parse: Parse) -> Result<()> {
        let wanted = std::mem::take(&mut self.wanted);
        let lines: String =
            wanted.iter().enumerate().map(|(at, wanted)| probes::line(&at.to_string(), wanted)).collect();
        let unit = parse(&lines)?;
        let probes = probes::read(parser, &unit);
        for (at, expression) in wanted.into_iter().enumerate() {
            self.known.insert(expression, probes.get(&at.to_string()).and_then(|probe| probe.value()));
        }
        Ok(())
    }

    fn answer(&mut self, question: &Question) -> DefaultValue {
        if question.is_trivial.clone().and_then(|test| self.integer(test)) == Some(1) {
            return DefaultValue::Zeros;
        }
        let Some((parts, mut in_cpp)) = question.tree.as_ref().and_then(|tree| self.parts(tree)) else {
            return DefaultValue::Unknown;
        };
        in_cpp.iter_mut().for_each(|(place, _)| drop(place.drain(..question.object.len())));
        DefaultValue::Given(Aggregate { expression: question.expression.clone(), parts, in_cpp })
    }

    /// It asks for every number that it lacks, and does not stop at the first.
    fn parts(&mut self, node: &Node) -> Option<Parts> {
        match node {
            Node::All(nodes) => {
                let each = Vec::from_iter(nodes.iter().map(|node| self.parts(node)));
                let (parts, in_cpp): (Vec<_>, Vec<_>) = each.into_iter().collect::<Option<_>>()?;
                Some((parts.concat(), in_cpp.concat()))
            }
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
                let part =
                    Initializer { place: place.clone(), of_type: of_type.clone(), value: value.clone() };
                (!is_function).then(|| (vec![part], vec![(expression.clone(), value)]))
            }
            Node::Wide { place, expression, of_type } => {
                let halves = [expression.clone(), format!("{expression} >> 64")];
                let [low, high] =
                    halves.each_ref().map(|half| self.integer(format!("(unsigned long long)({half})")));
                let part = Initializer {
                    place: place.clone(),
                    of_type: of_type.clone(),
                    value: Value::Integer(high? << 64 | low?),
                };
                Some((vec![part], halves.into_iter().zip([low?, high?].map(Value::Integer)).collect()))
            }
            Node::Bits { place, bytes, fields } => {
                let (mut storage, mut in_cpp) = (vec![0; *bytes], vec![]);
                let values =
                    Vec::from_iter(fields.iter().map(|(expression, ..)| self.integer(expression.clone())));
                for (value, (expression, start, width)) in values.into_iter().zip(fields) {
                    let value = value?;
                    (0..*width).for_each(|bit| {
                        storage[(start + bit) / 8] |= ((value >> bit & 1) as u8) << ((start + bit) % 8)
                    });
                    in_cpp.push((expression.clone(), Value::Integer(value)));
                }
                let part = Initializer {
                    place: place.clone(),
                    of_type: Type::Bits(*bytes),
                    value: Value::Text(storage),
                };
                Some((vec![part], in_cpp))
            }
        }
    }

    fn text(&mut self, pointer: &str) -> Option<Value> {
        let length = self.integer(format!("__builtin_strlen({pointer})"))?;
        let bytes = Vec::from_iter((0..length).map(|at| self.integer(format!("{pointer}[{at}]"))));
        bytes.into_iter().map(|byte| Some(byte? as u8)).collect::<Option<_>>().map(Value::Text)
    }
}
