//! Reads one item of a module.

use super::bodies::{Nested, nested_in};
use super::conditions::alternatives;
use super::crate_paths::as_written;
use super::declarations::{Construct, Module};
use super::dialect::Dialect;
use super::syntax::{attributes_of, cfg, is_exported, is_private, text, uses};
use syn::visit::Visit;
use syn::{Attribute, ForeignItem, Item, UseTree};

/// Whether it is a struct's literal, or the block of statements by which generated bindings fill one.
fn is_built_in_place(value: &syn::Expr) -> bool {
    matches!(value, syn::Expr::Struct(_))
        || matches!(value, syn::Expr::Unsafe(inner) if inner.block.stmts.len() > 1)
}

const UNKNOWN_SYNTAX: Construct = Construct::Unchecked("its syntax is not known");

impl Module {
    /// `attributes` take the place of the item's own.
    pub fn add(&mut self, item: &Item, attributes: &[Attribute], dialect: &dyn Dialect) {
        match item {
            _ if dialect.add(self, item, attributes) => {}
            Item::ForeignMod(block) => {
                block.items.iter().for_each(|item| self.add_foreign(item, attributes, &block.abi));
            }
            Item::Struct(_) | Item::Union(_) | Item::Enum(_) | Item::Type(_) => {
                self.add_type(item, attributes)
            }
            Item::Const(constant) if constant.ident != "_" => {
                let mentions = uses(|uses| uses.visit_type(&constant.ty)).types;
                let kind = match &*constant.ty {
                    syn::Type::Reference(to) if text(&to.elem).starts_with("[u8 ;") => Construct::Bytes,
                    syn::Type::Array(_) => Construct::Aggregate,
                    _ if is_built_in_place(&constant.expr) => Construct::Aggregate,
                    _ => Construct::Constant,
                };
                self.declare(&constant.ident, attributes, kind, mentions);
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
            Item::Macro(call) if call.ident.is_some() => {}
            Item::Macro(call) => self.add_macro(&call.mac, attributes),
            Item::Verbatim(_) => self.declare(text(item), attributes, UNKNOWN_SYNTAX, vec![]),
            _ => {}
        }
    }

    /// A declaration that can see local types gets a block of its own in the test, with copies of those.
    pub fn add_nested_in(&mut self, outer: &Item, dialect: &dyn Dialect) {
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
                block.add(&item, &own, dialect);
            }
            if !matches!(item, Item::Macro(_) | Item::ForeignMod(_)) {
                block.add_nested_in(&item, dialect);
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
        let name = as_written(&call.path) + "!";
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
