//! The items of a model, and their types.

use super::identifiers::identifier;
use super::primitive::Primitive;
use crate::parameters::Parameter;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub enum Type {
    /// This and the next are results: `()` and `!`.
    Nothing,
    Never,
    Void,
    Primitive(Primitive),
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
    /// The array of no fixed length that ends a record.
    Flexible(Box<Type>),
    /// A member that lies at an offset, or in a record, which its own alignment would not allow.
    Unaligned(Box<Type>),
    /// This many bytes that hold bit fields.
    Bits(usize),
}

impl Type {
    pub fn integer(is_signed: bool, bytes: usize) -> Self {
        Self::Primitive(Primitive::Integer { is_signed, bytes })
    }

    pub fn array(of: Self, length: usize) -> Self {
        Self::Array { of: Box::new(of), length }
    }

    pub fn pointer(is_const: bool, to: Self) -> Self {
        Self::Pointer { is_const, to: Box::new(to) }
    }

    /// The items that it mentions.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Named(name) => vec![name],
            Self::Pointer { to: inner, .. }
            | Self::Array { of: inner, .. }
            | Self::Flexible(inner)
            | Self::Unaligned(inner) => inner.names(),
            Self::Callback(signature) => signature.types().flat_map(Self::names).collect(),
            Self::Nothing | Self::Never | Self::Void | Self::Primitive(_) | Self::Bits(_) => vec![],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Signature {
    pub abi: String,
    pub parameters: Vec<(String, Type)>,
    pub is_variadic: bool,
    pub result: Type,
}

impl Signature {
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().map(|(_, of_type)| of_type).chain([&self.result])
    }
}

/// Stands on both sides of a word in documentation that may be an item's name.
pub const NAME_MARK: &str = "\u{1}";

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Docs {
    /// Markdown, with [`NAME_MARK`]s.
    pub text: String,
    /// What C++ calls the thing, where that cannot be told from its name in Rust.
    pub cpp_name: Option<String>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Item {
    pub name: String,
    pub docs: Docs,
    pub definition: Definition,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub enum Definition {
    Enum(Enum),
    Record(Record),
    /// A struct that is only declared, or else one whose contents Rust cannot have.
    Opaque {
        is_defined: bool,
    },
    Alias(Type),
    Mapped(Mapped),
    Function(Function),
    Family(Family),
    Variable {
        of_type: Type,
        is_const: bool,
        symbol: String,
    },
    /// A `__constant__`, `__device__` or `__managed__` variable.
    DeviceVariable {
        of_type: Type,
        size: usize,
        name: DeviceName,
    },
    Constant {
        of_type: Type,
        value: Value,
    },
    /// A macro that stands for another name.
    Synonym(String),
    /// Bindings that these build on have it.
    Upstream {
        /// Where it is below their module.
        path: String,
        /// The header's own definition, if Rust can have that.
        known: Option<Box<Definition>>,
    },
}

impl Definition {
    /// The header's own definition, also of an upstream item where that is known.
    pub fn own(&self) -> &Self {
        match self {
            Self::Upstream { known: Some(known), .. } => known,
            own => own,
        }
    }

    pub fn is_type(&self) -> bool {
        matches!(
            self,
            Self::Enum(_)
                | Self::Record(_)
                | Self::Opaque { .. }
                | Self::Alias(_)
                | Self::Mapped(_)
                | Self::Upstream { .. }
        )
    }

    /// The items that it mentions.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Record(record) => record.fields.iter().flat_map(Field::names).collect(),
            Self::Function(function) => function.signature.types().flat_map(Type::names).collect(),
            Self::Alias(of_type)
            | Self::Variable { of_type, .. }
            | Self::DeviceVariable { of_type, .. }
            | Self::Constant { of_type, .. } => of_type.names(),
            Self::Upstream { known: Some(definition), .. } => definition.names(),
            Self::Family(family) => family.members.iter().map(|member| member.kernel.as_str()).collect(),
            Self::Enum(_)
            | Self::Opaque { .. }
            | Self::Mapped(_)
            | Self::Synonym(_)
            | Self::Upstream { known: None, .. } => {
                vec![]
            }
        }
    }
}

/// A type for which the user has named one of Rust's.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Mapped {
    pub in_cpp: String,
    pub in_rust: String,
    pub size: usize,
    pub alignment: usize,
}

/// Kernels whose parameters differ only in some types.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Family {
    /// The names that stand for those types in `parameters`.
    pub variables: Vec<String>,
    /// Each with whether it has one of the variables in it.
    pub parameters: Vec<(String, Type, bool)>,
    pub members: Vec<FamilyMember>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct FamilyMember {
    pub kernel: String,
    /// One for each variable.
    pub types: Vec<Type>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Enum {
    pub size: usize,
    pub is_signed: bool,
    /// Its members are reached through its name, as with `enum class`.
    pub is_scoped: bool,
    pub members: Vec<Enumerator>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Enumerator {
    pub name: String,
    pub docs: Docs,
    pub value: i128,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Record {
    pub is_union: bool,
    pub packed_to: Option<usize>,
    /// An alignment that its fields alone would not give it.
    pub aligned_to: Option<usize>,
    /// As the C compiler measured them.
    pub size: usize,
    pub alignment: usize,
    pub fields: Vec<Field>,
    /// A record that ends in an array of no fixed length is more than its own bytes, so Rust must not copy it.
    pub is_copy: bool,
    /// Whether some of its bits belong to none of its own members.
    pub has_padding: bool,
    pub default: DefaultValue,
}

/// What `T{}` is in C++.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub enum DefaultValue {
    Zeros,
    /// What the record's initialisers and constructor make.
    Given(Aggregate),
    /// C++ has none, or only a running program could tell it.
    Unknown,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Field {
    pub name: String,
    pub docs: Docs,
    pub of_type: Type,
    pub role: Role,
}

impl Docs {
    /// What C++ calls the thing that has these docs, and that Rust calls `name`.
    pub fn name_in_cpp<'a>(&'a self, name: &'a str) -> &'a str {
        let keyword = name.strip_suffix('_').filter(|stem| identifier(stem) == name);
        self.cpp_name.as_deref().or(keyword).unwrap_or(name)
    }
}

impl Field {
    fn names(&self) -> Vec<&str> {
        match &self.role {
            Role::Bits { fields, .. } => fields.iter().flat_map(|field| field.of_type.names()).collect(),
            _ => self.of_type.names(),
        }
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub enum Role {
    Member {
        offset: usize,
        /// What a reference to it needs.
        alignment: usize,
        is_copy: bool,
    },
    /// A struct or union with no name, whose members C reaches directly.
    Anonymous { offset: usize },
    /// The storage of these bit fields.
    Bits { offset: usize, fields: Vec<BitField> },
    /// It only gives the record its offsets, size or alignment.
    Filler,
    /// The whole of a class whose members cannot be shown.
    Bytes,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct BitField {
    pub name: String,
    /// The name as it stands inside those of its methods, where a keyword needs no `_`.
    pub stem: String,
    pub docs: Docs,
    pub of_type: Type,
    /// In bits, from the start of its storage.
    pub start: usize,
    pub width: usize,
    pub is_signed: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Function {
    pub signature: Signature,
    pub linkage: Linkage,
    pub is_deprecated: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub enum Linkage {
    Symbol(String),
    /// An inline function, which no library has. The text is C or C++ for a function that calls it, whose name has
    /// `WRAPPER_MARK` after the item's.
    Wrapper(String),
    /// An inline function that only gives its result these fields, in the order of its parameters.
    Constructor(Vec<String>),
    Kernel(Kernel),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Kernel {
    pub name: DeviceName,
    pub parameters: Vec<Parameter>,
    /// It is an instance of a template that is not static, so each source that makes it makes the same kernel.
    pub is_shared_instance: bool,
}

/// An expression of C++, for code that follows a source.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct CppName {
    /// The namespaces that such code must stand in, outermost first. An unnamed one is empty.
    pub scope: Vec<String>,
    pub code: String,
    /// A user wrote it, so the source's macros must be in force. libclang's names were read after they were expanded.
    pub uses_macros: bool,
}

impl CppName {
    /// A user's expression, or a macro's name.
    pub fn written(code: &str) -> Self {
        Self { scope: vec![], code: code.into(), uses_macros: true }
    }

    /// `declarations` inside its scope.
    pub fn in_scope(&self, declarations: &str) -> String {
        let opening: String = self.scope.iter().map(|name| format!("namespace {name} {{ ")).collect();
        format!("{opening}{declarations}{}", " }".repeat(self.scope.len()))
    }
}

/// How a kernel or a variable in device memory is found.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct DeviceName {
    /// In a module, and for a kernel that has no getter, on the host too.
    pub symbol: String,
    pub address: CppName,
    /// The function in its library that returns that address.
    pub getter: Option<String>,
    /// The index of its source among those that were compiled together.
    pub source: Option<usize>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub enum Value {
    Integer(i128),
    Float(f64),
    /// A string, whatever type its constant is given.
    Text(Vec<u8>),
    Aggregate(Aggregate),
}

/// The value of a struct or an array. It is zero wherever it has no part.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Aggregate {
    /// The C++ for it.
    pub expression: String,
    pub parts: Vec<Initializer>,
    /// The same numbers and strings by their places in C++, where each bit field has its own.
    pub in_cpp: Vec<(String, Value)>,
}

impl Aggregate {
    /// One whose parts are still to be found.
    pub fn of(expression: String) -> Self {
        Self { expression, parts: vec![], in_cpp: vec![] }
    }
}

/// One part of it: a number, a string or the bytes of some bit fields.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Initializer {
    /// As in `.inner.values[2]`.
    pub place: String,
    pub of_type: Type,
    pub value: Value,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Omission {
    pub name: String,
    pub reason: String,
    /// It is in the user's own header and was not asked for, so the build should say so.
    pub warns: bool,
}

impl Omission {
    pub const OVERLOADED: &str = "another declaration has the same name";
    pub const INLINE: &str = "it is inline or static, so no library has it";
    pub const UNBOUND_HEADER: &str =
        "a header that is not named, and whose functions are not known to be the library's";
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Model {
    pub items: BTreeMap<String, Item>,
    /// The name of the item at each path through the modules that stand for namespaces.
    pub namespaced: BTreeMap<Vec<String>, String>,
    /// What each function's name becomes with the per-thread default stream, where that is something else.
    pub per_thread: BTreeMap<String, String>,
    pub omissions: Vec<Omission>,
    /// For bindings of sources, the symbol of every kernel that was compiled.
    pub entries: Option<Vec<String>>,
    /// The sources that are each compiled into a module, and get a Rust module for it.
    pub modules: Vec<SourceModule>,
}

#[derive(Clone)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct SourceModule {
    /// The first word of its paths in [`Model::namespaced`].
    pub name: String,
    /// The file in `OUT_DIR` with the Rust for its bytes.
    pub image: String,
    /// The symbol of every kernel in it.
    pub entries: Vec<String>,
}
