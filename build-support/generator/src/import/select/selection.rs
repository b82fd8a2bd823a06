//! The model as it grows, with the types that its items need.

use crate::import::clang::Cursor;
use crate::import::comments::Comments;
use crate::import::lower::{self, Lowered, Lowering, Naming};
use crate::import::macros::Macro;
use crate::import::owners::Owners;
use crate::import::paths::CppPath;
use crate::import::probes::Probe;
use crate::import::survey::{Declaration, Subject, Survey};
use crate::input::{Context, Owner};
use crate::model::{Definition, Item, Model, Omission};
use std::collections::{BTreeMap, HashMap};

/// What an item was made from.
pub enum Declared<'a> {
    At(Cursor<'a>),
    /// A macro, or an expression of the build script's.
    Macro {
        name: String,
        /// Whether it expands to numbers and operators alone.
        is_literal: bool,
    },
}

pub struct Selection<'a> {
    pub(super) context: &'a Context,
    owners: &'a Owners<'a>,
    pub(super) survey: &'a Survey<'a>,
    pub(super) macros: &'a BTreeMap<String, Macro>,
    pub(super) lowering: Lowering<'a>,
    /// The names of the global macros, functions, kernels and variables, by label. They are claimed before any type's, because
    /// in C++ they hide a type of the same name.
    pub(super) reserved: HashMap<String, String>,
    /// The name in Rust of what has come through, by its qualified name in C++.
    pub(super) kept: HashMap<String, String>,
    /// By qualified name.
    omissions: BTreeMap<String, Omission>,
    pub(super) model: Model,
    /// By the item's name.
    pub(super) declared: HashMap<String, Declared<'a>>,
}

/// The declaration's own path, and those of the members that stand beside it.
pub fn paths(declaration: &Declaration) -> Vec<CppPath> {
    let Declaration { cursor, path, .. } = declaration;
    let is_open_enum = cursor.is_enum() && !cursor.is_scoped() && !cursor.parent().is_record();
    let members = if is_open_enum { lower::members_of(*cursor) } else { vec![] };
    members.into_iter().map(lower::path_of_member).chain([path.clone()]).collect()
}

impl<'a> Selection<'a> {
    pub fn new(
        context: &'a Context,
        owners: &'a Owners<'a>,
        survey: &'a Survey<'a>,
        macros: &'a BTreeMap<String, Macro>,
        comments: Box<dyn Comments>,
    ) -> Self {
        let candidates: Vec<_> = survey
            .bound()
            .filter(|declaration| !matches!(declaration.subject, Subject::Refused(_)))
            .collect();
        let expanding: Vec<_> = macros
            .iter()
            .filter(|(_, found)| found.expansion.is_some())
            .map(|(name, _)| CppPath::global(name))
            .collect();
        let all: Vec<_> = candidates.iter().copied().flat_map(paths).chain(expanding.clone()).collect();
        let mut naming = Naming::new(context, &all);
        let global_values = candidates.iter().filter(|Declaration { cursor, path, subject, .. }| {
            let is_bound = match subject {
                Subject::Function | Subject::Variable | Subject::DeclaredKernel => cursor.is_external(),
                Subject::DefinedKernel | Subject::DeviceVariable => true,
                _ => false,
            };
            is_bound && path.namespaces.is_empty()
        });
        let mut reserved = HashMap::new();
        for path in expanding.iter().chain(global_values.map(|declaration| &declaration.path)) {
            reserved.entry(path.label.clone()).or_insert_with(|| naming.claim(path));
        }
        let lowering = Lowering::new(context, owners, survey, naming, comments);
        let (kept, omissions, model, declared) = Default::default();
        Self { context, owners, survey, macros, lowering, reserved, kept, omissions, model, declared }
    }

    pub fn add_all(&mut self, probes: &HashMap<String, Probe<'a>>) {
        let mut values = vec![];
        for declaration @ Declaration { cursor, path, owner, subject } in self.survey.bound() {
            match (lower::skip_reason(self.context, path), subject) {
                (Some(reason), _) => self.omit(path, reason.into(), false),
                (None, Subject::Refused(reason)) => self.refuse(path, *owner, reason.to_string()),
                (None, Subject::Type) => {
                    self.add_type(*cursor).unwrap_or_else(|reason| self.refuse(path, *owner, reason))
                }
                (None, _) => values.push(declaration),
            }
        }
        self.add_values(&values);
        self.add_macros(probes);
    }

    pub fn into_model(mut self) -> (Model, HashMap<String, Declared<'a>>) {
        self.name_modules();
        // An overload, or a typedef of the same name, may have come through.
        self.omissions.retain(|qualified, _| !self.kept.contains_key(qualified));
        (Model { omissions: self.omissions.into_values().collect(), ..self.model }, self.declared)
    }

    pub(super) fn omit(&mut self, path: &CppPath, reason: String, warns: bool) {
        let name = path.listed();
        self.omissions.entry(path.qualified.clone()).or_insert(Omission { name, reason, warns });
    }

    /// Leaves out what the build script did not ask to skip.
    pub(super) fn refuse(&mut self, path: &CppPath, owner: Owner, reason: String) {
        self.omit(path, reason, owner == Owner::User);
    }

    pub(super) fn add_type(&mut self, declaration: Cursor<'a>) -> Lowered<()> {
        // Rust's own integer stands wherever such a typedef is used.
        if declaration.is_typedef() && lower::sized_integer(declaration).is_some() {
            return Ok(());
        }
        let name = self.lowering.name_of(declaration);
        self.add_types_named(vec![name]);
        self.lowering.problem_of(declaration).map_or(Ok(()), Err)
    }

    /// Adds an item that is no type, and every type that it uses.
    pub(super) fn add(&mut self, path: &CppPath, item: Item) {
        let used = item.definition.names().into_iter().map(String::from).collect();
        self.note(path, &item.name);
        self.model.items.insert(item.name.clone(), item);
        self.add_types_named(used);
    }

    fn add_types_named(&mut self, mut pending: Vec<String>) {
        while let Some(name) = pending.pop() {
            let declaration =
                self.lowering.naming.declaration(&name).filter(|_| !self.model.items.contains_key(&name));
            let Some((declaration, item)) =
                declaration.and_then(|found| Some((found, self.lowering.item_of_type(found)?)))
            else {
                continue;
            };
            pending.extend(item.definition.names().into_iter().map(String::from));
            if self.owners.of(declaration) != Owner::System {
                self.note_type(declaration, &item);
            }
            self.declared.insert(name.clone(), Declared::At(declaration));
            self.model.items.insert(name, item);
        }
    }

    fn note_type(&mut self, declaration: Cursor<'a>, item: &Item) {
        let path = self.lowering.naming.path_of(declaration);
        if !declaration.is_unnamed() {
            self.note(&path, &item.name);
        }
        if let Some(problem) = self.lowering.problem_of(declaration) {
            self.kept.remove(&path.qualified);
            // It is only pointed to, so nothing else tells why it has no fields.
            if !self.context.rules.lists_types && matches!(item.definition, Definition::Opaque { .. }) {
                self.omit(&path, problem, false);
            }
        }
        if let Definition::Enum(enumeration) = &item.definition
            && !enumeration.is_scoped
        {
            for (member, enumerator) in lower::members_of(declaration).into_iter().zip(&enumeration.members) {
                self.note(&lower::path_of_member(member), &enumerator.name);
            }
        }
    }

    /// Records that what C++ has at `path` has come through under `name`.
    fn note(&mut self, path: &CppPath, name: &str) {
        self.kept.insert(path.qualified.clone(), name.into());
        if !path.namespaces.is_empty() {
            let mut place = path.in_rust();
            while self.model.namespaced.contains_key(&place) {
                place[path.namespaces.len()].push('_');
            }
            self.model.namespaced.insert(place, name.into());
        }
    }

    /// The outermost modules stand among the items, and take their names last.
    fn name_modules(&mut self) {
        let mut modules = HashMap::new();
        for (mut place, name) in std::mem::take(&mut self.model.namespaced) {
            let module = modules.entry(place[0].clone()).or_insert_with_key(|namespace| {
                // Imported with the rest, a module of one of these names would make the crate's ambiguous.
                let is_crate = ["alloc", "core", "std"].contains(&namespace.as_str());
                self.lowering.naming.invent(if is_crate {
                    format!("{namespace}_")
                } else {
                    namespace.clone()
                })
            });
            place[0] = module.clone();
            self.model.namespaced.insert(place, name);
        }
    }
}

/// Whether it is a vendor's name that starts with `_`, which serves the header itself.
pub fn is_reserved(name: &str, owner: Owner) -> bool {
    name.starts_with('_') && owner != Owner::User
}

pub const RESERVED: &str = "reserved for the implementation";

pub fn upstream(name: &str, known: Option<Definition>) -> Definition {
    Definition::Upstream { path: name.into(), known: known.map(Box::new) }
}
