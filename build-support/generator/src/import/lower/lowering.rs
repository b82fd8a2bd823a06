//! What has been lowered so far, and the items of types.

use super::declarations::main_declaration;
use super::naming::{self, Naming};
use super::shape::{Class, Shape};
use crate::import::clang::Cursor;
use crate::import::comments::Comments;
use crate::import::owners::Owners;
use crate::import::paths::{CppPath, enclosing};
use crate::import::survey::{Subject, Survey};
use crate::input::{Context, Owner};
use crate::model::identifiers::identifier;
use crate::model::{Definition, Docs, Item, Type};
use clang_sys::CXCursor_StructDecl;
use cuda_hip_toolkit::Language;
use std::collections::HashMap;
use std::rc::Rc;

/// The error is a reason for `left_out`.
pub type Lowered<T> = Result<T, String>;

pub fn lacks<T>(of_type: crate::import::clang::Type) -> Lowered<T> {
    Err(format!("Rust has no `{}`", of_type.name()))
}

pub struct Lowering<'a> {
    pub(super) context: &'a Context,
    pub(super) owners: &'a Owners<'a>,
    pub(super) survey: &'a Survey<'a>,
    pub naming: Naming<'a>,
    pub comments: Box<dyn Comments>,
    /// The index of the `map_type` for each declaration that has one.
    pub(super) mapped: HashMap<Cursor<'a>, usize>,
    /// The typedef that stands in for a record, because upstream or `map_type` knows it by no other name, as with AMD's `float4`.
    pub(super) stand_ins: HashMap<Cursor<'a>, Cursor<'a>>,
    /// The typedef of each record or enum that has the same name.
    pub(super) own_typedefs: HashMap<Cursor<'a>, Cursor<'a>>,
    // What has been worked out, by declaration. Without these, a type would be lowered again at each use.
    upstream_paths: HashMap<Cursor<'a>, Option<String>>,
    definitions: HashMap<Cursor<'a>, Lowered<Rc<Definition>>>,
    pub(super) shapes: HashMap<Cursor<'a>, Lowered<Rc<Shape<'a>>>>,
    pub(super) classes: HashMap<Cursor<'a>, Class>,
    pub(super) signs: HashMap<Cursor<'a>, bool>,
}

impl<'a> Lowering<'a> {
    /// `naming` has the names that no type may take.
    pub fn new(
        context: &'a Context,
        owners: &'a Owners<'a>,
        survey: &'a Survey<'a>,
        naming: Naming<'a>,
        comments: Box<dyn Comments>,
    ) -> Self {
        let mut lowering = Self {
            context,
            owners,
            survey,
            naming,
            comments,
            mapped: HashMap::new(),
            stand_ins: HashMap::new(),
            own_typedefs: HashMap::new(),
            upstream_paths: HashMap::new(),
            definitions: HashMap::new(),
            shapes: HashMap::new(),
            classes: HashMap::new(),
            signs: HashMap::new(),
        };
        for declaration in survey.declarations.iter().filter(|declaration| declaration.cursor.is_typedef()) {
            lowering.note_typedef(main_declaration(declaration.cursor), &declaration.path);
        }
        lowering.note_mapped_types();
        lowering.name_bound_types();
        lowering
    }

    fn note_typedef(&mut self, typedef: Cursor<'a>, path: &CppPath) {
        let target = main_declaration(typedef.aliased().canonical().declaration());
        if !target.is_record() && !target.is_enum() {
            return;
        }
        if CppPath::of(target) == *path {
            self.own_typedefs.insert(target, typedef);
        } else if self.upstream_path(typedef).is_some() && self.upstream_path(target).is_none() {
            self.stand_ins.entry(target).or_insert(typedef);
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
        let declaration = self.item_declaration(declaration);
        self.naming.name_of_type(declaration)
    }

    /// The declaration that the item of a type is made from. `typedef struct T T` needs only one.
    pub(super) fn item_declaration(&self, declaration: Cursor<'a>) -> Cursor<'a> {
        let declaration = main_declaration(declaration);
        if !declaration.is_typedef() {
            return self.stand_ins.get(&declaration).copied().unwrap_or(declaration);
        }
        let target = main_declaration(declaration.aliased().canonical().declaration());
        if self.own_typedefs.get(&target) == Some(&declaration) { target } else { declaration }
    }

    /// Where upstream bindings have this type, below their module.
    pub(super) fn upstream_path(&mut self, declaration: Cursor<'a>) -> Option<String> {
        if self.leads_to_mapped(declaration) {
            return None;
        }
        if let Some(known) = self.upstream_paths.get(&declaration) {
            return known.clone();
        }
        let path = if declaration.is_unnamed() {
            let outer = enclosing(declaration).filter(|outer| outer.is_record());
            outer.and_then(|outer| self.upstream_path(outer)).map(|_| self.naming.name_of_type(declaration))
        } else {
            // A user may declare a vendor's handle, but a type that the user defines is another, whatever its name.
            let is_users = self.owners.of(declaration) == Owner::User && declaration.is_definition();
            Some(self.naming.path_of(declaration).in_rust().join("::"))
                .filter(|path| self.context.upstream.has_type(path, is_users))
        };
        self.upstream_paths.insert(declaration, path.clone());
        path
    }

    /// Why Rust cannot have the contents of a record, an enum or a typedef.
    pub fn problem_of(&mut self, declaration: Cursor<'a>) -> Option<String> {
        let declaration = self.item_declaration(declaration);
        self.upstream_path(declaration).is_none().then(|| self.definition(declaration).err()).flatten()
    }

    /// A record has an item whatever its problem, for pointers to it.
    pub fn item_of_type(&mut self, declaration: Cursor<'a>) -> Option<Item> {
        let declaration = self.item_declaration(declaration);
        let name = self.naming.name_of_type(declaration);
        let definition = self.definition(declaration).map(Rc::unwrap_or_clone);
        if let Some(path) = self.upstream_path(declaration) {
            // What stands behind such a typedef in C++ is of no use here.
            let is_stand_in = declaration.is_typedef()
                && self.item_declaration(declaration.aliased().canonical().declaration()) == declaration;
            let known = definition.ok().filter(|_| !is_stand_in).map(Box::new);
            let definition = Definition::Upstream { path, known };
            return Some(Item { name, docs: Docs::default(), definition });
        }
        let cpp_name = self.cpp_name_of_type(declaration, &name);
        let mut docs = Docs { text: self.comments.of_value(declaration), cpp_name };
        if docs.text.is_empty() && declaration.is_typedef() {
            docs.text = self.comments.of_value(declaration.aliased().canonical().declaration());
        }
        let definition =
            definition.ok().or(declaration.is_record().then_some(Definition::Opaque { is_defined: true }))?;
        Some(Item { name, docs, definition })
    }

    fn cpp_name_of_type(&self, declaration: Cursor<'a>, name: &str) -> Option<String> {
        let path = CppPath::of(declaration);
        let is_systems = self.owners.of(declaration) == Owner::System;
        match () {
            _ if declaration.is_unnamed() || self.context.rules.language == Language::C => None,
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

    pub(super) fn definition(&mut self, declaration: Cursor<'a>) -> Lowered<Rc<Definition>> {
        if let Some(known) = self.definitions.get(&declaration) {
            return known.clone();
        }
        let definition = self.refuse_skipped(declaration).and_then(|()| match () {
            _ if self.mapped.contains_key(&declaration) => self.mapped_type(declaration),
            _ if declaration.is_typedef() => self.alias(declaration).map(Definition::Alias),
            _ if declaration.is_enum() => self.enumeration(declaration).map(Definition::Enum),
            _ if !declaration.is_definition() => Ok(Definition::Opaque { is_defined: false }),
            _ => self.record(declaration).map(Definition::Record),
        });
        self.definitions.entry(declaration).or_insert(definition.map(Rc::new)).clone()
    }

    pub(super) fn refuse_skipped(&self, declaration: Cursor) -> Lowered<()> {
        if declaration.is_invalid() {
            return Err("its declaration does not compile".into());
        }
        skip_reason(self.context, &CppPath::of(declaration)).map_or(Ok(()), |reason| Err(reason.into()))
    }

    fn alias(&mut self, typedef: Cursor<'a>) -> Lowered<Type> {
        refuse_own_alignment(typedef)?;
        self.aliased(typedef)
    }
}

/// The reason that `skip` gave for a name, with its namespaces or without them.
pub fn skip_reason<'a>(context: &'a Context, path: &CppPath) -> Option<&'a str> {
    context.choices.skip_reason(&path.label).or_else(|| context.choices.skip_reason(&path.qualified))
}

pub fn refuse_own_alignment(typedef: Cursor) -> Lowered<()> {
    match typedef.of_type().alignment() == typedef.aliased().alignment() {
        true => Ok(()),
        false => Err("an alias cannot have an alignment of its own".into()),
    }
}
