//! Writes the model as Rust, in the macros of `cuda-hip-support`. It knows no vendor: quirks come in as data.

mod constants;
mod device;
mod docs;
mod enums;
mod failures;
mod functions;
mod methods;
mod namespaces;
mod per_thread;
mod records;
mod statuses;

use super::model::{Definition, Item, Model, Omission, Signature, Type};
use super::names::{NameKind, Names};
use super::parameters::Expectation;
use super::request::Request;
use super::saved::Contents;
use cuda_hip_toolkit::{Result, bail};
use docs::docs;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The Rust module being written.
struct Module<'a> {
    request: &'a Request<'a>,
    items: &'a BTreeMap<String, Item>,
    /// The item behind each typedef or macro that only renames another.
    resolved: HashMap<&'a str, &'a Item>,
    /// The enums that are statuses.
    statuses: BTreeSet<&'a str>,
    /// The records that have a constructor.
    constructed: BTreeSet<&'a str>,
    rust: String,
    names: Names,
    wrappers: String,
    kernels: Vec<Expectation>,
    omissions: Vec<Omission>,
}

pub fn emit(request: &Request, model: &Model) -> Result<(Contents, Vec<Omission>)> {
    let (omissions, items) = (model.omissions.clone(), &model.items);
    let (statuses, constructed, rust, names, wrappers, kernels) = Default::default();
    let mut module = Module {
        request,
        items,
        resolved: resolve_all(items),
        statuses,
        constructed,
        rust,
        names,
        wrappers,
        kernels,
        omissions,
    };
    module.statuses = statuses::check(&module)?;
    module.constructed = records::constructed(&module);

    // Functions avoid the constants' names for their parameters, and a synonym takes its target's kind.
    let turn = |item: &Item| match item.definition {
        Definition::Function(_) => 1,
        Definition::Synonym(_) => 2,
        _ => 0,
    };
    for now in 0..=2 {
        items.values().filter(|item| turn(item) == now).for_each(|item| module.item(item));
    }
    request.quirks.reexported.iter().for_each(|name| module.import(name));
    model.entries.iter().for_each(|entries| device::emit_entries(&mut module, entries));
    if module.names.0.is_empty() {
        let reasons: String = module
            .omissions
            .iter()
            .map(|omission| format!("\n  `{}`: {}", omission.name, omission.reason))
            .collect();
        bail!(
            "the header declares nothing that Rust can have. To bind a header that it includes, name that too.{reasons}"
        );
    }
    failures::emit(&mut module);
    enums::emit_other_names(&mut module, model);
    if let Some(mode) = &request.quirks.per_thread {
        per_thread::emit(&mut module, mode, model);
    }
    namespaces::emit(&mut module, model);
    module.list_omissions();
    module.link_names();
    let Module { rust, names, wrappers, kernels, omissions, .. } = module;
    Ok((Contents { rust, names, wrappers, kernels, ..Contents::default() }, omissions))
}

fn resolve_all(items: &BTreeMap<String, Item>) -> HashMap<&str, &Item> {
    let mut resolved = HashMap::new();
    for mut item in items.values() {
        let mut passed = vec![];
        while let Definition::Alias(Type::Named(target)) | Definition::Synonym(target) = item.definition.own()
            && let Some(next) = resolved.get(target.as_str()).copied().or(items.get(target))
        {
            passed.push(item.name.as_str());
            item = next;
        }
        resolved.extend(passed.into_iter().map(|name| (name, item)));
    }
    resolved
}

/// The inside of a signature's brackets: on one line, or if that would be long, a parameter on each.
fn parameter_list(
    parameters: &[(String, Type)],
    is_variadic: bool,
    scope: &str,
    indentation: &str,
) -> String {
    let mut parts: Vec<_> =
        parameters.iter().map(|(name, of_type)| format!("{name}: {}", spell(of_type, scope))).collect();
    if is_variadic {
        parts.push("...".into());
    }
    let separator = format!(",\n{indentation}    ");
    Some(parts.join(", "))
        .filter(|line| line.len() <= 60)
        .unwrap_or_else(|| format!("{}{}\n{indentation}", &separator[1..], parts.join(&separator)))
}

/// `scope` goes before each name that the module defines.
fn spell(of_type: &Type, scope: &str) -> String {
    match of_type {
        Type::Nothing => "()".into(),
        Type::Never => "!".into(),
        Type::Void => "::core::ffi::c_void".into(),
        Type::Primitive(primitive) => primitive.to_string(),
        Type::Named(name) => format!("{scope}{name}"),
        Type::Pointer { is_const, to } => {
            format!("*{} {}", if *is_const { "const" } else { "mut" }, spell(to, scope))
        }
        Type::Array { of, length } => format!("[{}; {length}]", spell(of, scope)),
        Type::Flexible(of) => format!("{scope}__IncompleteArrayField<{}>", spell(of, scope)),
        Type::Unaligned(of) => format!("{scope}__Unaligned<{}>", spell(of, scope)),
        Type::Bits(bytes) => format!("{scope}__BindgenBitfieldUnit<[u8; {bytes}]>"),
        Type::Callback(signature) => {
            let Signature { abi, parameters, is_variadic, result } = &**signature;
            let parameters = parameter_list(parameters, *is_variadic, scope, "");
            let result = if *result == Type::Nothing {
                String::new()
            } else {
                format!(" -> {}", spell(result, scope))
            };
            format!("::core::option::Option<unsafe extern {abi:?} fn({parameters}){result}>")
        }
    }
}

impl<'a> Module<'a> {
    fn line(&mut self, text: &str) {
        self.rust.extend([text, "\n"]);
    }

    fn define(&mut self, name: &str, kind: NameKind, text: &str) {
        self.names.0.insert(name.into(), kind);
        self.line(text);
    }

    fn omit(&mut self, name: &str, reason: &str) {
        self.omissions.push(Omission {
            name: name.into(),
            reason: reason.into(),
            warns: self.request.has_users_header(),
        });
    }

    /// Gives the item at `path` a second name.
    fn rename(&mut self, path: &str, name: &str, kind: NameKind) {
        let kind = if kind == NameKind::Symbol { NameKind::Function } else { kind };
        self.define(name, kind, &format!("#[doc(inline)] pub use {path} as {name};"));
    }

    /// The path and kind of the item that has this name here or upstream.
    fn find(&self, name: &str) -> Option<(String, NameKind)> {
        let own = self.names.kind(name).map(|kind| (format!("self::{name}"), kind));
        own.or_else(|| self.request.upstream(name).map(|(path, kind)| (format!("{path}::{name}"), kind)))
    }

    /// Makes an upstream item visible here.
    fn import(&mut self, name: &str) {
        if let Some((path, kind)) = self.find(name).filter(|_| self.names.kind(name).is_none()) {
            self.rename(&path, name, kind);
        }
    }

    /// The name and the definition behind any number of typedefs, upstream ones too where the header has them.
    fn resolve(&self, name: &str) -> Option<(&'a str, &'a Definition)> {
        let item = self.resolved.get(name).copied().or(self.items.get(name))?;
        Some((&item.name, item.definition.own()))
    }

    fn resolve_type(&self, of_type: &Type) -> Option<(&'a str, &'a Definition)> {
        if let Type::Named(name) = of_type { self.resolve(name) } else { None }
    }

    /// Whether a name is an enum's, here or upstream.
    fn is_enum(&self, name: &str) -> bool {
        self.resolve(name).is_some_and(|(name, definition)| {
            matches!(definition, Definition::Enum(_))
                || self.request.upstream_kind(name) == Some(NameKind::Enum)
        })
    }

    fn item(&mut self, item: &'a Item) {
        let (name, docs) = (item.name.as_str(), docs(&item.docs, ""));
        match &item.definition {
            Definition::Enum(enumeration) => enums::emit(self, item, enumeration),
            Definition::Record(record) => records::emit(self, item, record),
            Definition::Opaque { .. } => self.define(
                name,
                NameKind::Type,
                &format!("{docs}#[repr(C)] #[derive(Debug)]\npub struct {name} {{ _unused: [u8; 0] }}"),
            ),
            // A `type` alias could not be called to build a value, as in `CUresult(7)`.
            Definition::Alias(Type::Named(target)) if self.is_enum(target) => {
                let target = self.resolve(target).map_or(target.as_str(), |(target, _)| target);
                self.rename(&format!("self::{target}"), name, NameKind::Enum)
            }
            Definition::Alias(target) => {
                self.define(name, NameKind::Type, &format!("{docs}pub type {name} = {};", spell(target, "")))
            }
            Definition::Function(function) => functions::emit(self, item, function),
            Definition::Variable { of_type, is_const, symbol } => {
                functions::emit_variable(self, item, of_type, *is_const, symbol)
            }
            Definition::DeviceVariable { of_type, name, .. } => {
                device::emit_variable(self, item, of_type, name)
            }
            Definition::Constant { of_type, value } => constants::emit(self, item, of_type, value),
            Definition::Synonym(target) => match self.find(target) {
                Some((path, kind)) => {
                    self.rust += &docs;
                    self.rename(&path, name, kind)
                }
                None => self.omit(name, &format!("it stands for `{target}`, which is left out")),
            },
            Definition::Upstream { path, known } => self.upstream(name, path, known.as_deref()),
        }
    }

    fn upstream(&mut self, name: &str, path: &str, known: Option<&Definition>) {
        let found = self.request.upstream(path).map(|(module, kind)| (format!("{module}::{path}"), kind));
        if let Some((path, kind)) = found.as_ref().filter(|_| self.names.kind(name).is_none()) {
            self.rename(path, name, *kind);
        }
        match known {
            Some(Definition::Enum(enumeration))
                if !self.request.quirks.renames_enumerators && !enumeration.is_scoped =>
            {
                let free = enumeration.members.iter().filter(|member| !self.items.contains_key(&member.name));
                free.for_each(|member| self.import(&member.name))
            }
            // The upstream type is taken for its name alone, so the header must agree on its layout.
            Some(Definition::Record(record)) if found.is_some() => {
                self.line(&records::assertions(self, name, record, false))
            }
            _ => {}
        }
    }

    fn list_omissions(&mut self) {
        let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for Omission { name, reason, .. } in &self.omissions {
            by_reason.entry(reason.replace('\n', " ")).or_default().push(format!("`{name}`"));
        }
        let list: String = by_reason
            .iter()
            .map(|(reason, names)| format!("\n- {}: {reason}", names.join(",\n  ")))
            .collect();
        let text = format!(
            "What the {} and these bindings lack, with the reasons.\n{}",
            if self.request.reads_source() { "sources have" } else { "header has" },
            if list.is_empty() { "\nNothing." } else { &list }
        );
        self.line(&format!("{}#[allow(rustdoc::all)] pub mod left_out {{}}", docs::markdown(&text, "")));
    }
}
