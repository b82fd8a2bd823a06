//! The test's mirror of the user's modules, in which each module has a table of its items.

use super::table::{Questions, Table};
use crate::check::rust::declarations::{Construct, Module};
use cuda_hip_toolkit::{Result, bail};

/// rustc's time and memory grow faster than the length of a constant, so a table is made of short ones.
const ROWS_IN_A_PART: usize = 100;

impl Questions<'_> {
    /// The source of a module that has the same names in scope as `module`, and its table. `mirror` is its path, and `cfg`
    /// has the conditions of the modules around it.
    pub fn mirror(&mut self, module: &Module, real: &str, mirror: &str, prefix: &str, cfg: &str) -> String {
        let cfg = format!("{cfg}{}", module.cfg);
        let mut source = format!(
            "use super::{{__check, __root}};\nuse ::core::mem::offset_of as __offset;\n{}",
            self.table(module, real, prefix, "__ITEMS")
        );
        self.tables += &format!("{cfg}{mirror}::__ITEMS,\n");
        for (index, child) in module.children.iter().enumerate() {
            let name = &child.name;
            if child.is_block {
                let table = self.table(child, real, prefix, "__LOCAL");
                source += &format!(
                    "{}pub const __BLOCK_{index}: __check::Table = {{\n{table}__LOCAL }};\n",
                    child.cfg
                );
                self.tables += &format!("{cfg}{}{mirror}::__BLOCK_{index},\n", child.cfg);
            } else if !child.has_only_aliases {
                let [real, mirror] = [real, mirror].map(|outer| format!("{outer}::{name}"));
                let inner = self.mirror(child, &real, &mirror, &format!("{prefix}{name}::"), &cfg);
                source += &format!("{}pub mod {name} {{\n{inner}}}\n", child.cfg);
            }
        }
        source
    }

    /// The source of the constant `name`, with the imports and the copies that it needs.
    fn table(&mut self, module: &Module, real: &str, prefix: &str, name: &str) -> String {
        let (by_name, methods, rows, assertions) = Default::default();
        let real = module.is_reachable.then_some(real);
        let mut table = Table {
            questions: self,
            module,
            by_name,
            methods,
            prefix: prefix.into(),
            real,
            rows,
            assertions,
        };
        for declaration in &module.declarations {
            match &declaration.kind {
                Construct::BitField { record, .. } | Construct::Accessor { record, .. } => {
                    table.methods.entry(record)
                }
                _ => table.by_name.entry(&declaration.name),
            }
            .or_default()
            .push(declaration);
        }
        for declaration in &module.declarations {
            table.add(&declaration.name, &declaration.cfg, declaration);
        }
        table.add_mentions();
        table.add_per_thread();
        let copies: String = module.copies.iter().map(|copy| format!("{}\n", copy.source)).collect();
        let (mut parts, mut list) = (String::new(), String::new());
        for (index, rows) in table.rows.chunks(ROWS_IN_A_PART).enumerate() {
            parts += &format!("const {name}_{index}: &[__check::Item] = &[\n{}];\n", rows.join(",\n"));
            list += &format!("{name}_{index}, ");
        }
        let own = format!("{copies}{}{parts}", table.assertions);
        let imports = real.map_or(String::new(), |real| format!("pub(crate) use {real}::*;\n"));
        format!("{imports}{own}pub const {name}: __check::Table = &[{list}];\n")
    }
}

/// A file's table inside a copy of the modules that lead to it, so that `super::` means there what it does in the file.
pub fn of_file(questions: &mut Questions, module: &Module, path: &str, name: &str) -> Result<String> {
    let segments: Vec<_> = path.trim_start_matches("::").split("::").collect();
    if syn::parse_str::<syn::Path>(path).is_err() || ["self", "super"].contains(&segments[0]) {
        bail!("{path:?} is not a module's path, such as `crate::ffi`");
    }
    let inner = [name, "root"].into_iter().chain(segments[1..].iter().copied()).collect::<Vec<_>>();
    let mut source = questions.mirror(module, path, &inner.join("::"), "", "");
    for depth in (1..segments.len()).rev() {
        let outer = segments[..depth].join("::");
        source = format!(
            "pub(crate) use {outer}::*;\nuse super::{{__check, __root}};\npub mod {} {{\n{source}}}\n",
            segments[depth]
        );
    }
    let root = if segments[0] == "crate" { "use self::root as __root;" } else { "use crate as __root;" };
    Ok(format!("{}mod {name} {{\nuse super::__check;\n{root}\npub mod root {{\n{source}}}\n}}\n", module.cfg))
}
