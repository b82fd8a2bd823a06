//! Writes the model as Rust, in the macros of `cuda-hip-support`. It knows no vendor: quirks come in as data.

mod docs;
mod enums;
mod functions;
mod per_thread;
mod records;
mod statuses;

use super::model::{Definition, Item, Model, Omission, Signature, Type, Value};
use super::names::{Kind, Names};
use super::request::Request;
use super::saved::Contents;
use crate::error::{Result, bail};
use docs::docs;
use std::collections::{BTreeMap, BTreeSet};

/// The Rust module being written.
struct Module<'a> {
    request: &'a Request<'a>,
    items: BTreeMap<&'a str, &'a Item>,
    /// The enums that are statuses.
    statuses: BTreeSet<&'a str>,
    rust: String,
    names: Names,
    wrappers: String,
    helpers: BTreeSet<String>,
    omissions: Vec<Omission>,
}

pub fn emit(request: &Request, mut model: Model) -> Result<(Contents, Vec<Omission>)> {
    let (items, omissions) = (
        model.items.iter().map(|item| (item.name.as_str(), item)).collect(),
        std::mem::take(&mut model.omissions),
    );
    let (statuses, rust, names, wrappers, helpers) = Default::default();
    let mut module = Module { request, items, statuses, rust, names, wrappers, helpers, omissions };
    module.statuses = statuses::check(&module)?;

    // Functions avoid the constants' names for their parameters, and a synonym takes its target's kind.
    let turn = |item: &Item| match item.definition {
        Definition::Function(_) => 1,
        Definition::Synonym(_) => 2,
        _ => 0,
    };
    for now in 0..=2 {
        model.items.iter().filter(|item| turn(item) == now).for_each(|item| module.item(item));
    }
    request.quirks.reexported.iter().for_each(|name| module.import(name));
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
    enums::emit_other_names(&mut module, &model);
    if let Some(mode) = &request.quirks.per_thread {
        per_thread::emit(&mut module, mode, &model);
    }
    for (_, source) in model.helpers.iter().filter(|(name, _)| module.helpers.contains(name)) {
        module.rust.extend([source, "\n"]);
    }
    module.list_omissions();
    module.link_names();
    let Module { rust, names, wrappers, omissions, .. } = module;
    Ok((Contents { rust, names, wrappers, ..Contents::default() }, omissions))
}

/// The inside of a signature's brackets: on one line, or if that would be long, a parameter on each.
fn parameter_list(
    parameters: &[(String, Type)],
    is_variadic: bool,
    scope: &str,
    indentation: &str,
) -> String {
    let mut parts = vec![];
    for (name, of_type) in parameters {
        parts.push(format!("{name}: {}", spell(of_type, scope)));
    }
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
        Type::Nothing(text) => text.to_string(),
        Type::Void => "::core::ffi::c_void".into(),
        Type::Primitive(path) | Type::Unknown(path) => path.clone(),
        Type::Named(name) => format!("{scope}{name}"),
        Type::Pointer { is_const, to } => {
            format!("*{} {}", if *is_const { "const" } else { "mut" }, spell(to, scope))
        }
        Type::Array { of, length } => format!("[{}; {length}]", spell(of, scope)),
        Type::Helper { name, of } => format!("{scope}{name}<{}>", spell(of, scope)),
        Type::Callback(signature) => {
            let Signature { abi, parameters, is_variadic, result } = &**signature;
            let parameters = parameter_list(parameters, *is_variadic, scope, "");
            let result = if *result == Type::Nothing("()") {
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

    fn define(&mut self, name: &str, kind: Kind, text: &str) {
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
    fn rename(&mut self, path: &str, name: &str, kind: Kind) {
        let kind = if kind == Kind::Symbol { Kind::Function } else { kind };
        self.define(name, kind, &format!("#[doc(inline)] pub use {path} as {name};"));
    }

    /// The path and kind of the item that has this name here or upstream.
    fn find(&self, name: &str) -> Option<(String, Kind)> {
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
        let item = self.items.get(name)?;
        let definition =
            if let Definition::Upstream(Some(known)) = &item.definition { known } else { &item.definition };
        match definition {
            Definition::Alias(Type::Named(target)) | Definition::Synonym(target)
                if self.items.contains_key(target.as_str()) =>
            {
                self.resolve(target)
            }
            _ => Some((&item.name, definition)),
        }
    }

    fn resolve_type(&self, of_type: &Type) -> Option<(&'a str, &'a Definition)> {
        if let Type::Named(name) = of_type { self.resolve(name) } else { None }
    }

    /// Whether a name is an enum's, here or upstream.
    fn is_enum(&self, name: &str) -> bool {
        self.resolve(name).is_some_and(|(name, definition)| {
            matches!(definition, Definition::Enum(_)) || self.request.upstream_kind(name) == Some(Kind::Enum)
        })
    }

    fn item(&mut self, item: &'a Item) {
        let (name, docs) = (item.name.as_str(), docs(&item.docs, ""));
        match &item.definition {
            Definition::Enum(enumeration) => enums::emit(self, item, enumeration),
            Definition::Record(record) => records::emit(self, item, record),
            Definition::Opaque => self.define(
                name,
                Kind::Type,
                &format!("{docs}#[repr(C)] #[derive(Debug)]\npub struct {name} {{ _unused: [u8; 0] }}"),
            ),
            // A `type` alias could not be called to build a value, as in `CUresult(7)`.
            Definition::Alias(Type::Named(target)) if self.is_enum(target) => {
                let target = self.resolve(target).map_or(target.as_str(), |(target, _)| target);
                self.rename(&format!("self::{target}"), name, Kind::Enum)
            }
            Definition::Alias(target) => {
                self.define(name, Kind::Type, &format!("{docs}pub type {name} = {};", spell(target, "")))
            }
            Definition::Function(function) => functions::emit(self, item, function),
            Definition::Variable { of_type, is_const, symbol } => {
                functions::emit_variable(self, item, of_type, *is_const, symbol)
            }
            Definition::Constant { of_type, value } => self.constant(item, of_type, value),
            Definition::Synonym(target) => match self.find(target) {
                Some((path, kind)) => {
                    self.rust += &docs;
                    self.rename(&path, name, kind)
                }
                None => self.omit(name, &format!("it stands for `{target}`, which is left out")),
            },
            Definition::Upstream(known) => {
                self.import(name);
                match known.as_deref() {
                    Some(Definition::Enum(enumeration)) if !self.request.quirks.renames_enumerators => {
                        enumeration.members.iter().for_each(|member| self.import(&member.name))
                    }
                    // The upstream type is taken for its name alone, so the header must agree on its layout.
                    Some(Definition::Record(record))
                        if self.names.kind(name).is_some() && !self.request.quirks.is_c =>
                    {
                        self.line(&records::assertions(name, record, Some(record.alignment), false))
                    }
                    _ => {}
                }
            }
        }
    }

    fn constant(&mut self, item: &Item, of_type: &Type, value: &Value) {
        let mut spelled = spell(of_type, "");
        let underlying = match self.resolve_type(of_type) {
            Some((_, Definition::Alias(target))) => target,
            _ => of_type,
        };
        let value = match (value, underlying) {
            (Value::Text(bytes), _) => {
                spelled = "&::core::ffi::CStr".into();
                format!("c\"{}\"", bytes.escape_ascii())
            }
            (Value::Float(number), _) if number.is_finite() && spell(underlying, "") == "f32" => {
                format!("{:?}", *number as f32)
            }
            (Value::Float(number), _) if number.is_finite() => format!("{number:?}"),
            (Value::Float(number), _) => format!("f64::from_bits({}) as _", number.to_bits()),
            (Value::Integer(number), Type::Primitive(name)) if name == "bool" => (*number != 0).to_string(),
            (Value::Integer(number), Type::Primitive(name)) if !name.contains("::") => number.to_string(),
            (Value::Integer(number), Type::Named(name)) if self.is_enum(name) => {
                format!("{spelled}({number}i128 as _)")
            }
            (Value::Integer(0), Type::Callback(_)) => "::core::option::Option::None".into(),
            (Value::Integer(_), Type::Callback(_)) => {
                return self.omit(&item.name, "Rust has no constant of a function pointer that is a number");
            }
            (Value::Integer(number), _) => format!("{number}i128 as _"),
        };
        self.define(
            &item.name,
            Kind::Constant,
            &format!("{}pub const {}: {spelled} = {value};", docs(&item.docs, ""), item.name),
        );
    }

    fn list_omissions(&mut self) {
        let mut by_reason = BTreeMap::new();
        for Omission { name, reason, .. } in &self.omissions {
            by_reason.entry(reason.replace('\n', " ")).or_insert_with(Vec::new).push(format!("`{name}`"));
        }
        let list: String = by_reason
            .iter()
            .map(|(reason, names)| format!("\n- {}: {reason}", names.join(",\n  ")))
            .collect();
        let text = format!(
            "What the header has and these bindings lack, with the reasons.\n{}",
            if list.is_empty() { "\nNothing." } else { &list }
        );
        self.line(&format!("{}#[allow(rustdoc::all)] pub mod left_out {{}}", docs(&text, "")));
    }
}
