//! Lists every declaration with what bindgen does not report: its file, its attributes, and whether Rust can have it.
//!
//! bindgen drops or guesses at what it does not understand. Against this list, nothing can vanish unseen.

#![allow(non_upper_case_globals)]

use super::clang::{Cursor, Unit};
use super::comments::Comments;
use super::limits::{Limits, is_unnamed};
use super::{constants, doxygen};
use crate::bindings::model::Definition;
use crate::bindings::request::{Origin, Request};
use clang_sys::*;
use std::collections::BTreeMap;
use std::path::PathBuf;

pub struct Declaration {
    /// As bindings name it: without its namespace, and as `Outer_Inner` if it is nested.
    pub name: String,
    namespace: String,
    pub origin: Origin,
    pub file: PathBuf,
    pub kind: Kind,
    /// What bindgen does not find, as Markdown.
    pub docs: String,
    /// Why Rust cannot have it.
    pub problem: Option<String>,
}

pub enum Kind {
    Type {
        alignment: Option<usize>,
        is_scoped_enum: bool,
        is_record: bool,
    },
    /// A member of an enum that has no name.
    Enumerator,
    Function {
        symbol: String,
        is_inline: bool,
        is_kernel: bool,
        is_deprecated: bool,
    },
    Variable {
        symbol: String,
    },
    Constant(Definition),
    Macro,
    Other,
}

pub struct Survey<'a> {
    request: &'a Request<'a>,
    comments: Comments,
    pub origins: BTreeMap<PathBuf, Origin>,
    /// Types are listed from every file but the system's, and the rest from those that are bound.
    pub declarations: Vec<Declaration>,
    /// How many functions each of the other vendor headers declares that no upstream bindings have.
    pub unbound: BTreeMap<PathBuf, usize>,
}

impl<'a> Survey<'a> {
    pub fn of(unit: &Unit, request: &'a Request) -> Self {
        let mut survey = Self {
            request,
            comments: Comments::default(),
            origins: BTreeMap::new(),
            declarations: vec![],
            unbound: BTreeMap::new(),
        };
        survey.add_all(unit.children(), "", "");
        survey.refuse_shared_names();
        survey
    }

    fn add_all(&mut self, cursors: Vec<Cursor>, namespace: &str, outer: &str) {
        for cursor in cursors.into_iter().filter(|cursor| cursor.kind() != CXCursor_MacroExpansion) {
            let file = cursor.place().file;
            let origin = self.origins.get(&file).copied().unwrap_or_else(|| {
                let origin = self.request.origin(&file, cursor.is_in_system_header());
                self.origins.insert(file.clone(), origin);
                origin
            });
            if origin != Origin::System {
                self.add(cursor, (origin, file), namespace, outer);
            }
        }
    }

    fn add(&mut self, cursor: Cursor, (origin, file): (Origin, PathBuf), namespace: &str, outer: &str) {
        let (limits, own_name) = (Limits(self.request), cursor.name());
        // A struct that a field only points to is declared outside the record.
        let outer = if cursor.is_record() && !cursor.is_definition() && !cursor.parent().is_record() {
            ""
        } else {
            outer
        };
        let name = format!("{outer}{own_name}");
        let of_type = || Kind::Type {
            alignment: cursor.of_type().alignment(),
            is_scoped_enum: cursor.kind() == CXCursor_EnumDecl
                && (cursor.is_scoped() || (!outer.is_empty() && !self.request.quirks.is_c)),
            is_record: cursor.is_record(),
        };
        let refuse = |reason: &str| (Kind::Other, Some(reason.to_owned()));
        let (kind, problem) = match cursor.kind() {
            CXCursor_Namespace => {
                return self.add_all(cursor.children(), &format!("{namespace}{own_name}::"), "");
            }
            CXCursor_LinkageSpec | CXCursor_UnexposedDecl => {
                return self.add_all(cursor.children(), namespace, "");
            }
            CXCursor_EnumDecl if is_unnamed(cursor) => {
                return self.add_all(cursor.children(), namespace, outer);
            }
            _ if cursor.is_record() && is_unnamed(cursor) => {
                let declares_more =
                    |member: &Cursor| member.is_record() && (is_unnamed(*member) || !member.is_definition());
                let mut members = vec![];
                for member in cursor.children() {
                    if declares_more(&member) {
                        members.push(member);
                    }
                }
                return self.add_all(members, namespace, "");
            }
            _ if cursor.is_record() && cursor.of_type().is_template_instance() => refuse("a template"),
            _ if cursor.is_record() => {
                let entry = (of_type(), limits.of_record(cursor));
                self.add_all(cursor.children(), namespace, &format!("{name}_"));
                entry
            }
            CXCursor_EnumDecl => (of_type(), None),
            CXCursor_TypedefDecl | CXCursor_TypeAliasDecl => (of_type(), limits.of_typedef(cursor)),
            CXCursor_FunctionDecl if origin == Origin::Vendor => {
                let is_unbound = cursor.is_external()
                    && !cursor.is_inline()
                    && !own_name.starts_with('_')
                    && self.request.upstream_kind(&own_name).is_none();
                return if is_unbound {
                    *self.unbound.entry(file).or_insert(0) += 1
                };
            }
            _ if origin == Origin::Vendor => return,
            CXCursor_EnumConstantDecl if outer.is_empty() => (Kind::Enumerator, None),
            CXCursor_EnumConstantDecl => refuse("an enumerator with no enum's name, inside a struct"),
            CXCursor_FunctionDecl => self.function(cursor),
            CXCursor_VarDecl if !outer.is_empty() => refuse("a static member"),
            CXCursor_VarDecl => self.variable(cursor),
            CXCursor_MacroDefinition if cursor.takes_arguments() => refuse("a macro that takes arguments"),
            CXCursor_MacroDefinition => (Kind::Macro, None),
            CXCursor_CXXMethod | CXCursor_ConversionFunction => refuse("a member function"),
            CXCursor_FunctionTemplate | CXCursor_ClassTemplate | CXCursor_TypeAliasTemplateDecl => {
                refuse("a template")
            }
            // The rest declare no name of their own, or belong to their record.
            _ => return,
        };
        let docs = match kind {
            Kind::Constant(_) => doxygen::markdown_of_raw(&cursor.comment()),
            // clang joins the comment to a heading above it, after which nothing is read.
            Kind::Function { .. }
                if Some(cursor.comment()).is_some_and(|text| !text.is_empty() && !text.contains("group")) =>
            {
                String::new()
            }
            Kind::Function { .. } | Kind::Macro => self.comments.of(cursor),
            _ => String::new(),
        };
        self.declarations.push(Declaration {
            docs,
            name,
            namespace: namespace.into(),
            origin,
            file,
            kind,
            problem,
        });
    }

    fn function(&self, cursor: Cursor) -> (Kind, Option<String>) {
        let (limits, marks) = (Limits(self.request), marks(cursor));
        let (is_kernel, is_inline) =
            (marks.iter().any(|mark| mark == "global"), cursor.is_inline() || !cursor.is_external());
        let (name, symbol) = (cursor.name(), cursor.symbol());
        let problem = match () {
            _ if marks.iter().any(|mark| mark == "device") && !marks.iter().any(|mark| mark == "host") => {
                Some("only device code can call it".into())
            }
            _ if name.contains(|c: char| !c.is_alphanumeric() && c != '_') => Some("an operator".into()),
            _ if cursor.is_deleted() => Some("it is deleted".into()),
            _ if is_inline && !self.request.quirks.is_c => {
                Some("it is inline or static, so no library has it".into())
            }
            _ if is_kernel && symbol != name && self.request.target.is_windows() => {
                Some("on Windows its name in a module is not its symbol, so declare it `extern \"C\"`".into())
            }
            _ => limits.of_function(cursor.of_type(), is_kernel),
        };
        (Kind::Function { symbol, is_inline, is_kernel, is_deprecated: cursor.is_deprecated() }, problem)
    }

    fn variable(&self, cursor: Cursor) -> (Kind, Option<String>) {
        let is_constant =
            cursor.of_type().canonical().is_const() || cursor.of_type().canonical().element().is_const();
        let problem = match constants::of_variable(cursor, self.request).filter(|_| is_constant) {
            _ if !marks(cursor).is_empty() => "it is in device memory".into(),
            Some(definition) => {
                return (Kind::Constant(definition), None);
            }
            None if cursor.is_thread_local() => "it is thread-local".into(),
            None if !cursor.is_external() => {
                "it has no symbol, and is not a constant number or string".into()
            }
            None => {
                return (
                    Kind::Variable { symbol: cursor.symbol() },
                    Limits(self.request).of_value(cursor.of_type()),
                );
            }
        };
        (Kind::Other, Some(problem))
    }

    /// Rust has no overloads, and these bindings no namespaces. Among overloads, the one with C's linkage keeps the name.
    fn refuse_shared_names(&mut self) {
        let mut meanings: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let is_usable = |declaration: &&mut Declaration| {
            declaration.problem.is_none()
                && declaration.origin != Origin::Vendor
                && !matches!(declaration.kind, Kind::Macro)
        };
        let meaning = |declaration: &Declaration| match &declaration.kind {
            Kind::Function { symbol, .. } => symbol.clone(),
            _ => declaration.namespace.clone(),
        };
        let key = |declaration: &Declaration| {
            format!("{} {}", matches!(declaration.kind, Kind::Type { .. }), declaration.name)
        };
        for declaration in self.declarations.iter_mut().filter(is_usable) {
            meanings.entry(key(declaration)).or_insert_with(Vec::new).push(meaning(declaration));
        }
        for declaration in self.declarations.iter_mut().filter(is_usable) {
            let own = meaning(declaration);
            if own != declaration.name && meanings[&key(declaration)].iter().any(|other| *other != own) {
                declaration.problem = Some("another declaration has the same name".into());
            }
        }
    }
}

/// The words that `__global__` and its kind have been redefined to leave on a declaration.
fn marks(cursor: Cursor) -> Vec<String> {
    let mut marks = vec![];
    for child in cursor.children() {
        if child.kind() == CXCursor_AnnotateAttr
            && let Some(word) = child.name().strip_prefix("cuda_hip_")
        {
            marks.push(word.into());
        }
    }
    marks
}
