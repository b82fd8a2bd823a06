//! Decides what to ask C++ of each Rust declaration.

use super::declarations::{Construct, Declaration, Module};
use super::inventory;
use super::questions::{Questions, Table, c_names};
use super::vendor_header::{AskedFunction, Header};
use std::collections::{BTreeMap, BTreeSet};

impl<'a> Questions<'a> {
    /// The source of a module that has the same names in scope as `module`, and its table.
    pub fn mirror(&mut self, module: &Module, real: &str, mirror: &str, prefix: &str) -> String {
        let is_item = |declaration: &&Declaration| {
            !matches!(declaration.kind, Construct::BitField { .. } | Construct::Accessor { .. })
        };
        let by_name =
            module.declarations.iter().filter(is_item).map(|item| (item.name.as_str(), item)).collect();
        let (rows, assertions) = Default::default();
        let reachable = module.is_reachable.then_some(real);
        let mut table = Table {
            questions: self,
            module,
            by_name,
            prefix: prefix.into(),
            real: reachable,
            rows,
            assertions,
        };
        for declaration in module.declarations.iter().filter(is_item) {
            table.add(&declaration.name, declaration);
        }
        table.add_mentions();
        if table.questions.is_generated {
            table.add_per_thread();
        }
        let Table { rows, assertions, .. } = table;
        self.tables += &format!("{}{mirror}::__ITEMS,\n", module.cfg);
        let mut source = reachable.map_or(String::new(), |real| format!("pub(crate) use {real}::*;\n"));
        source += &format!(
            "use super::__check;\n{}{assertions}pub const __ITEMS: &[__check::Item] = &[\n{rows}];\n",
            module.copies
        );
        for child in module.children.iter().filter(|_| !self.is_generated).collect::<Vec<_>>() {
            let name = &child.name;
            let path = format!("{}{mirror}::{name}", module.cfg);
            let inner = self.mirror(child, &format!("{real}::{name}"), &path, &format!("{prefix}{name}::"));
            source += &format!("{}pub mod {name} {{\n{inner}}}\n", child.cfg);
        }
        source
    }
}

impl<'b> Table<'_, 'b> {
    /// Adds `declaration` under `name`, which is another if that is an alias of it.
    fn add(&mut self, name: &str, declaration: &'b Declaration) {
        let cfg = &declaration.cfg;
        let is_type = !matches!(
            declaration.kind,
            Construct::Function { .. }
                | Construct::Kernel { .. }
                | Construct::Variable { .. }
                | Construct::Constant
                | Construct::Import(_)
                | Construct::Unchecked(_)
                | Construct::RustOnly(_)
        );
        match &declaration.kind {
            _ if is_type && name != declaration.name => self.add_alias(name, cfg),
            Construct::Alias => self.add_alias(name, cfg),
            Construct::Function { .. } => self.add_function(name, Some(declaration), false),
            Construct::Kernel { signature, symbol } => {
                let question = self.ask_of_item(name, "CUDA_HIP_ADDRESS(@, &$)");
                let fact = format!("Function(__check::Symbol::Named({symbol:?}))");
                self.row(&format!("kernel {name}"), cfg, question, &format!("of::<{signature}>()"), &fact);
            }
            Construct::Variable { of_type, symbol, is_mutable } => {
                let question = self.ask_of_item(name, "CUDA_HIP_ADDRESS(@, &$)");
                let fact = format!("Variable {{ symbol: {symbol:?}, is_mutable: {is_mutable} }}");
                self.row(name, cfg, question, &format!("of::<{of_type}>()"), &fact);
            }
            Construct::Constant => self.add_constant(name, cfg),
            Construct::Record { .. } => self.add_record(declaration),
            Construct::Opaque => self.add_type(declaration, "Opaque"),
            Construct::Newtype { inner, is_signed } => self.add_type(
                declaration,
                &format!("Newtype {{ inner: __check::of::<{inner}>(), is_signed: {is_signed:?} }}"),
            ),
            Construct::Enum(variants) => {
                self.add_type(declaration, "Enum");
                for (variant, own_cfg) in variants {
                    let path = format!("{name}::{variant}");
                    let question = self.ask_of_enumerator(name, variant);
                    let fact = format!(
                        "Constant {{ value: &({path} as i64) as *const _ as *const u8, is_flag: None }}"
                    );
                    // Every target is little-endian, so the enum's bytes are the first of the number's.
                    self.row(&path, &format!("{cfg}{own_cfg}"), question, &format!("of::<{name}>()"), &fact);
                }
            }
            Construct::Import(path) => self.add_import(name, cfg, path),
            Construct::RustOnly(reason) => {
                let question = self.ask(name, vec![]);
                self.type_row(declaration, name, question, &format!("RustOnly({reason:?})"));
            }
            Construct::Unchecked(reason) => {
                self.row(name, cfg, 0, "of::<()>()", &format!("Unchecked({reason:?})"))
            }
            Construct::BitField { .. } | Construct::Accessor { .. } => {}
        }
    }

    fn add_type(&mut self, declaration: &Declaration, fact: &str) {
        if !self.is_nested(&declaration.name) {
            let question = self.ask_of_item(&declaration.name, "CUDA_HIP_TYPE(@, $)");
            self.type_row(declaration, &declaration.name, question, fact);
        }
    }

    fn add_alias(&mut self, name: &str, cfg: &str) {
        let question = self.ask_of_item(name, "CUDA_HIP_TYPE(@, $)");
        self.row(name, cfg, question, &format!("of::<{name}>()"), "Alias");
    }

    /// A Rust enum often stands for a typedef of `int`, whose values are at namespace scope.
    fn ask_of_enumerator(&mut self, owner: &str, name: &str) -> usize {
        let name = self.cpp_name(&format!("{owner}::{name}")).unwrap_or(c_names(name)[0]);
        let question = self.ask_of_item(owner, &format!("CUDA_HIP_VALUE(@, $::{name})"));
        self.questions.list[question].forms.push(format!("CUDA_HIP_VALUE(@, {name})"));
        question
    }

    fn add_constant(&mut self, name: &str, cfg: &str) {
        let question = match name.split_once("::") {
            Some((owner, member)) => self.ask_of_enumerator(owner, member),
            None => self.ask_of_item(name, "CUDA_HIP_VALUE(@, $)"),
        };
        let is_flag = self.questions.header.map(|header| header.is_plain_number(name));
        let fact = format!("Constant {{ value: &{name} as *const _ as *const u8, is_flag: {is_flag:?} }}");
        self.row(name, cfg, question, &format!("of_value(&{name})"), &fact);
    }

    /// The declaration in this file that a path leads to.
    fn resolve(&self, path: &str) -> Option<&'b Declaration> {
        let found = match path.strip_prefix("variants::") {
            Some(name) => {
                self.child(&["per_thread", "variants"])?.declarations.iter().find(|item| item.name == name)?
            }
            None => self.by_name.get(path.trim_start_matches("self::").trim_start_matches("super::"))?,
        };
        match &found.kind {
            Construct::Import(next) if next != path => self.resolve(next),
            Construct::Import(_) => None,
            _ => Some(found),
        }
    }

    fn child(&self, path: &[&str]) -> Option<&'b Module> {
        path.iter()
            .try_fold(self.module, |module, name| module.children.iter().find(|child| child.name == *name))
    }

    /// What hand-written code re-exports from elsewhere is not its declaration. In generated bindings it is.
    fn add_import(&mut self, name: &str, cfg: &str, path: &str) {
        if let Some(target) = self.resolve(path) {
            return self.add(name, target);
        }
        let Some(header) = self.questions.header else { return };
        let is_in_a_record = || {
            name.match_indices('_')
                .any(|(at, _)| header.has(&name[..at]) && self.by_name.contains_key(&name[..at]))
        };
        match header.declaration(name) {
            // `Outer_Inner` is proved with its record, in the crate that defines both.
            None if !header.has(name) && is_in_a_record() => {}
            Some(inventory::Declaration::Type(_)) => self.add_alias(name, cfg),
            Some(inventory::Declaration::Function(_)) => self.add_function(name, None, false),
            _ => self.add_constant(name, cfg),
        }
    }

    /// `declaration` is `None` for another crate's function, whose type rustc infers.
    fn add_function(&mut self, name: &str, declaration: Option<&Declaration>, is_per_thread: bool) {
        let path = if is_per_thread { format!("per_thread::{name}") } else { name.into() };
        let header = self.questions.header;
        let usual = self.questions.functions.iter().find(|usual| is_per_thread && usual.path == name);
        let question = match usual {
            // Most functions are the same in both modes.
            Some(AskedFunction { question, .. })
                if header.is_some_and(|header| !header.depends_on_stream_mode(name)) =>
            {
                *question
            }
            _ => {
                let form = "CUDA_HIP_ADDRESS(@, &$)";
                let question = if is_per_thread {
                    self.ask(name, vec![form.into()])
                } else {
                    self.ask_of_item(name, form)
                };
                self.questions.list[question].is_function = true;
                self.questions.list[question].is_per_thread = is_per_thread;
                question
            }
        };
        let is_constructor = match declaration {
            Some(declaration) => matches!(declaration.kind, Construct::Function { is_constructor: true, .. }),
            // Of another crate's inline functions, bindings take over only the constructors.
            None => header.is_some_and(|header| header.is_inline(name)),
        };
        self.questions.functions.push(AskedFunction { path: path.clone(), question, is_constructor });
        let (of_type, symbol) = match declaration.map(|declaration| &declaration.kind) {
            Some(Construct::Function { signature, symbol, is_variadic, .. }) => {
                // The syntax is a macro's input, so rustc must confirm that the macro made this of it.
                if self.questions.is_generated && symbol.is_some() && !is_variadic {
                    self.assertions += &format!("const _: {signature} = {path};\n");
                }
                let symbol = symbol.as_ref().filter(|symbol| {
                    !header.is_some_and(|header| header.is_wrapper(symbol, name, is_per_thread))
                });
                (
                    format!("of::<{signature}>()"),
                    symbol.map_or("Inline".into(), |symbol| format!("Named({symbol:?})")),
                )
            }
            _ => {
                let blanks = vec!["_"; header.map_or(0, |header| header.parameters(name))].join(", ");
                let (abi, symbol) = match is_constructor {
                    true => ("", "Constructor".into()),
                    false => ("extern \"C\"", format!("Of(__check::of_result(&|| {path}))")),
                };
                (format!("of_result(&|| {path} as unsafe {abi} fn({blanks}) -> _)"), symbol)
            }
        };
        let cfg = declaration.map_or("", |declaration| &declaration.cfg);
        self.row(&path, cfg, question, &of_type, &format!("Function(__check::Symbol::{symbol})"));
    }

    /// Every function once more, as the module `per_thread` has it.
    fn add_per_thread(&mut self) {
        let Some(header) = self.questions.header else { return };
        let overrides: BTreeMap<_, _> = (self.child(&["per_thread"]).into_iter())
            .flat_map(|module| &module.declarations)
            .filter_map(|item| {
                if let Construct::Import(path) = &item.kind { Some((&item.name, path)) } else { None }
            })
            .collect();
        let usual: Vec<_> = self.questions.functions.iter().map(|function| function.path.clone()).collect();
        for name in usual.iter().chain(overrides.keys().copied()).collect::<BTreeSet<_>>() {
            if header.has_per_thread(name) || overrides.contains_key(name) {
                let declaration = self.resolve(overrides.get(name).copied().unwrap_or(name));
                self.add_function(name, declaration, true);
            }
        }
    }

    /// Types from elsewhere are compared by their names in C++, their size and their alignment.
    fn add_mentions(&mut self) {
        let mut mentions = BTreeSet::new();
        for declaration in &self.module.declarations {
            mentions.extend(declaration.mentions.iter().map(|path| (path, &declaration.cfg)));
            if self.questions.is_generated
                && matches!(declaration.kind, Construct::Import(_))
                && self.resolve(&declaration.name).is_none()
            {
                let is_type = |header: &Header| {
                    matches!(header.declaration(&declaration.name), Some(inventory::Declaration::Type(_)))
                };
                mentions.extend(
                    self.questions
                        .header
                        .is_some_and(is_type)
                        .then_some((&declaration.name, &declaration.cfg)),
                );
            }
        }
        for (path, cfg) in mentions {
            if self.resolve(path).is_none() {
                let question =
                    self.ask(path.rsplit(' ').next().unwrap_or(path), vec!["CUDA_HIP_TYPE(@, $)".into()]);
                self.questions.list[question].is_optional = true;
                self.row("", cfg, question, &format!("of::<{path}>()"), "Mention");
            }
        }
    }
}
