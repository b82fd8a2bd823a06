//! Turns a header into Rust: bindgen parses it, and the other modules rewrite what bindgen wrote.

mod accessors;
mod constant;
mod docs;
mod enums;
mod functions;
mod macros;
mod parse;
mod records;
mod stand_ins;

use super::api::{Api, Bindings};
use super::{Kind, Names};
use crate::error::Result;
use crate::target::Target;
use parse::Parser;
use std::collections::BTreeMap;
use std::path::Path;
use syn::{Item, UseTree};

/// `scratch` receives the stand-in C library and other temporary files.
pub fn generate(api: &Api, wrapper: &Path, target: &Target, scratch: &Path) -> Result<Bindings> {
    let parser = Parser::new(api, wrapper, target, scratch)?;
    let header = parser.parse()?;
    let functions = functions::collect(&header);
    let mut asked = header.macros.clone();
    asked.extend(functions.keys().cloned());
    let expansions = parser.expand(&asked, None)?;

    let mut module =
        Module { api, rust: String::new(), names: Names::default(), aliases: aliases(&header.items) };
    enums::emit(&mut module, &header.items);
    records::emit(&mut module, &header.items);
    module.emit_aliases();
    functions::emit(&mut module, &functions, &header.items);
    for name in &header.macros {
        macros::emit(&mut module, name, &expansions[name]);
    }
    for name in &api.reexported {
        module.import(name);
    }
    if api.per_thread_define.is_some() {
        let per_thread = parser.expand(&asked, api.per_thread_define)?;
        functions::emit_per_thread(&mut module, &functions, &expansions, &per_thread);
    }
    let wrappers = functions::wrappers(&module, &header.wrappers);
    Ok(Bindings { rust: module.rust, names: module.names, wrappers })
}

/// The Rust module being written.
struct Module<'a> {
    api: &'a Api<'a>,
    rust: String,
    names: Names,
    /// Each typedef's documentation and right-hand side.
    aliases: BTreeMap<String, (String, String)>,
}

impl Module<'_> {
    fn line(&mut self, text: &str) {
        self.rust.push_str(text);
        self.rust.push('\n');
    }

    fn define(&mut self, name: &str, kind: Kind, text: &str) {
        self.names.0.insert(name.into(), kind);
        self.line(text);
    }

    /// Gives the item `target` a second name.
    fn rename(&mut self, target: &str, name: &str, kind: Kind) {
        let kind = if kind == Kind::Symbol { Kind::Function } else { kind };
        self.define(name, kind, &format!("#[doc(inline)] pub use {target} as {name};"));
    }

    /// The path and kind of the item that has this name here or upstream.
    fn find(&self, name: &str) -> Option<(String, Kind)> {
        let own = self.names.kind(name).map(|kind| (format!("self::{name}"), kind));
        own.or_else(|| {
            self.api
                .upstream
                .iter()
                .find_map(|up| Some((format!("{}::{name}", up.path), up.names.kind(name)?)))
        })
    }

    /// Makes an upstream item visible here. False if there is no such item.
    fn import(&mut self, name: &str) -> bool {
        let Some((path, kind)) = self.find(name) else { return false };
        if self.names.kind(name).is_none() {
            self.rename(&path, name, kind);
        }
        true
    }

    /// Whether a type, or the one that it is nested in, comes from upstream.
    fn is_upstream(&self, name: &str) -> bool {
        let outermost = name.split("__bindgen_ty_").next().unwrap_or(name);
        self.api.upstream.iter().any(|upstream| upstream.names.kind(outermost).is_some())
    }

    /// The type behind any number of typedefs.
    fn resolve<'s>(&'s self, name: &'s str) -> &'s str {
        self.aliases.get(name).map_or(name, |(_, target)| self.resolve(target))
    }

    fn emit_aliases(&mut self) {
        for (name, (docs, target)) in self.aliases.clone() {
            if self.import(&name) {
                continue;
            }
            let resolved = self.resolve(&name).to_owned();
            match self.find(&resolved) {
                // A `type` alias could not be called to build a value, as in `CUresult(7)`.
                Some((path, Kind::Enum)) => self.rename(&path, &name, Kind::Enum),
                found => {
                    let is_scalar = resolved.starts_with('*') || constant::is_integer_type(&resolved);
                    let kind =
                        found.map_or(if is_scalar { Kind::Scalar } else { Kind::Type }, |(_, kind)| kind);
                    self.define(&name, kind, &format!("{docs}pub type {name} = {target};"));
                }
            }
        }
    }
}

fn aliases(items: &[Item]) -> BTreeMap<String, (String, String)> {
    let mut aliases = BTreeMap::new();
    for item in items {
        match item {
            Item::Type(alias) => {
                aliases.insert(alias.ident.to_string(), (docs::of(&alias.attrs), source(&alias.ty)));
            }
            // `pub use self::cudaError_enum as CUresult;`
            Item::Use(import) => {
                if let UseTree::Path(path) = &import.tree
                    && let UseTree::Rename(alias) = &*path.tree
                {
                    aliases.insert(alias.rename.to_string(), (String::new(), alias.ident.to_string()));
                }
            }
            _ => {}
        }
    }
    aliases
}

fn source(syntax: &dyn quote::ToTokens) -> String {
    syntax.to_token_stream().to_string()
}
