//! The types that a file uses and that have no question of their own: another crate's, and instances of generic structs.

use super::table::{Questions, Table, c_names};
use crate::check::cpp::inventory;
use crate::check::cpp::question::Question;
use crate::check::cpp::vendor_header::Header;
use crate::check::rust::crate_paths::compact;
use crate::check::rust::declarations::{Construct, Declaration, Field};
use cuda_hip_toolkit::{Result, bail};
use std::collections::{BTreeMap, BTreeSet};

/// The arguments of declared.rs's `mention`, after the name and the question.
fn mention(path: &str) -> (String, String) {
    let parts =
        if path.contains('<') { format!("__check::Probe::<{path}>::NEW.parts()") } else { "None".into() };
    (format!("mention::<{path}>"), format!("{:?}, || {parts}", compact(path)))
}

impl Table<'_, '_> {
    /// Types from elsewhere are compared by their names in C++, their size and their alignment.
    pub fn add_mentions(&mut self) {
        let mut mentions = BTreeSet::new();
        for declaration in &self.module.declarations {
            mentions.extend(declaration.mentions.iter().map(|path| (path, &declaration.cfg)));
            let is_type = |header: &Header| {
                matches!(header.declaration(&declaration.name), Some(inventory::Declaration::Type(_)))
            };
            if matches!(declaration.kind, Construct::Import(_))
                && self.resolve(&declaration.name).is_empty()
                && self.questions.header.is_some_and(is_type)
            {
                mentions.insert((&declaration.name, &declaration.cfg));
            }
        }
        let mut asked = BTreeMap::new();
        for (path, cfg) in mentions {
            for (written, in_cpp) in
                self.questions.pairs.iter().filter(|(written, _)| compact(written) == compact(path))
            {
                let row = self.questions.pair(written, path, in_cpp);
                self.rows.push(format!("{cfg}{row}"));
            }
            if self.resolve(path).is_empty() {
                let name = path.rsplit(' ').next().unwrap_or(path);
                let ask = || self.ask(name, vec!["CUDA_HIP_TYPE(@, $)".into()]);
                let question = if path.contains('<') { 0 } else { *asked.entry(name).or_insert_with(ask) };
                self.questions.list[question].is_optional = true;
                let (function, arguments) = mention(path);
                self.call("", cfg, &function, &format!("{question}, {arguments}"));
            }
        }
    }

    /// Has rustc list the fields of any instance, and C++ tell of those fields in any of its records.
    pub fn add_generic(&mut self, declaration: &Declaration) {
        let Declaration {
            name,
            cfg,
            kind: Construct::Generic { parameters, arguments, bounds, fields, instances },
            ..
        } = declaration
        else {
            return;
        };
        let mut parts = String::new();
        for Field { name: field, cfg, of_type, .. } in fields {
            let in_cpp = c_names(field)[0];
            self.questions.members.insert(in_cpp.into());
            parts +=
                &format!("{cfg}__check::field::<{of_type}>({in_cpp:?}, 0, 0, __offset!(Self, {field})), ");
        }
        for (function, arguments) in instances.iter().map(|path| mention(path)) {
            parts += &format!("__check::{function}(\"\", 0, {arguments}), ");
        }
        let mut implement = |path: &str, parts: &str| {
            self.assertions += &format!(
                "{cfg}impl {parameters} __check::Generic for {path} {arguments} {bounds} {{ fn parts() -> &'static [__check::Item] {{ {parts} }} }}\n"
            );
        };
        implement(name, &format!("const {{ &[{parts}] }}"));
        // If the test has a copy of it, other files still use the original.
        if let Some(real) = self.real.filter(|_| self.module.copied_records.get(name) == Some(&true)) {
            implement(
                &format!("{real}::{name}"),
                &format!("<{name} {arguments} as __check::Generic>::parts()"),
            );
        }
        self.questions.names.insert(format!("{}{name}", self.prefix));
    }
}

impl Questions<'_> {
    /// The row that holds the Rust type at `path` to a type of C++.
    fn pair(&mut self, written: &str, path: &str, in_cpp: &str) -> String {
        let forms = vec![format!("CUDA_HIP_TYPE(@, {in_cpp})")];
        self.list.push(Question { root: in_cpp.into(), forms, ..Question::default() });
        self.paired.insert(compact(written));
        format!("__check::typed::<{path}>({written:?}, {}, __check::Fact::Paired)", self.list.len() - 1)
    }

    /// The source of a table for the pairs that no file spells as the build script does. Their paths start at the crate's root.
    pub fn other_pairs(&mut self) -> Result<String> {
        let (mut rows, spelled) = (String::new(), self.paired.clone());
        for (written, in_cpp) in self.pairs {
            if syn::parse_str::<syn::Type>(written).is_err()
                || in_cpp.is_empty()
                || in_cpp.contains(['\n', ';', '@', '$'])
            {
                bail!("`same_type({written:?}, {in_cpp:?})` takes a type of Rust and then one of C++");
            }
            if !spelled.contains(&compact(written)) {
                rows += &(self.pair(written, written, in_cpp) + ",\n");
            }
        }
        self.tables += "pairs::__ITEMS,\n";
        Ok(format!(
            "mod pairs {{\nuse super::__check;\nuse crate::*;\npub const __ITEMS: __check::Table = &[&[{rows}]];\n}}\n"
        ))
    }
}
