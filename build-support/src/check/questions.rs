//! Pairs each Rust declaration with a question for C++, and writes the table that the test compares them by.

use super::declarations::{Declaration, Kind, Module};
use super::inventory;
use super::whole::Header;
use std::collections::{BTreeMap, BTreeSet};

/// Something to ask of one name.
#[derive(Clone, Default)]
pub struct Question {
    /// The name, which may turn out to be in a namespace.
    pub root: String,
    /// The Rust module below the file's own, as in `outer::`. A namespace of that name is tried first.
    pub module: String,
    /// Lines of C++, of which the first that compiles is used. `$` stands for the name and `@` for the answer.
    pub forms: Vec<String>,
    pub is_function: bool,
    pub is_per_thread: bool,
    /// Asked only if the name is declared, which saves a compilation.
    pub is_optional: bool,
}

#[derive(Default)]
pub struct Questions<'a> {
    pub list: Vec<Question>,
    /// For generated bindings, what their header declares.
    pub header: Option<&'a Header<'a>>,
    pub is_generated: bool,
    /// The name of every item, as a fault would give it.
    pub names: BTreeSet<String>,
    /// Each function's path in Rust, with the number of its question.
    pub functions: Vec<(String, usize)>,
    /// The paths of the modules' tables, as source.
    pub tables: String,
}

/// What C may call a Rust name. Bindings end with `_` the words that Rust reserves or uses for types.
pub fn c_names(rust: &str) -> Vec<&str> {
    let is_reserved = |stem: &str| {
        syn::parse_str::<syn::Ident>(stem).is_err()
            || "gen str bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 usize isize"
                .split(' ')
                .any(|word| word == stem)
    };
    let rust = rust.trim_start_matches("r#");
    rust.strip_suffix('_').filter(|stem| is_reserved(stem)).into_iter().chain([rust]).collect()
}

/// One module's part of the test.
pub(super) struct Table<'a, 'b> {
    pub questions: &'b mut Questions<'a>,
    pub module: &'b Module,
    pub by_name: BTreeMap<&'b str, &'b Declaration>,
    /// The inline modules that lead here, as in `outer::`.
    prefix: String,
    /// The module's path in the user's crate, if the test can reach it.
    real: Option<&'b str>,
    rows: String,
    assertions: String,
}

impl<'a> Questions<'a> {
    /// The source of a module that has the same names in scope as `module`, and its table.
    pub fn mirror(&mut self, module: &Module, real: &str, mirror: &str, prefix: &str) -> String {
        let is_item = |declaration: &&Declaration| {
            !matches!(declaration.kind, Kind::BitField { .. } | Kind::Accessor { .. })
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
    /// Adds a question, and returns its number.
    pub fn ask(&mut self, root: &str, forms: Vec<String>) -> usize {
        let question =
            Question { root: root.into(), module: self.prefix.clone(), forms, ..Question::default() };
        self.questions.list.push(question);
        self.questions.list.len() - 1
    }

    /// Splits `Outer_Inner`, which in generated bindings may be a type that is declared inside a record.
    pub fn outer_of<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        let is_record =
            |name| matches!(self.by_name.get(name), Some(Declaration { kind: Kind::Record { .. }, .. }));
        let may_be_nested =
            self.questions.is_generated && self.questions.header.is_none_or(|header| !header.has(name));
        let mut splits = name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
        splits.find(|(outer, _)| may_be_nested && is_record(*outer))
    }

    /// Asks about a name of the file's own. Generated bindings may have none that their header lacks.
    pub fn ask_of_item(&mut self, name: &str, form: &str) -> usize {
        let name = c_names(name)[0];
        if let Some((outer, inner)) = self.outer_of(name) {
            return self
                .ask(outer, ["::", "_"].map(|joint| form.replace('$', &format!("${joint}{inner}"))).into());
        }
        let is_leak = self.questions.header.is_some_and(|header| !header.has(name));
        self.ask(name, if is_leak { vec![] } else { vec![form.into()] })
    }

    /// `of_type` and `fact` are expressions of declared.rs's `Rust` and `Fact`.
    pub fn row(&mut self, name: &str, cfg: &str, question: usize, of_type: &str, fact: &str) {
        let name = format!("{}{}", self.prefix, name.replace("r#", ""));
        self.rows += &format!(
            "{cfg}__check::Item {{ name: {name:?}, question: {question}, of_type: __check::{of_type}, fact: __check::Fact::{fact} }},\n"
        );
        self.questions.names.insert(name);
    }

    /// The row of a type. If the test has a copy of it, other files still use the original.
    pub fn type_row(&mut self, declaration: &Declaration, label: &str, question: usize, fact: &str) {
        let Declaration { name, cfg, .. } = declaration;
        self.row(label, cfg, question, &format!("of::<{name}>()"), fact);
        let is_public = ["pub", "pub (crate)"].iter().any(|visibility| {
            ["struct", "union"]
                .iter()
                .any(|keyword| self.module.copies.contains(&format!("{visibility} {keyword} {name} ")))
        });
        if let Some(real) = self.real.filter(|_| is_public) {
            self.row(label, cfg, question, &format!("of::<{real}::{name}>()"), fact);
        }
    }

    /// Adds `declaration` under `name`, which is another if that is an alias of it.
    fn add(&mut self, name: &str, declaration: &'b Declaration) {
        let cfg = &declaration.cfg;
        let is_type = !matches!(
            declaration.kind,
            Kind::Function { .. }
                | Kind::Kernel { .. }
                | Kind::Variable { .. }
                | Kind::Constant
                | Kind::Import(_)
                | Kind::Unchecked(_)
                | Kind::RustOnly(_)
        );
        match &declaration.kind {
            _ if is_type && name != declaration.name => self.add_alias(name, cfg),
            Kind::Alias => self.add_alias(name, cfg),
            Kind::Function { .. } => self.add_function(name, Some(declaration), false),
            Kind::Kernel { signature, symbol } => {
                let question = self.ask_of_item(name, "CUDA_HIP_ADDRESS(@, &$)");
                let fact = format!("Function(__check::Symbol::Named({symbol:?}))");
                self.row(&format!("kernel {name}"), cfg, question, &format!("of::<{signature}>()"), &fact);
            }
            Kind::Variable { of_type, symbol, is_mutable } => {
                let question = self.ask_of_item(name, "CUDA_HIP_ADDRESS(@, &$)");
                let fact = format!("Variable {{ symbol: {symbol:?}, is_mutable: {is_mutable} }}");
                self.row(name, cfg, question, &format!("of::<{of_type}>()"), &fact);
            }
            Kind::Constant => self.add_constant(name, cfg),
            Kind::Record { .. } => self.add_record(declaration),
            Kind::Opaque => self.add_type(declaration, "Opaque"),
            Kind::Newtype { inner, is_signed } => self.add_type(
                declaration,
                &format!("Newtype {{ inner: __check::of::<{inner}>(), is_signed: {is_signed:?} }}"),
            ),
            Kind::Enum(variants) => {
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
            Kind::Import(path) => self.add_import(name, cfg, path),
            Kind::RustOnly(reason) => {
                let question = self.ask(name, vec![]);
                self.type_row(declaration, name, question, &format!("RustOnly({reason:?})"));
            }
            Kind::Unchecked(reason) => {
                self.row(name, cfg, 0, "of::<()>()", &format!("Unchecked({reason:?})"))
            }
            Kind::BitField { .. } | Kind::Accessor { .. } => {}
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
        let name = c_names(name)[0];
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
            Kind::Import(next) if next != path => self.resolve(next),
            Kind::Import(_) => None,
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
        let usual = self.questions.functions.iter().find(|(usual, _)| is_per_thread && usual == name);
        let question = match usual {
            // Most functions are the same in both modes.
            Some((_, question)) if header.is_some_and(|header| !header.depends_on_stream_mode(name)) => {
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
        self.questions.functions.push((path.clone(), question));
        let (of_type, symbol) = match declaration.map(|declaration| &declaration.kind) {
            Some(Kind::Function { signature, symbol, is_variadic }) => {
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
                // A constructor is a `const fn`.
                let abi = if name.starts_with("make_") { "" } else { "extern \"C\"" };
                (
                    format!("of_result(&|| {path} as unsafe {abi} fn({blanks}) -> _)"),
                    format!("Of(__check::of_result(&|| {path}))"),
                )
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
            .filter_map(
                |item| if let Kind::Import(path) = &item.kind { Some((&item.name, path)) } else { None },
            )
            .collect();
        let usual: Vec<_> = self.questions.functions.iter().map(|(name, _)| name.clone()).collect();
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
                && matches!(declaration.kind, Kind::Import(_))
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
