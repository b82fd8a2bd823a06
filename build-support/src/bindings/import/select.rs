//! Joins the survey to bindgen's output. Each declaration of the bound files ends as an item or as an omission.

use super::padding;
use super::survey::{Declaration, Kind, Survey};
use super::syntax::Output;
use crate::bindings::model::{Definition, Item, Linkage, Model, Omission, Type};
use crate::bindings::quirks::WRAPPER_MARK;
use crate::bindings::request::{Origin, Request};
use crate::files;
use std::collections::{BTreeMap, BTreeSet};

pub struct Macros<'a> {
    pub expansions: &'a BTreeMap<String, String>,
    pub constants: BTreeMap<String, Definition>,
}

struct Selection<'a> {
    request: &'a Request<'a>,
    /// Everything that bindgen wrote, by name.
    types: BTreeMap<String, Item>,
    /// The types that are not the system's, each with the reason if Rust cannot have it.
    surveyed: BTreeMap<String, Option<String>>,
    alignments: BTreeMap<String, usize>,
    /// The enum of each enumerator that is not scoped.
    enums: BTreeMap<String, String>,
    /// What `problem` has found. A type under examination has none, which ends a cycle.
    verdicts: BTreeMap<String, Option<String>>,
    kept: BTreeMap<String, Item>,
}

pub fn select(
    request: &Request,
    survey: Survey,
    mut output: Output,
    mut macros: Macros,
    wrappers: &str,
) -> Model {
    let mut selection = Selection::new(request, &survey, std::mem::take(&mut output.types));
    let (wrappers, mut descriptions) = (wrappers_by_name(wrappers), BTreeMap::new());
    // Any one of a function's declarations may have the comment.
    for Declaration { name, docs, kind, .. } in &survey.declarations {
        if !docs.is_empty() && !matches!(kind, Kind::Macro) {
            descriptions.entry(name).or_insert(docs);
        }
    }
    let (mut omissions, mut synonyms) = (BTreeMap::new(), vec![]);
    let mut omit = |declaration: &Declaration, reason: String, is_asked_for: bool| {
        let warns = declaration.origin == Origin::Users && !is_asked_for;
        omissions.entry(declaration.name.clone()).or_insert(Omission {
            name: declaration.name.clone(),
            reason,
            warns,
        });
    };
    for declaration in survey.declarations.iter().filter(|declaration| declaration.origin != Origin::Vendor) {
        let name = &declaration.name;
        if let Some(reason) = request.skip_reason(name) {
            omit(declaration, reason.into(), true);
            continue;
        }
        let expansion = macros.expansions.get(name).filter(|expansion| *expansion != name);
        let item = |docs: &str, definition| Item { name: rust_name(name), docs: docs.into(), definition };
        let outcome = match (&declaration.kind, &declaration.problem) {
            // An include guard or a switch has nothing to bind; nor has a macro that was undefined again.
            (Kind::Macro, _) if expansion.is_none_or(String::is_empty) => continue,
            // C code that uses this name gets the macro.
            (Kind::Function { .. }, _) if expansion.is_some() => continue,
            (Kind::Macro | Kind::Function { .. }, _)
                if name.starts_with('_') && declaration.origin != Origin::Users =>
            {
                Err("reserved for the implementation".into())
            }
            (Kind::Macro | Kind::Function { .. }, _)
                if request.upstream_kind(name).is_some() && declaration.origin != Origin::Users =>
            {
                // The function comes from upstream, but the types in its signature must be visible here too.
                let known = output.symbols.remove(name).map(|function| Box::new(function.definition));
                selection.keep(item("", Definition::Upstream(known)))
            }
            (Kind::Type { .. }, _) => selection.keep_named(&rust_name(name)),
            (_, Some(problem)) => Err(problem.clone()),
            (Kind::Enumerator, _) => selection.keep_named(&rust_name(name)),
            (Kind::Macro, _) => {
                synonyms.push(declaration);
                continue;
            }
            (Kind::Constant(definition), _) => selection.keep(item(&declaration.docs, definition.clone())),
            (Kind::Function { symbol, .. } | Kind::Variable { symbol }, _) => {
                let is_wrapped = matches!(declaration.kind, Kind::Function { is_inline: true, .. });
                match output.symbols.get(&if is_wrapped {
                    format!("{name}{WRAPPER_MARK}")
                } else {
                    symbol.clone()
                }) {
                    Some(found) => selection.keep(item(
                        descriptions.get(name).copied().unwrap_or(&found.docs),
                        with_attributes(
                            found.definition.clone(),
                            &declaration.kind,
                            wrappers.get(name.as_str()),
                        ),
                    )),
                    None => Err("bindgen cannot translate it".into()),
                }
            }
            (Kind::Other, None) => continue,
        };
        if let Err(reason) = outcome {
            omit(declaration, reason, false);
        }
    }
    // Last, so that what they stand for is there.
    for declaration in synonyms {
        let (name, expansion) = (rust_name(&declaration.name), &macros.expansions[&declaration.name]);
        let mut words =
            expansion.split(['(', ')', ' ']).filter(|word| !["", "struct", "union", "enum"].contains(word));
        let target = words
            .next()
            .filter(|_| words.next().is_none())
            .map(rust_name)
            .filter(|word| selection.can_name(word));
        let definition = target.map(Definition::Synonym).or(macros.constants.remove(&declaration.name));
        let outcome =
            definition.ok_or("a macro that is neither a constant nor a name that the bindings have".into());
        if let Err(reason) = outcome
            .and_then(|definition| selection.keep(Item { name, docs: declaration.docs.clone(), definition }))
        {
            omit(declaration, reason, false);
        }
    }

    // An overload, or a typedef of the same name, may have come through.
    let is_there = |name: &String| {
        selection.kept.get(name).is_some_and(|item| !matches!(item.definition, Definition::Opaque))
    };
    let mut model = Model { helpers: output.helpers, ..Model::default() };
    for (name, omission) in omissions {
        if !is_there(&rust_name(&name)) {
            model.omissions.push(omission);
        }
    }
    if !request.has_users_header() && !request.quirks.is_c {
        for (file, count) in survey.unbound.iter() {
            model.omissions.push(Omission {
                name: format!("{} ({count} functions)", files::name(file)),
                reason: "a header that is not named, and whose name does not start with the library's".into(),
                warns: false,
            });
        }
    }
    for (_, item) in selection.kept {
        model.items.push(item);
    }
    model
}

/// bindgen writes each C wrapper on a line of its own.
fn wrappers_by_name(source: &str) -> BTreeMap<&str, &str> {
    let mut wrappers = BTreeMap::new();
    for line in source.lines() {
        if let Some((start, _)) = line.split_once(WRAPPER_MARK) {
            wrappers.insert(start.rsplit([' ', '*']).next().unwrap_or(start), line);
        }
    }
    wrappers
}

/// The name that bindgen gives a word that Rust reserves or uses for a type.
fn rust_name(name: &str) -> String {
    const RESERVED: &str = "abstract alignof as async await become box crate dyn final fn gen impl in let loop macro match mod move mut offsetof \
        override priv proc pub pure ref self Self super trait try type typeof unsafe unsized use virtual where yield \
        str bool f32 f64 usize isize u128 i128 u64 i64 u32 i32 u16 i16 u8 i8 _";
    if name.len() < 9 && RESERVED.split_whitespace().any(|word| word == name) {
        format!("{name}_")
    } else {
        name.into()
    }
}

fn with_attributes(mut definition: Definition, surveyed: &Kind, wrapper: Option<&&str>) -> Definition {
    if let (Definition::Function(function), Kind::Function { symbol, is_inline, is_kernel, is_deprecated }) =
        (&mut definition, surveyed)
    {
        function.is_deprecated = *is_deprecated;
        if *is_kernel {
            function.linkage = Linkage::Kernel { symbol: symbol.clone() };
        } else if *is_inline {
            function.linkage = Linkage::Inline { wrapper: wrapper.copied().unwrap_or_default().into() };
        }
    }
    definition
}

impl<'a> Selection<'a> {
    fn new(request: &'a Request, survey: &Survey, types: Vec<Item>) -> Self {
        let (mut surveyed, mut alignments, mut enums) =
            (BTreeMap::<_, Option<String>>::default(), BTreeMap::new(), BTreeMap::new());
        for Declaration { name, kind, problem, .. } in &survey.declarations {
            if let Kind::Type { alignment, .. } = kind {
                let skipped = request.skip_reason(name).map(String::from);
                let known = surveyed.entry(rust_name(name)).or_insert(None);
                *known = known.take().or(skipped).or(problem.clone());
                alignments.extend(alignment.map(|bytes| (name.clone(), bytes)));
            }
        }
        for item in &types {
            if let Definition::Enum(enumeration) = &item.definition
                && !enumeration.is_scoped
            {
                enums.extend(
                    enumeration.members.iter().map(|member| (member.name.clone(), item.name.clone())),
                );
            }
        }
        let types = types.into_iter().map(|item| (item.name.clone(), item)).collect();
        Self { request, types, surveyed, alignments, enums, verdicts: BTreeMap::new(), kept: BTreeMap::new() }
    }

    /// A type with no name in C goes with the one that it is in.
    fn is_upstream(&self, name: &str) -> bool {
        self.request.upstream_kind(name.split("__bindgen_ty_").next().unwrap_or(name)).is_some()
    }

    fn is_systems(&self, name: &str) -> bool {
        let outermost = name.split("__bindgen_ty_").next().unwrap_or(name);
        let mut outers = outermost.match_indices('_').map(|(at, _)| &outermost[..at]).chain([outermost]);
        let is_record = |outer: &str| {
            outer == outermost
                || matches!(self.types.get(outer), Some(Item { definition: Definition::Record(_), .. }))
        };
        !name.starts_with("_bindgen_ty_")
            && !self.is_upstream(name)
            && !outers.any(|outer| self.surveyed.contains_key(outer) && is_record(outer))
    }

    /// Whether a macro that is only this word can be another name of it.
    fn can_name(&mut self, word: &str) -> bool {
        let is_value = |item: &Item| !matches!(item.definition, Definition::Synonym(_));
        self.kept.get(word).is_some_and(is_value)
            || self.request.upstream_kind(word).is_some()
            || ((self.enums.contains_key(word) || self.surveyed.contains_key(word))
                && self.keep_named(word).is_ok())
    }

    /// Keeps a type, or the enum of an enumerator.
    fn keep_named(&mut self, name: &str) -> Result<(), String> {
        let name = self
            .enums
            .get(name)
            .filter(|_| !self.types.contains_key(name))
            .map_or(name, String::as_str)
            .to_owned();
        let problem = self.problem(&name);
        self.add_named(&name, problem.is_some());
        problem.map_or(Ok(()), Err)
    }

    fn keep(&mut self, mut item: Item) -> Result<(), String> {
        if !matches!(item.definition, Definition::Upstream(_))
            && let Some(problem) = self.problem_in(&mut item.definition)
        {
            return Err(problem);
        }
        self.add(item);
        Ok(())
    }

    /// Takes the system's types out: a typedef gives way to what it stands for, and a struct behind a pointer to `void`.
    fn without_system_types(&self, part: &mut Type, is_behind_pointer: bool) {
        while let Type::Named(name) = part
            && self.is_systems(name)
        {
            *part = match self.types.get(name).map(|item| &item.definition) {
                Some(Definition::Alias(target)) => target.clone(),
                _ if is_behind_pointer => Type::Void,
                _ => Type::Unknown(name.clone()),
            };
        }
    }

    fn problem_in(&mut self, definition: &mut Definition) -> Option<String> {
        let (mut problem, is_alias) = (None, matches!(definition, Definition::Alias(_)));
        for of_type in definition.types() {
            of_type.walk(false, &mut |part, is_behind_pointer| {
                self.without_system_types(part, is_behind_pointer);
                let found = match part {
                    Type::Unknown(text) => Some(format!("Rust has no `{text}`")),
                    Type::Named(name) if is_behind_pointer && self.can_be_opaque(name) => None,
                    Type::Named(name) => self.problem(name).map(|cause| {
                        if is_alias { cause } else { format!("it needs `{name}`, which is left out") }
                    }),
                    _ => None,
                };
                problem = problem.take().or(found);
            });
        }
        problem
    }

    fn can_be_opaque(&self, name: &str) -> bool {
        match self.types.get(name).map(|item| &item.definition) {
            Some(Definition::Alias(Type::Named(target))) => self.can_be_opaque(target),
            definition => matches!(definition, Some(Definition::Record(_) | Definition::Opaque)),
        }
    }

    /// Why a type cannot be used by value.
    fn problem(&mut self, name: &str) -> Option<String> {
        if let Some(verdict) = self.verdicts.get(name) {
            return verdict.clone();
        }
        self.verdicts.insert(name.into(), None);
        let verdict = match (self.surveyed.get(name).cloned().flatten(), self.types.get(name).cloned()) {
            _ if self.is_upstream(name) => None,
            (Some(problem), _) => Some(problem),
            (None, Some(mut item)) => {
                let problem = self.problem_in(&mut item.definition);
                self.types.insert(name.into(), item);
                problem
            }
            (None, None) => Some("bindgen cannot translate it".into()),
        };
        self.verdicts.insert(name.into(), verdict.clone());
        verdict
    }

    fn add_named(&mut self, name: &str, has_problem: bool) {
        if self.kept.get(name).is_some() || (has_problem && !self.can_be_opaque(name)) {
            return;
        }
        let known = self.types.get(name).cloned();
        let definition = match known.as_ref().map(|item| item.definition.clone()) {
            // What AMD's vectors are in C++ is of no use here.
            definition if self.is_upstream(name) => Definition::Upstream(
                definition.filter(|_| self.surveyed.get(name).is_none_or(Option::is_none)).map(Box::new),
            ),
            Some(Definition::Record(_)) if has_problem => Definition::Opaque,
            Some(definition) => definition,
            None => return,
        };
        self.add(Item {
            name: name.into(),
            docs: known.map(|item| item.docs).unwrap_or_default(),
            definition,
        });
    }

    /// Adds an item and every type that it uses.
    fn add(&mut self, mut item: Item) {
        if let Definition::Record(record) = &mut item.definition
            && !self.request.quirks.is_c
        {
            padding::drop_idle(&mut record.fields, &self.alignments);
        }
        let mut used = BTreeSet::new();
        for of_type in item.definition.types() {
            of_type.walk(false, &mut |part, _| {
                if let Type::Named(name) = part {
                    used.insert(name.clone());
                }
            });
        }
        self.kept.insert(item.name.clone(), item);
        for name in used.iter() {
            if !self.is_systems(name) {
                let has_problem = self.problem(name).is_some();
                self.add_named(name, has_problem);
            }
        }
    }
}
