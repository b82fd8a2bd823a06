//! Lowers libclang's declarations and types into the model. Each gives its part of the model, or the reason why Rust
//! cannot have it.

mod bases;
mod classes;
mod constants;
mod device;
mod enums;
mod functions;
mod layout;
mod naming;
mod passing;
mod records;
mod shapes;
mod types;

use super::clang::Cursor;
use super::doxygen;
use super::identifiers::identifier;
use super::origins::Origins;
use super::paths::{CppPath, enclosing};
use super::survey::{Subject, Survey};
use crate::bindings::model::{Definition, Docs, Item, Type};
use crate::bindings::quirks::Language;
use crate::bindings::request::{Origin, Request};
pub use bases::fields_of;
use clang_sys::CXCursor_StructDecl;
pub use enums::{members_of, path_of_member};
pub use naming::{Naming, cpp_name};
use shapes::Shape;
use std::collections::HashMap;
use std::rc::Rc;
pub use types::sized_integer;

/// The error is a reason for `left_out`.
pub type Lowered<T> = Result<T, String>;

pub struct Lowering<'a> {
    request: &'a Request<'a>,
    origins: &'a Origins<'a>,
    survey: &'a Survey<'a>,
    pub naming: Naming<'a>,
    /// The upstream typedef of each record that upstream knows by no other name, as with AMD's `float4`.
    upstream_typedefs: HashMap<Cursor<'a>, Cursor<'a>>,
    /// The typedef of each record or enum that has the same name.
    own_typedefs: HashMap<Cursor<'a>, Cursor<'a>>,
    // What has been worked out, by declaration. Without these, a type would be lowered again at each use.
    upstream_paths: HashMap<Cursor<'a>, Option<String>>,
    definitions: HashMap<Cursor<'a>, Lowered<Rc<Definition>>>,
    shapes: HashMap<Cursor<'a>, Lowered<Rc<Shape<'a>>>>,
    classes: HashMap<Cursor<'a>, classes::Class>,
    signs: HashMap<Cursor<'a>, bool>,
}

/// The one declaration that stands for a type, however often it is declared.
fn principal(declaration: Cursor) -> Cursor {
    declaration.definition().filter(|_| !declaration.is_typedef()).unwrap_or(declaration.first())
}

fn docs_of(declaration: Cursor) -> Docs {
    Docs { text: doxygen::markdown_of_raw(&declaration.comment()), cpp_name: None }
}

impl<'a> Lowering<'a> {
    /// `naming` has the names that no type may take.
    pub fn new(
        request: &'a Request<'a>,
        origins: &'a Origins<'a>,
        survey: &'a Survey<'a>,
        naming: Naming<'a>,
    ) -> Self {
        let mut lowering = Self {
            request,
            origins,
            survey,
            naming,
            upstream_typedefs: HashMap::new(),
            own_typedefs: HashMap::new(),
            upstream_paths: HashMap::new(),
            definitions: HashMap::new(),
            shapes: HashMap::new(),
            classes: HashMap::new(),
            signs: HashMap::new(),
        };
        for declaration in survey.declarations.iter().filter(|declaration| declaration.cursor.is_typedef()) {
            lowering.note_typedef(principal(declaration.cursor), &declaration.path);
        }
        lowering.name_bound_types();
        lowering
    }

    fn note_typedef(&mut self, typedef: Cursor<'a>, path: &CppPath) {
        let target = principal(typedef.aliased().canonical().declaration());
        if !target.is_record() && !target.is_enum() {
            return;
        }
        if CppPath::of(target) == *path {
            self.own_typedefs.insert(target, typedef);
        } else if self.upstream_path(typedef).is_some() && self.upstream_path(target).is_none() {
            self.upstream_typedefs.entry(target).or_insert(typedef);
            self.naming.short_spellings.push((target.of_type().name(), path.label.clone()));
        }
    }

    /// Bound types choose their names before the types that only come along, and global ones first of all.
    fn name_bound_types(&mut self) {
        let mut types: Vec<_> =
            self.survey.bound().filter(|declaration| declaration.subject == Subject::Type).collect();
        types.sort_by_key(|declaration| declaration.path.is_nested_or_namespaced());
        for declaration in types {
            self.name_of(declaration.cursor);
        }
    }

    /// The name in Rust of a record, an enum or a typedef.
    pub fn name_of(&mut self, declaration: Cursor<'a>) -> String {
        let declaration = self.bearer(declaration);
        self.naming.name_of_type(declaration)
    }

    /// What has the item for a type. `typedef struct T T` needs only one.
    fn bearer(&self, declaration: Cursor<'a>) -> Cursor<'a> {
        let declaration = principal(declaration);
        if !declaration.is_typedef() {
            return self.upstream_typedefs.get(&declaration).copied().unwrap_or(declaration);
        }
        let target = principal(declaration.aliased().canonical().declaration());
        if self.own_typedefs.get(&target) == Some(&declaration) { target } else { declaration }
    }

    /// Where upstream bindings have this type, below their module.
    fn upstream_path(&mut self, declaration: Cursor<'a>) -> Option<String> {
        if let Some(known) = self.upstream_paths.get(&declaration) {
            return known.clone();
        }
        let path = if declaration.is_unnamed() {
            let outer = enclosing(declaration).filter(|outer| outer.is_record());
            outer.and_then(|outer| self.upstream_path(outer)).map(|_| self.naming.name_of_type(declaration))
        } else {
            // A user may declare a vendor's handle, but a type that the user defines is another, whatever its name.
            let is_users = self.origins.of(declaration) == Origin::Users && declaration.is_definition();
            Some(self.naming.path_of(declaration).in_rust().join("::"))
                .filter(|path| self.request.has_upstream_type(path, is_users))
        };
        self.upstream_paths.insert(declaration, path.clone());
        path
    }

    /// Why Rust cannot have the contents of a record, an enum or a typedef.
    pub fn problem_of(&mut self, declaration: Cursor<'a>) -> Option<String> {
        let declaration = self.bearer(declaration);
        self.upstream_path(declaration).is_none().then(|| self.definition(declaration).err()).flatten()
    }

    /// A record has an item whatever its problem, for pointers to it.
    pub fn item_of_type(&mut self, declaration: Cursor<'a>) -> Option<Item> {
        let declaration = self.bearer(declaration);
        let name = self.naming.name_of_type(declaration);
        let definition = self.definition(declaration).map(Rc::unwrap_or_clone);
        if let Some(path) = self.upstream_path(declaration) {
            // What stands behind such a typedef in C++ is of no use here.
            let is_stand_in = declaration.is_typedef()
                && self.bearer(declaration.aliased().canonical().declaration()) == declaration;
            let known = definition.ok().filter(|_| !is_stand_in).map(Box::new);
            let definition = Definition::Upstream { path, known };
            return Some(Item { name, docs: Docs::default(), definition });
        }
        let cpp_name = self.cpp_name_of_type(declaration, &name);
        let mut docs = Docs { cpp_name, ..docs_of(declaration) };
        if docs.text.is_empty() && declaration.is_typedef() {
            docs.text = docs_of(declaration.aliased().canonical().declaration()).text;
        }
        let definition =
            definition.ok().or(declaration.is_record().then_some(Definition::Opaque { is_defined: true }))?;
        Some(Item { name, docs, definition })
    }

    fn cpp_name_of_type(&self, declaration: Cursor<'a>, name: &str) -> Option<String> {
        let path = CppPath::of(declaration);
        let is_systems = self.origins.of(declaration) == Origin::System;
        match () {
            _ if declaration.is_unnamed() || self.request.quirks.language == Language::C => None,
            // A function of the same name may hide it, as with `stat`.
            _ if declaration.kind() == CXCursor_StructDecl
                && (is_systems || name != identifier(&path.label))
                && !self.own_typedefs.contains_key(&declaration)
                && declaration.name() == path.qualified =>
            {
                Some(format!("struct {}", path.qualified))
            }
            _ if is_systems => Some(format!("::{}", path.qualified)),
            _ => naming::cpp_name(&path, name),
        }
    }

    fn definition(&mut self, declaration: Cursor<'a>) -> Lowered<Rc<Definition>> {
        if let Some(known) = self.definitions.get(&declaration) {
            return known.clone();
        }
        let definition = self.refuse_skipped(declaration).and_then(|()| match () {
            _ if declaration.is_typedef() => self.alias(declaration).map(Definition::Alias),
            _ if declaration.is_enum() => self.enumeration(declaration).map(Definition::Enum),
            _ if !declaration.is_definition() => Ok(Definition::Opaque { is_defined: false }),
            _ => self.record(declaration).map(Definition::Record),
        });
        self.definitions.entry(declaration).or_insert(definition.map(Rc::new)).clone()
    }

    fn refuse_skipped(&self, declaration: Cursor) -> Lowered<()> {
        if declaration.is_invalid() {
            return Err("its declaration does not compile".into());
        }
        skip_reason(self.request, &CppPath::of(declaration)).map_or(Ok(()), |reason| Err(reason.into()))
    }

    fn alias(&mut self, typedef: Cursor<'a>) -> Lowered<Type> {
        refuse_own_alignment(typedef)?;
        self.aliased(typedef)
    }
}

/// The reason that `skip` gave for a name, with its namespaces or without them.
pub fn skip_reason<'a>(request: &'a Request, path: &CppPath) -> Option<&'a str> {
    request.skip_reason(&path.label).or_else(|| request.skip_reason(&path.qualified))
}

fn refuse_own_alignment(typedef: Cursor) -> Lowered<()> {
    match typedef.of_type().alignment() == typedef.aliased().alignment() {
        true => Ok(()),
        false => Err("an alias cannot have an alignment of its own".into()),
    }
}
