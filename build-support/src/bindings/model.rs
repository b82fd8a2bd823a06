//! What a header declares, in terms that owe nothing to bindgen or to a vendor.

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// `()` or `!`, as a result.
    Nothing(&'static str),
    Void,
    /// A number or `bool`, by its path in Rust.
    Primitive(String),
    Named(String),
    Pointer {
        is_const: bool,
        to: Box<Type>,
    },
    Array {
        of: Box<Type>,
        length: usize,
    },
    /// A pointer to a function, which may be null.
    Callback(Box<Signature>),
    /// One of [`Model::helpers`], for bit fields or an array of no fixed length.
    Helper {
        name: String,
        of: Box<Type>,
    },
    /// A shape that the import does not know. Whatever has it is left out.
    Unknown(String),
}

impl Type {
    /// Calls `visit` on this type and on each inside it, saying whether a pointer leads there.
    pub fn walk(&mut self, is_behind_pointer: bool, visit: &mut dyn FnMut(&mut Type, bool)) {
        visit(self, is_behind_pointer);
        match self {
            Self::Pointer { to, .. } => to.walk(true, visit),
            Self::Array { of, .. } | Self::Helper { of, .. } => of.walk(false, visit),
            Self::Callback(signature) => {
                signature.types().into_iter().for_each(|part| part.walk(false, visit))
            }
            _ => {}
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub abi: String,
    pub parameters: Vec<(String, Type)>,
    pub is_variadic: bool,
    pub result: Type,
}

impl Signature {
    fn types(&mut self) -> Vec<&mut Type> {
        let mut types = vec![];
        self.parameters.iter_mut().for_each(|(_, of_type)| types.push(of_type));
        types.push(&mut self.result);
        types
    }
}

/// Stands on both sides of a word in documentation that may be an item's name.
pub const NAME_MARK: &str = "\u{1}";

#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    /// Markdown, with [`NAME_MARK`]s.
    pub docs: String,
    pub definition: Definition,
}

#[derive(Clone, Debug)]
pub enum Definition {
    Enum(Enum),
    Record(Record),
    /// A struct that is only declared, or whose contents Rust cannot have.
    Opaque,
    Alias(Type),
    Function(Function),
    Variable {
        of_type: Type,
        is_const: bool,
        symbol: String,
    },
    Constant {
        of_type: Type,
        value: Value,
    },
    /// A macro that stands for another name.
    Synonym(String),
    /// Bindings that these build on have it. The definition is the header's own, where that is known.
    Upstream(Option<Box<Definition>>),
}

impl Definition {
    pub fn types(&mut self) -> Vec<&mut Type> {
        match self {
            Self::Record(Record { fields, bit_field_types, .. }) => {
                let mut types = vec![];
                fields.iter_mut().for_each(|field| types.push(&mut field.of_type));
                bit_field_types.iter_mut().for_each(|of_type| types.push(of_type));
                types
            }
            Self::Function(function) => function.signature.types(),
            Self::Alias(of_type) | Self::Variable { of_type, .. } | Self::Constant { of_type, .. } => {
                vec![of_type]
            }
            Self::Upstream(Some(definition)) => definition.types(),
            Self::Enum(_) | Self::Opaque | Self::Synonym(_) | Self::Upstream(None) => vec![],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub bits: u32,
    pub is_signed: bool,
    /// Its members are reached through its name, as with `enum class`.
    pub is_scoped: bool,
    /// It has no name of its own in C, so its members are plain integers.
    pub is_anonymous: bool,
    pub members: Vec<Enumerator>,
}

#[derive(Clone, Debug)]
pub struct Enumerator {
    pub name: String,
    pub docs: String,
    pub value: i128,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub is_union: bool,
    pub packed_to: Option<usize>,
    /// An alignment that its fields alone would not give it.
    pub aligned_to: Option<usize>,
    /// As the C compiler measured them.
    pub size: usize,
    pub alignment: usize,
    pub fields: Vec<Field>,
    /// The methods that reach its bit fields, as source, and the types that those use.
    pub bit_field_methods: String,
    pub bit_field_types: Vec<Type>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub docs: String,
    pub of_type: Type,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Member {
        offset: usize,
    },
    /// A struct or union with no name, whose members C reaches directly.
    Anonymous,
    Padding,
    /// The storage of bit fields, or whatever else only shapes the record.
    Filler,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub signature: Signature,
    pub linkage: Linkage,
    pub is_deprecated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Linkage {
    Symbol(String),
    /// No library has it. The text is C for a function that calls it, whose name ends with `WRAPPER_MARK`.
    Inline {
        wrapper: String,
    },
    Kernel {
        symbol: String,
    },
}

#[derive(Clone, Debug)]
pub enum Value {
    Integer(i128),
    Float(f64),
    /// A string, whatever type its constant is given.
    Text(Vec<u8>),
}

#[derive(Clone, Debug)]
pub struct Omission {
    pub name: String,
    pub reason: String,
    /// It is in the user's own header and was not asked for, so the build should say so.
    pub warns: bool,
}

#[derive(Default)]
pub struct Model {
    /// In the order of their names.
    pub items: Vec<Item>,
    /// Generic types that records use, by name, as source.
    pub helpers: Vec<(String, String)>,
    /// What each function's name becomes with the per-thread default stream, where that is something else.
    pub per_thread: std::collections::BTreeMap<String, String>,
    pub omissions: Vec<Omission>,
}
