//! Reads the declarations of a Rust file and of its modules, from their syntax.

use super::bodies::{Nested, nested_in};
use super::conditions::{WithoutTest, alternatives, cfg, differs_in_tests, is_only_in_tests};
use super::declarations::{Construct, Module};
use super::forms;
use super::syntax::{attributes_of, is_exported, is_private, pointer_to, string_in, text, uses};
use cuda_hip_toolkit::{Result, cargo, error, files};
use std::path::{Path, PathBuf};
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Attribute, ForeignItem, Item, UseTree};

pub struct Reader {
    pub is_generated: bool,
    /// The files that the check names itself, which are not read again as another's module.
    pub given: Vec<PathBuf>,
}

/// Where the files of a module's own modules are.
struct Folders {
    /// What a `#[path]` starts from.
    for_paths: PathBuf,
    for_names: Vec<PathBuf>,
}

impl Reader {
    pub fn read(&self, file: &Path) -> Result<Module> {
        let mut module = Module { is_reachable: true, ..Module::default() };
        self.read_file(&mut module, file, &[])?;
        if !self.is_generated {
            module.drop_what_is_unused();
        }
        Ok(module)
    }

    fn read_file(&self, module: &mut Module, file: &Path, outer_files: &[PathBuf]) -> Result<()> {
        cargo::watch(file)?;
        let mut syntax = syn::parse_file(&files::read(file)?).map_err(|cause| {
            let place = cause.span().start();
            error!("{}:{}:{} is not valid Rust: {cause}", file.display(), place.line, place.column + 1)
        })?;
        WithoutTest.visit_file_mut(&mut syntax);
        module.cfg += &cfg(&syntax.attrs);
        module.is_reachable &= !differs_in_tests(&module.cfg);
        // `ffi.rs` keeps its modules in `ffi`. A crate's root, a `mod.rs` and an included file keep them beside themselves.
        let folder = file.with_file_name("");
        let folders = Folders { for_names: vec![file.with_extension(""), folder.clone()], for_paths: folder };
        let outer_files = [outer_files, &Vec::from_iter(file.canonicalize())].concat();
        self.read_items(module, &syntax.items, &folders, &outer_files)
    }

    fn read_items(
        &self,
        module: &mut Module,
        items: &[Item],
        folders: &Folders,
        outer_files: &[PathBuf],
    ) -> Result<()> {
        let items = items.iter().filter(|item| !is_only_in_tests(attributes_of(item)));
        if !self.is_generated {
            module.copy_what_is_hidden(items.clone());
        }
        for item in items.clone() {
            for attributes in alternatives(attributes_of(item)) {
                match item {
                    Item::Mod(child) => self.read_module(module, child, &attributes, folders, outer_files)?,
                    _ => module.add(item, &attributes, self.is_generated),
                }
            }
        }
        module.add_members_of_impls(items.clone());
        for item in items.filter(|item| !matches!(item, Item::Mod(_) | Item::Macro(_) | Item::ForeignMod(_)))
        {
            module.add_nested_in(item, self.is_generated);
        }
        Ok(())
    }

    fn read_module(
        &self,
        parent: &mut Module,
        syntax: &syn::ItemMod,
        attributes: &[Attribute],
        folders: &Folders,
        outer_files: &[PathBuf],
    ) -> Result<()> {
        let (name, cfg) = (syntax.ident.to_string(), cfg(attributes));
        let is_reachable = parent.is_reachable && !is_private(&syntax.vis) && !differs_in_tests(&cfg);
        let (stem, path) =
            (name.trim_start_matches("r#").to_owned(), string_in(attributes, "path").flatten());
        let mut child = Module { name, cfg, is_reachable, ..Module::default() };
        let places = match &path {
            Some(path) => vec![folders.for_paths.join(path)],
            None => folders.for_names.iter().map(|folder| folder.join(&stem)).collect(),
        };
        if let Some((_, items)) = &syntax.content {
            let for_paths = places.iter().find(|place| place.is_dir()).unwrap_or(&places[0]).clone();
            self.read_items(&mut child, items, &Folders { for_paths, for_names: places }, outer_files)?;
        } else {
            let mut files = places.into_iter().flat_map(|place| match path {
                Some(_) => vec![place],
                None => vec![place.with_extension("rs"), place.join("mod.rs")],
            });
            match files.find_map(|file| Some((file.canonicalize().ok()?, file))) {
                Some((real, _)) if self.given.contains(&real) || outer_files.contains(&real) => return Ok(()),
                Some((_, file)) => self.read_file(&mut child, &file, outer_files)?,
                None => {
                    parent.declare(stem, attributes, Construct::Unchecked("its file was not found"), vec![]);
                    return Ok(());
                }
            }
        }
        parent.children.push(child);
        Ok(())
    }
}

/// Whether it is a struct's literal, or the block of statements by which generated bindings fill one.
fn is_built_in_place(value: &syn::Expr) -> bool {
    matches!(value, syn::Expr::Struct(_))
        || matches!(value, syn::Expr::Unsafe(inner) if inner.block.stmts.len() > 1)
}

const UNKNOWN_SYNTAX: Construct = Construct::Unchecked("its syntax is not known");

impl Module {
    /// `attributes` take the place of the item's own.
    fn add(&mut self, item: &Item, attributes: &[Attribute], is_generated: bool) {
        match item {
            Item::ForeignMod(block) => {
                block.items.iter().for_each(|item| self.add_foreign(item, attributes, &block.abi));
            }
            Item::Struct(_) | Item::Union(_) | Item::Enum(_) | Item::Type(_) => {
                self.add_type(item, attributes)
            }
            Item::Const(constant) if constant.ident != "_" => {
                let mentions = uses(|uses| uses.visit_type(&constant.ty)).types;
                let is_aggregate =
                    matches!(*constant.ty, syn::Type::Array(_)) || is_built_in_place(&constant.expr);
                self.declare(
                    &constant.ident,
                    attributes,
                    if is_aggregate { Construct::Aggregate } else { Construct::Constant },
                    mentions,
                );
            }
            Item::Fn(syn::ItemFn { sig, .. }) if is_generated => {
                let kind = Construct::Function {
                    is_exported: false,
                    signature: pointer_to(sig, &quote::quote!(extern "C")),
                    parameter_names: vec![],
                    symbol: None,
                    is_variadic: false,
                    is_constructor: sig.constness.is_some(),
                };
                self.declare(&sig.ident, attributes, kind, uses(|uses| uses.visit_signature(sig)).types);
            }
            Item::Fn(syn::ItemFn { sig, .. }) if is_exported(attributes) => {
                self.add_signature(attributes, sig, &sig.abi, "export_name");
            }
            Item::Static(variable) if is_exported(attributes) => {
                let is_mutable = matches!(variable.mutability, syn::StaticMutability::Mut(_));
                self.add_variable(&variable.ident, attributes, "export_name", &variable.ty, is_mutable);
            }
            Item::Impl(block) => self.add_exports_of_impl(block, attributes),
            Item::Use(import) if !is_private(&import.vis) => self.add_imports(&import.tree, "", attributes),
            Item::Macro(call)
                if call.ident.is_some() || (is_generated && forms::add(self, &call.mac).is_ok()) => {}
            Item::Macro(call) => self.add_macro(&call.mac, attributes),
            Item::Verbatim(_) => self.declare(text(item), attributes, UNKNOWN_SYNTAX, vec![]),
            _ => {}
        }
    }

    /// A declaration that can see local types gets a block of its own in the test, with copies of those.
    fn add_nested_in(&mut self, outer: &Item, is_generated: bool) {
        for Nested { item, attributes, scope } in nested_in(outer) {
            let mut block = Module { is_block: true, cfg: cfg(&attributes), ..Module::default() };
            block.copy_what_is_hidden(scope.iter());
            for local in
                scope.iter().filter(|local| matches!(local, Item::Struct(_) | Item::Union(_) | Item::Enum(_)))
            {
                block.add_type(local, attributes_of(local));
            }
            block.declarations.iter_mut().for_each(|local| local.is_incidental = true);
            for own in alternatives(attributes_of(&item)) {
                block.add(&item, &own, is_generated);
            }
            if !matches!(item, Item::Macro(_) | Item::ForeignMod(_)) {
                block.add_nested_in(&item, is_generated);
            }
            if scope.is_empty() && block.children.is_empty() {
                block.declarations.iter_mut().for_each(|declaration| declaration.cfg += &block.cfg);
                self.declarations.extend(block.declarations);
            } else {
                for mut inner in std::mem::take(&mut block.children) {
                    inner.cfg += &block.cfg;
                    self.children.push(inner);
                }
                self.children.push(block);
            }
        }
    }

    pub fn add_macro(&mut self, call: &syn::Macro, attributes: &[Attribute]) {
        let name = text(&call.path).replace(' ', "") + "!";
        self.declare(name, attributes, Construct::Unchecked("what a macro declares cannot be seen"), vec![]);
    }

    fn add_foreign(&mut self, item: &ForeignItem, of_block: &[Attribute], abi: &syn::Abi) {
        let with_block = |own: &[Attribute]| alternatives(&[of_block, own].concat());
        match item {
            ForeignItem::Fn(syn::ForeignItemFn { attrs, sig, .. }) => {
                with_block(attrs)
                    .iter()
                    .for_each(|attributes| self.add_signature(attributes, sig, abi, "link_name"));
            }
            ForeignItem::Static(variable) => {
                let is_mutable = matches!(variable.mutability, syn::StaticMutability::Mut(_));
                for attributes in with_block(&variable.attrs) {
                    self.add_variable(&variable.ident, &attributes, "link_name", &variable.ty, is_mutable);
                }
            }
            ForeignItem::Macro(call) => self.add_macro(&call.mac, &[of_block, &call.attrs].concat()),
            other => self.declare(text(other), of_block, UNKNOWN_SYNTAX, vec![]),
        }
    }

    fn add_imports(&mut self, tree: &UseTree, prefix: &str, attributes: &[Attribute]) {
        let mut import = |name, original| {
            self.declare(name, attributes, Construct::Import(format!("{prefix}{original}")), vec![])
        };
        match tree {
            UseTree::Name(name) => import(&name.ident, &name.ident),
            UseTree::Rename(alias) => import(&alias.rename, &alias.ident),
            UseTree::Path(path) => {
                self.add_imports(&path.tree, &format!("{prefix}{}::", path.ident), attributes)
            }
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.add_imports(tree, prefix, attributes))
            }
            UseTree::Glob(_) => {}
        }
    }
}
