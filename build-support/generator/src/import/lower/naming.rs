//! Gives each item a name of its own. All stand in one module, whatever their namespaces and records in C++.

use crate::import::clang::Cursor;
use crate::import::paths::{CppPath, enclosing, label_of_instance};
use crate::input::Context;
use crate::model::identifiers::{Scope, identifier};
use std::collections::{HashMap, HashSet};

pub struct Naming<'a> {
    context: &'a Context,
    scope: Scope,
    /// The labels that several namespaces have. None of those is preferred: each has its namespace in its name.
    shared: HashSet<String>,
    names: HashMap<Cursor<'a>, String>,
    declarations: HashMap<String, Cursor<'a>>,
    /// The numbers of each record's unnamed types.
    numbers: HashMap<Cursor<'a>, HashMap<Cursor<'a>, usize>>,
    unnamed_outside_records: usize,
    /// The typedef that stands for each spelling in an instance's name, so that a `View<float4>` is `View_float4` on AMD too.
    pub(super) short_spellings: Vec<(String, String)>,
}

impl<'a> Naming<'a> {
    /// `paths` are those of everything that may be bound.
    pub fn new(context: &'a Context, paths: &[CppPath]) -> Self {
        let mut first_namespaces = HashMap::new();
        let shared = (paths.iter())
            .filter(|path| {
                *first_namespaces.entry(&path.label).or_insert(&path.namespaces) != &path.namespaces
            })
            .map(|path| path.label.clone())
            .collect();
        let mut scope = Scope::of(paths.iter().map(|path| path.label.clone()));
        for own in context.rules.reserved_names {
            scope.claim(own);
        }
        let (names, declarations, numbers, unnamed_outside_records, short_spellings) = Default::default();
        Self {
            context,
            scope,
            shared,
            names,
            declarations,
            numbers,
            unnamed_outside_records,
            short_spellings,
        }
    }

    /// Whether [`claim`](Self::claim) would give the label itself.
    pub fn is_free(&self, path: &CppPath) -> bool {
        let is_in_namespace = !path.namespaces.is_empty();
        !(self.scope.is_taken(&path.label) || (is_in_namespace && self.is_contested(path)))
    }

    /// A `geo::float3` must not take the name of CUDA's `float3`, which users import beside it.
    fn is_contested(&self, path: &CppPath) -> bool {
        self.shared.contains(&path.label) || self.context.upstream.is_in_sys_crate(&path.label)
    }

    pub fn claim(&mut self, path: &CppPath) -> String {
        if path.namespaces.is_empty() || self.is_free(path) {
            self.scope.claim(&path.label)
        } else {
            self.scope.invent(identifier(&format!("{}_{}", path.namespaces.join("_"), path.label)))
        }
    }

    /// A name like `wanted`, for something that has no such name in C++.
    pub fn invent(&mut self, wanted: String) -> String {
        self.scope.invent(wanted)
    }

    pub fn path_of(&self, declaration: Cursor) -> CppPath {
        let mut path = CppPath::of(declaration);
        if declaration.is_record() && declaration.of_type().is_template_instance() {
            let shorten = |spelling: String, (long, short): &(String, String)| spelling.replace(long, short);
            path.label =
                label_of_instance(&self.short_spellings.iter().fold(path.qualified.clone(), shorten));
        }
        path
    }

    /// The type that has this name.
    pub fn declaration(&self, name: &str) -> Option<Cursor<'a>> {
        self.declarations.get(name).copied()
    }

    pub(super) fn name_of_type(&mut self, declaration: Cursor<'a>) -> String {
        if let Some(name) = self.names.get(&declaration) {
            return name.clone();
        }
        let record = enclosing(declaration).filter(|outer| outer.is_record());
        let name = match (record, declaration.is_unnamed()) {
            (Some(record), true) => {
                let number = self.numbers.entry(record).or_insert_with(|| number_unnamed_types(record));
                // Those in a template's instance are not among its children.
                let next = number.len() + 1;
                let number = *number.entry(declaration).or_insert(next);
                let name = format!("{}__bindgen_ty_{number}", self.name_of_type(record));
                self.invent(name)
            }
            (None, true) => {
                self.unnamed_outside_records += 1;
                self.invent(format!("_bindgen_ty_{}", self.unnamed_outside_records))
            }
            (Some(record), false) if record.is_unnamed() || record.of_type().is_template_instance() => {
                let name = format!("{}_{}", self.name_of_type(record), declaration.name());
                self.invent(identifier(&name))
            }
            (_, false) => self.claim(&self.path_of(declaration)),
        };
        self.names.insert(declaration, name.clone());
        self.declarations.insert(name.clone(), declaration);
        name
    }
}

/// bindgen numbers records before enums, and the names that it gave are released.
fn number_unnamed_types(record: Cursor) -> HashMap<Cursor, usize> {
    let unnamed: Vec<_> = record.children().into_iter().filter(|member| member.is_unnamed()).collect();
    let (records, enums) = (
        unnamed.iter().filter(|member| member.is_record()),
        unnamed.iter().filter(|member| member.is_enum()),
    );
    records.chain(enums).copied().zip(1..).collect()
}

/// What C++ calls the item that has `name`, unless the name says so itself.
pub fn cpp_name(path: &CppPath, name: &str) -> Option<String> {
    let looks_escaped = path.label.strip_suffix('_').is_some_and(|stem| identifier(stem) != stem);
    match () {
        _ if path.is_nested_or_namespaced() || name != identifier(&path.label) => {
            Some(path.qualified.clone())
        }
        _ if looks_escaped => Some(format!("::{}", path.qualified)),
        _ => None,
    }
}
