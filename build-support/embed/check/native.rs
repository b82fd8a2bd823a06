// What a C++ compiler said, as answers.rs writes it into the test.

#[derive(Clone, Copy, PartialEq)]
pub enum NativeKind {
    Void,
    Bool,
    Integer {
        is_signed: bool,
    },
    Float,
    /// An enum, whose one part is its underlying integer.
    Enum,
    Pointer {
        is_const: bool,
    },
    Array,
    /// A function, whose parts are its result and then its parameters.
    Function {
        abi: &'static str,
        is_variadic: bool,
    },
    /// A struct or union, which has a part only if it is made of one scalar. C++ passes it by a hidden pointer unless it is trivial.
    Record {
        is_trivial: bool,
        is_empty: bool,
        /// It is made of integers, with no padding.
        is_dense: bool,
    },
    /// A struct that is only declared.
    Incomplete,
    Other,
}

pub struct Native {
    pub kind: NativeKind,
    pub name: &'static str,
    pub size: usize,
    pub alignment: usize,
    /// Indexes into [`Unit::types`].
    pub parts: Vec<usize>,
    /// The names of a record's members, in lower case and without `_`.
    pub fields: Vec<&'static str>,
    /// Those of a record's members that some generic struct has. Each has its offset as its size, and its type as its one part.
    pub members: Vec<usize>,
    pub differs_on_device: bool,
}

impl NativeKind {
    fn parse(word: &'static str) -> Self {
        match (word, word.split_once("function ")) {
            (_, Some((start, abi))) => Self::Function { abi, is_variadic: !start.is_empty() },
            ("void", _) => Self::Void,
            ("bool", _) => Self::Bool,
            ("signed" | "unsigned", _) => Self::Integer { is_signed: word == "signed" },
            ("float", _) => Self::Float,
            ("enum", _) => Self::Enum,
            ("pointer" | "const pointer", _) => Self::Pointer { is_const: word != "pointer" },
            ("array", _) => Self::Array,
            ("record" | "dense record" | "empty record" | "indirect record", _) => Self::Record {
                is_trivial: word != "indirect record",
                is_empty: word == "empty record",
                is_dense: word == "dense record",
            },
            ("incomplete", _) => Self::Incomplete,
            _ => Self::Other,
        }
    }
}

impl Native {
    pub fn is_empty(&self) -> bool {
        matches!(self.kind, NativeKind::Record { is_empty: true, .. })
    }

    /// Whether its text has a member that is none of these, each named as in `Record.field`. `None` if the text lacks one of them,
    /// and so is not understood.
    pub fn has_more_fields_than<'a>(&self, names: impl Iterator<Item = &'a str>) -> Option<bool> {
        let own = names.filter_map(|name| name.rsplit('.').next()).filter(|name| !name.starts_with("_base"));
        let plain: Vec<_> = own.map(|name| name.replace('_', "").to_lowercase()).collect();
        plain.iter().all(|name| self.fields.contains(&name.as_str())).then(|| self.fields.len() > plain.len())
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.kind, NativeKind::Bool | NativeKind::Integer { .. } | NativeKind::Enum)
    }
}

/// The Rust integer of this size and sign.
pub fn integer(size: usize, is_signed: bool) -> String {
    format!("{}{}", if is_signed { 'i' } else { 'u' }, size * 8)
}

pub struct Answer {
    pub of_type: usize,
    /// A field's offset, or a count.
    pub number: usize,
    /// A value's bytes, or those of the string that it points to.
    pub bytes: Vec<u8>,
    /// The symbol that the value is the address of, unless that is local to its file.
    pub symbol: Option<&'static str>,
    /// A bit for each part of a function, or every bit for anything else, that is set if C++ spells it as a handle.
    pub handles: u64,
    /// Faults that the build script has found, without the item's name.
    pub objections: Vec<&'static str>,
}

/// The answers of one compilation of the C++.
pub struct Unit {
    /// What a fault calls this side.
    pub side: &'static str,
    pub types: Vec<Native>,
    /// By the question's number. An error is the compiler's, and is empty if this unit was not asked.
    pub answers: Vec<Result<Answer, &'static str>>,
}

impl Unit {
    /// The first line is the side. Each other line is a type, an answer or a refusal, with tabs between its fields.
    pub fn parse(text: &'static str) -> Self {
        fn number<T: std::str::FromStr>(text: &str) -> T {
            text.parse().ok().expect("the build script writes a number here")
        }
        let mut lines = text.lines();
        let mut unit =
            Self { side: lines.next().unwrap_or_default(), types: Vec::new(), answers: Vec::new() };
        for line in lines {
            match line.split('\t').collect::<Vec<_>>()[..] {
                ["type", kind, name, size, alignment, parts, fields, members, differs] => {
                    unit.types.push(Native {
                        kind: NativeKind::parse(kind),
                        name,
                        size: number(size),
                        alignment: number(alignment),
                        parts: parts.split_whitespace().map(number).collect(),
                        fields: fields.split_whitespace().collect(),
                        members: members.split_whitespace().map(number).collect(),
                        differs_on_device: differs == "true",
                    })
                }
                ["answer", of_type, count, bytes, symbol, handles, ref objections @ ..] => {
                    unit.answers.push(Ok(Answer {
                        of_type: number(of_type),
                        number: number(count),
                        bytes: bytes.split_whitespace().map(number).collect(),
                        symbol: Some(symbol).filter(|symbol| !symbol.is_empty()),
                        handles: number(handles),
                        objections: objections.iter().copied().filter(|text| !text.is_empty()).collect(),
                    }))
                }
                _ => unit.answers.push(Err(line.trim_start_matches("refusal\t"))),
            }
        }
        unit
    }
}
