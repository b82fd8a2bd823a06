//! The files of the build packages must import one another one way. Cargo sees to that between packages, and this test within each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::{self, Visit};

type Module = Vec<String>;
type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// The paths that a file imports or names, outside its tests.
#[derive(Default)]
struct Paths {
    prefix: Vec<String>,
    found: Vec<Vec<String>>,
}

impl Visit<'_> for Paths {
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_use_tree(&mut self, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Path(step) => {
                self.prefix.push(step.ident.to_string());
                self.visit_use_tree(&step.tree);
                self.prefix.pop();
            }
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.found.push([&self.prefix[..], &[ident.to_string()]].concat())
            }
            syn::UseTree::Glob(_) => self.found.push(self.prefix.clone()),
            syn::UseTree::Group(_) => visit::visit_use_tree(self, tree),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.found.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

fn sources(folder: &Path, module: &[String], found: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = if ["mod", "lib"].contains(&name.as_str()) {
            module.into()
        } else {
            [module, std::slice::from_ref(&name)].concat()
        };
        match path.is_dir() {
            _ if name == "bin" || name.ends_with("_tests") => {}
            true => sources(&path, &own, found),
            false => drop(found.insert(own, std::fs::read_to_string(path).unwrap())),
        }
    }
}

/// For each file, the other files that its paths lead to.
fn graph(sources: &BTreeMap<Module, String>) -> Graph {
    let file_of = |module: &Module, path: &[String]| {
        let supers = path.iter().take_while(|word| *word == "super").count();
        let whole = match path[0].as_str() {
            "crate" => path[1..].to_vec(),
            _ => [&module[..module.len() - supers], &path[supers..]].concat(),
        };
        (0..=whole.len()).rev().map(|length| whole[..length].to_vec()).find(|file| sources.contains_key(file))
    };
    let imports = |(module, text): (&Module, &String)| {
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(text).unwrap());
        let files = paths.found.iter().filter_map(|path| file_of(module, path));
        (module.clone(), files.filter(|file| file != module).collect())
    };
    sources.iter().map(imports).collect()
}

/// The files that are left once those which import nothing, or which nothing imports, have been taken away again and again.
fn in_circles(mut graph: Graph) -> Vec<String> {
    loop {
        let before = graph.clone();
        graph.retain(|file, imports| {
            imports.iter().any(|other| before.contains_key(other))
                && before.values().any(|others| others.contains(file))
        });
        if graph.len() == before.len() {
            return graph.keys().map(|module| module.join("::")).collect();
        }
    }
}

#[test]
fn no_files_form_a_circle() {
    for package in ["", "generator", "toolkit"] {
        let mut found = BTreeMap::new();
        sources(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("../build-support").join(package).join("src"),
            &[],
            &mut found,
        );
        assert!(found.len() > 10);
        assert_eq!(in_circles(graph(&found)), [""; 0], "in build-support/{package}");
    }
}

#[test]
fn a_circle_through_a_parent_is_found() {
    let files = [
        ("a", "use b::B;"),
        ("a::b", "fn f() { crate::c::g() }"),
        ("c", "use crate::a::{A, self};"),
        ("d", "use crate::a;"),
    ];
    let sources = files.map(|(module, text)| (module.split("::").map(String::from).collect(), text.into()));
    assert_eq!(in_circles(graph(&sources.into())), ["a", "a::b", "c"]);
}
