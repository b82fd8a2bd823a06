//! Reads the declarations of a Rust file and of its modules, from their syntax.

use super::conditions::{WithoutTest, alternatives, differs_in_tests, is_only_in_tests};
use super::crate_paths::FromMirrorsRoot;
use super::declarations::{Construct, Module};
use super::dialect::Dialect;
use super::syntax::{attributes_of, cfg, is_private, string_in};
use cuda_hip_toolkit::{Result, cargo, error, files};
use std::path::{Path, PathBuf};
use syn::visit_mut::VisitMut;
use syn::{Attribute, Item};

pub struct Reader<'a> {
    pub dialect: &'a dyn Dialect,
    /// The files that the check names itself, which are not read again as another's module.
    pub given: Vec<PathBuf>,
}

/// Where the files of a module's own modules are.
struct Folders {
    /// What a `#[path]` starts from.
    for_paths: PathBuf,
    for_names: Vec<PathBuf>,
}

impl Reader<'_> {
    pub fn read(&self, file: &Path) -> Result<Module> {
        let mut module = Module { is_reachable: true, ..Module::default() };
        self.read_file(&mut module, file, &[])?;
        self.dialect.finish(&mut module);
        Ok(module)
    }

    fn read_file(&self, module: &mut Module, file: &Path, outer_files: &[PathBuf]) -> Result<()> {
        cargo::watch(file)?;
        let mut syntax = syn::parse_file(&files::read(file)?).map_err(|cause| {
            let place = cause.span().start();
            error!("{}:{}:{} is not valid Rust: {cause}", file.display(), place.line, place.column + 1)
        })?;
        WithoutTest.visit_file_mut(&mut syntax);
        FromMirrorsRoot.visit_file_mut(&mut syntax);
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
        self.dialect.start(module, &Vec::from_iter(items.clone()));
        for item in items.clone() {
            for attributes in alternatives(attributes_of(item)) {
                match item {
                    Item::Mod(child) => self.read_module(module, child, &attributes, folders, outer_files)?,
                    _ => module.add(item, &attributes, self.dialect),
                }
            }
        }
        module.add_members_of_impls(items.clone());
        for item in items.filter(|item| !matches!(item, Item::Mod(_) | Item::Macro(_) | Item::ForeignMod(_)))
        {
            module.add_nested_in(item, self.dialect);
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
