//! The types of an invented header, and their text in C++.

use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Signed(u32),
    Unsigned(u32),
    Float(u32),
    Bool,
    Pointer,
}

#[derive(Clone)]
pub enum Type {
    /// With its spelling in C++.
    Number(&'static str, Number),
    Enum(Rc<Enum>),
    Record(Rc<Record>),
    Array(Box<Type>, usize),
}

/// A name, after the namespaces around it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Path(pub Vec<String>);

pub struct Enum {
    pub path: Path,
    pub is_scoped: bool,
    pub integer: (&'static str, Number),
    pub members: Vec<(String, i64)>,
}

#[derive(Default)]
pub struct Record {
    /// Empty if it is written where it is used.
    pub path: Path,
    pub is_union: bool,
    pub is_packed: bool,
    pub pragma_pack: Option<usize>,
    pub alignment: Option<usize>,
    pub has_constructor: bool,
    pub base: Option<Rc<Record>>,
    /// Those of the base come first.
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub struct Member {
    /// Empty for an anonymous record, or a bit field that only takes room.
    pub name: String,
    pub of_type: Type,
    pub width: Option<u32>,
    pub attribute: Option<String>,
}

impl Path {
    pub fn in_cpp(&self) -> String {
        format!("::{}", self.0.join("::"))
    }

    /// `declaration`, which is given the name, inside the namespaces.
    fn around(&self, declaration: impl Fn(&str) -> String) -> String {
        let (name, namespaces) = self.0.split_last().unwrap();
        namespaces
            .iter()
            .rev()
            .fold(declaration(name), |inner, namespace| format!("namespace {namespace} {{ {inner} }}"))
    }
}

impl Type {
    /// Whether a record in it, at any depth, passes `test`.
    pub fn has(&self, test: &dyn Fn(&Record) -> bool) -> bool {
        match self {
            Self::Record(record) => {
                test(record)
                    || record.base.clone().is_some_and(|base| Self::Record(base).has(test))
                    || record.members.iter().any(|member| member.of_type.has(test))
            }
            Self::Array(element, _) => element.has(test),
            Self::Number(..) | Self::Enum(_) => false,
        }
    }

    fn declare(&self, name: &str) -> String {
        match self {
            Self::Number(spelling, _) => format!("{spelling} {name}"),
            Self::Enum(enumeration) => format!("{} {name}", enumeration.path.in_cpp()),
            Self::Record(record) if record.path.0.is_empty() => format!("{} {name}", record.body("")),
            Self::Record(record) => format!("{} {name}", record.path.in_cpp()),
            Self::Array(element, length) => element.declare(&format!("{name}[{length}]")),
        }
    }
}

impl Enum {
    pub fn definition(&self) -> String {
        let members: String =
            self.members.iter().map(|(name, value)| format!("{name} = {value}, ")).collect();
        let class = if self.is_scoped { "class " } else { "" };
        self.path.around(|name| format!("enum {class}{name} : {} {{ {members}}};", self.integer.0)) + "\n"
    }
}

impl Record {
    pub fn definition(&self) -> String {
        let text = self.path.around(|name| self.body(name) + ";");
        match self.pragma_pack {
            Some(bytes) => format!("#pragma pack(push, {bytes})\n{text}\n#pragma pack(pop)\n"),
            None => text + "\n",
        }
    }

    fn body(&self, name: &str) -> String {
        let mut text = String::from(if self.is_union { "union " } else { "struct " });
        text.extend(self.is_packed.then_some("__attribute__((packed)) "));
        text.extend(self.alignment.map(|bytes| format!("__attribute__((aligned({bytes}))) ")));
        let base = self.base.as_ref().map_or(String::new(), |base| format!(": {} ", base.path.in_cpp()));
        text += &format!("{name} {base}{{ ");
        text.extend(self.has_constructor.then(|| format!("{name}() = default; {name}(int) {{}} ")));
        for Member { name, of_type, width, attribute } in
            &self.members[self.base.as_ref().map_or(0, |base| base.members.len())..]
        {
            text += &of_type.declare(name);
            text.extend(width.map(|bits| format!(" : {bits}")));
            text.extend(attribute.as_ref().map(|attribute| format!(" __attribute__(({attribute}))")));
            text += "; ";
        }
        text + "}"
    }

    /// Whether C++ reaches one of its members by this name.
    pub fn has_name(&self, name: &str) -> bool {
        self.members.iter().any(|member| match &member.of_type {
            Type::Record(inner) if member.name.is_empty() => inner.has_name(name),
            _ => member.name == name,
        })
    }

    /// Whether it has nothing that could make a calling convention treat it otherwise than its fields suggest.
    pub fn is_ordinary(&self) -> bool {
        let is_ordinary = |member: &Member| member.attribute.is_none() && member.width.is_none();
        !(self.members.is_empty() || self.is_packed || self.pragma_pack.is_some() || self.has_constructor)
            && self.base.is_none()
            && self.members.iter().all(is_ordinary)
    }
}
