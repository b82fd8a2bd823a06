//! Decides what to ask C++ of each Rust declaration.

use super::table::{Table, c_names};
use crate::check::cpp::inventory;
use crate::check::cpp::question::Subject;
use crate::check::cpp::vendor_header::AskedFunction;
use crate::check::rust::declarations::{Construct, Declaration, Module};
use std::collections::{BTreeMap, BTreeSet};

impl<'b> Table<'_, 'b> {
    /// Adds `declaration` under `name`, which is another if that is an alias of it.
    pub fn add(&mut self, name: &str, cfg: &str, declaration: &'b Declaration) {
        let is_type = !matches!(
            declaration.kind,
            Construct::Function { .. }
                | Construct::Kernel { .. }
                | Construct::Variable { .. }
                | Construct::Constant
                | Construct::Bytes
                | Construct::Aggregate
                | Construct::Generic { .. }
                | Construct::Import(_)
                | Construct::Unchecked(_)
                | Construct::RustOnly(_)
        );
        match &declaration.kind {
            Construct::BitField { .. } | Construct::Accessor { .. } => {}
            // bindgen names the integer of an enum that has no name.
            Construct::Alias if name.contains("_bindgen_ty_") => {}
            _ if is_type && name != declaration.name => self.add_alias(name, cfg),
            Construct::Alias => self.add_alias(name, cfg),
            Construct::Function { .. } => self.add_function(name, cfg, Some(declaration), false),
            Construct::Kernel { signature, symbol } => {
                let question = self.ask_of_item(name, "CUDA_HIP_ADDRESS(@, &$)");
                let fact = format!("Function(__check::Symbol::Named({symbol:?}))");
                self.row(&format!("kernel {name}"), cfg, question, &format!("of::<{signature}>()"), &fact);
            }
            Construct::Variable { of_type, symbol, is_mutable } => {
                let question = self.ask_of_item(name, "CUDA_HIP_ADDRESS(@, &$)");
                self.note_linked(question, declaration, symbol, &[]);
                let fact = format!("Variable {{ symbol: {symbol:?}, is_mutable: {is_mutable} }}");
                self.row(name, cfg, question, &format!("of::<{of_type}>()"), &fact);
            }
            Construct::Constant => self.add_constant(name, cfg, "VALUE", name),
            Construct::Bytes => self.add_constant(name, cfg, "VALUE", &format!("({name} as &[u8])")),
            Construct::Aggregate => self.add_constant(name, cfg, "OBJECT", name),
            Construct::Record { .. } => self.add_record(declaration),
            Construct::Generic { .. } if name != declaration.name => {}
            Construct::Generic { .. } => self.add_generic(declaration),
            Construct::Opaque => self.add_type(declaration, "Fact::Opaque"),
            Construct::Newtype { inner } => {
                self.add_type(declaration, &format!("newtype::<{name}, {inner}>()"))
            }
            Construct::Enum(variants) => {
                self.add_type(declaration, "Fact::Enum");
                for (variant, own_cfg) in variants {
                    let path = format!("{name}::{variant}");
                    let question = self.ask_of_enumerator(name, variant);
                    let fact = format!("Constant {{ value: &({path} as i128), is_flag: None }}");
                    // Every target is little-endian, so the enum's bytes are the first of the number's.
                    self.row(&path, &format!("{cfg}{own_cfg}"), question, &format!("of::<{name}>()"), &fact);
                }
            }
            Construct::Import(path) => self.add_import(name, cfg, path),
            Construct::RustOnly(reason) => {
                let question = self.ask(name, vec![]);
                self.type_row(name, cfg, question, &format!("Fact::RustOnly({reason:?})"));
            }
            Construct::Unchecked(reason) => {
                self.row(name, cfg, 0, "of::<()>()", &format!("Unchecked({reason:?})"))
            }
        }
    }

    fn add_type(&mut self, declaration: &Declaration, fact: &str) {
        if !self.is_nested(&declaration.name) {
            let question = self.ask_of_item(&declaration.name, "CUDA_HIP_TYPE(@, $)");
            self.type_row(&declaration.name, &declaration.cfg, question, fact);
        }
    }

    fn note_linked(
        &mut self,
        question: usize,
        declaration: &Declaration,
        symbol: &str,
        parameter_names: &[String],
    ) {
        if declaration.may_be_mistyped {
            self.questions.list[question].subject =
                Subject::Linked { symbol: symbol.into(), parameter_names: parameter_names.into() };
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

    /// `form` ends the name of a macro of describe.h, and `value` is the Rust for what is compared.
    fn add_constant(&mut self, name: &str, cfg: &str, form: &str, value: &str) {
        let requested = self.questions.constants.iter().find(|(own, _)| own == name);
        let question = match (requested, name.split_once("::")) {
            (Some((_, expression)), _) => self.ask(name, vec![format!("CUDA_HIP_{form}(@, ({expression}))")]),
            (None, Some((owner, member))) => self.ask_of_enumerator(owner, member),
            (None, None) => self.ask_of_item(name, &format!("CUDA_HIP_{form}(@, $)")),
        };
        self.questions.list[question].subject =
            if requested.is_some() { Subject::Expression } else { Subject::Value };
        let is_flag =
            self.questions.header.filter(|_| requested.is_none()).map(|header| header.is_plain_number(name));
        let fact = format!("Constant {{ value: &{value}, is_flag: {is_flag:?} }}");
        self.row(name, cfg, question, &format!("of_value(&{name})"), &fact);
    }

    /// The declarations in this file that a path leads to, each with the conditions on the way.
    pub fn resolve(&self, path: &str) -> Vec<(String, &'b Declaration)> {
        self.resolve_after(&[], path)
    }

    /// `passed` are the imports on the way here. Under opposite `cfg`s, two may name each other.
    fn resolve_after(&self, passed: &[&Declaration], path: &str) -> Vec<(String, &'b Declaration)> {
        let found = match path.strip_prefix("variants::") {
            Some(name) => {
                let variants = self.child(&["per_thread", "variants"]).into_iter();
                Vec::from_iter(
                    variants.flat_map(|module| &module.declarations).find(|item| item.name == name),
                )
            }
            None => self.named(path.trim_start_matches("self::")).into(),
        };
        let follow = |found: &'b Declaration| match &found.kind {
            Construct::Import(next) if !passed.iter().any(|import| std::ptr::eq(*import, found)) => {
                let targets = self.resolve_after(&[passed, &[found]].concat(), next);
                targets.into_iter().map(|(cfg, target)| (cfg + &found.cfg, target)).collect()
            }
            Construct::Import(_) => vec![],
            _ => vec![(found.cfg.clone(), found)],
        };
        found.into_iter().flat_map(follow).collect()
    }

    fn child(&self, path: &[&str]) -> Option<&'b Module> {
        path.iter()
            .try_fold(self.module, |module, name| module.children.iter().find(|child| child.name == *name))
    }

    /// What hand-written code re-exports from elsewhere is not its declaration. In generated bindings it is.
    fn add_import(&mut self, name: &str, cfg: &str, path: &str) {
        let targets = self.resolve(path);
        for (on_the_way, target) in &targets {
            self.add(name, &format!("{cfg}{on_the_way}"), target);
        }
        let Some(header) = self.questions.header.filter(|_| targets.is_empty()) else { return };
        let is_in_a_record = || {
            name.match_indices('_')
                .any(|(at, _)| header.has(&name[..at]) && self.by_name.contains_key(&name[..at]))
        };
        match header.declaration(name) {
            // `Outer_Inner` is proved with its record, in the crate that defines both.
            None if !header.has(name) && is_in_a_record() => {}
            Some(inventory::Declaration::Type(_)) => self.add_alias(name, cfg),
            Some(inventory::Declaration::Function(_)) => self.add_function(name, cfg, None, false),
            _ => self.add_constant(name, cfg, "VALUE", name),
        }
    }

    /// `declaration` is `None` for another crate's function, whose type rustc infers.
    fn add_function(
        &mut self,
        name: &str,
        cfg: &str,
        declaration: Option<&Declaration>,
        is_per_thread: bool,
    ) {
        let path = if is_per_thread { format!("per_thread::{name}") } else { name.into() };
        let header = self.questions.header;
        let usual =
            is_per_thread.then(|| self.questions.functions.iter().find(|usual| usual.path == name)).flatten();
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
        let (of_type, symbol) = match declaration {
            Some(
                own @ Declaration {
                    kind: Construct::Function { signature, parameter_names, symbol, is_exported, .. },
                    ..
                },
            ) => {
                self.note_linked(question, own, symbol.as_deref().unwrap_or(name), parameter_names);
                if own.is_macro_input {
                    self.assertions += &format!("const _: {signature} = {path};\n");
                }
                let symbol = symbol.as_ref().filter(|symbol| {
                    !header.is_some_and(|header| header.is_wrapper(symbol, name, is_per_thread))
                });
                (
                    format!("of::<{signature}>()"),
                    symbol.map_or("Inline".into(), |symbol| {
                        format!("{}({symbol:?})", if *is_exported { "Defined" } else { "Named" })
                    }),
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
        self.row(&path, cfg, question, &of_type, &format!("Function(__check::Symbol::{symbol})"));
    }

    /// Every function once more, as the module `per_thread` has it.
    pub fn add_per_thread(&mut self) {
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
                let (cfg, declaration) =
                    self.resolve(overrides.get(name).copied().unwrap_or(name)).pop().unzip();
                self.add_function(name, &cfg.unwrap_or_default(), declaration, true);
            }
        }
    }
}
