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
    pub parts: &'static [usize],
}

impl Native {
    pub fn is_integer(&self) -> bool {
        matches!(self.kind, NativeKind::Bool | NativeKind::Integer { .. } | NativeKind::Enum)
    }
}

pub struct Answer {
    pub of_type: usize,
    /// A field's offset, or a count.
    pub number: usize,
    /// A value's bytes, or those of the string that it points to.
    pub bytes: &'static [u8],
    /// The symbol that the value is the address of, unless that is local to its file.
    pub symbol: Option<&'static str>,
}

/// The answers of one compilation of the C++.
pub struct Unit {
    /// What a fault calls this side.
    pub side: &'static str,
    pub types: &'static [Native],
    /// By the question's number. An error is the compiler's, and is empty if this unit was not asked.
    pub answers: &'static [Result<Answer, &'static str>],
}
