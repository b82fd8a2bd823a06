//! The questions for C++, and the table in which the test finds each beside its Rust declaration.

use crate::check::cpp::question::Question;
use crate::check::cpp::vendor_header::{AskedFunction, Header};
use crate::check::rust::declarations::{Construct, Declaration, Module};
use crate::check::settings::Settings;
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct Questions<'a> {
    pub list: Vec<Question>,
    /// For generated bindings, what their header declares.
    pub header: Option<&'a Header<'a>>,
    pub constants: &'a [(String, String)],
    /// Each Rust type that `same_type` names, with its type in C++; and those that have their rows.
    pub pairs: &'a [(String, String)],
    pub paired: BTreeSet<String>,
    /// The names of the generic structs' fields.
    pub members: BTreeSet<String>,
    /// The name of every item, as a fault would give it.
    pub names: BTreeSet<String>,
    pub functions: Vec<AskedFunction>,
    /// The paths of the modules' tables, as source.
    pub tables: String,
}

impl<'a> Questions<'a> {
    pub fn new(header: Option<&'a Header<'a>>, settings: &'a Settings) -> Self {
        // Question 0 is empty. Items that ask C++ nothing point at it.
        Self {
            list: vec![Question::default()],
            header,
            constants: &settings.constants,
            pairs: &settings.pairs,
            ..Self::default()
        }
    }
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
    /// Under different `cfg`s, several may have one name.
    pub by_name: HashMap<&'b str, Vec<&'b Declaration>>,
    /// The bit fields and the accessors of each record.
    pub methods: HashMap<&'b str, Vec<&'b Declaration>>,
    /// The inline modules that lead here, as in `outer::`.
    pub prefix: String,
    /// The module's path in the user's crate, if the test can reach it.
    pub real: Option<&'b str>,
    pub rows: Vec<String>,
    pub assertions: String,
}

impl<'b> Table<'_, 'b> {
    pub fn named(&self, name: &str) -> &[&'b Declaration] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn is_record(&self, name: &str) -> bool {
        self.named(name).iter().any(|found| matches!(found.kind, Construct::Record { .. }))
    }

    /// Adds a question, and returns its number.
    pub fn ask(&mut self, root: &str, forms: Vec<String>) -> usize {
        let question =
            Question { root: root.into(), module: self.prefix.clone(), forms, ..Question::default() };
        self.questions.list.push(question);
        self.questions.list.len() - 1
    }

    /// Splits `Outer_Inner`, which in generated bindings may be a type that is declared inside a record.
    pub fn outer_of<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        let may_be_nested =
            self.module.flattens_nested_types && self.questions.header.is_none_or(|header| !header.has(name));
        let mut splits = name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
        splits.find(|(outer, _)| may_be_nested && self.is_record(outer))
    }

    /// What generated bindings or `same_type` say that C++ calls an item.
    pub fn cpp_name(&self, name: &str) -> Option<&'b str> {
        let paired = || Some(self.questions.pairs.iter().find(|(in_rust, _)| in_rust == name)?.1.as_str());
        self.named(name).first()?.cpp_name.as_deref().or_else(paired)
    }

    fn ask_of_path(&mut self, name: &str, cpp_name: &str, form: &str) -> usize {
        let is_function =
            matches!(self.named(name)[0].kind, Construct::Function { .. } | Construct::Kernel { .. });
        // A function's overloads are listed under its own name.
        let (module, root) =
            cpp_name.split_at(cpp_name.rfind("::").filter(|_| is_function).map_or(0, |at| at + 2));
        let question = self.ask(root, vec![form.into()]);
        self.questions.list[question].module = module.into();
        question
    }

    /// Asks about a name of the file's own. Generated bindings may have none that their header lacks.
    pub fn ask_of_item(&mut self, name: &str, form: &str) -> usize {
        if let Some(cpp_name) = self.cpp_name(name) {
            return self.ask_of_path(name, cpp_name, form);
        }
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
        self.call(name, cfg, "item", &format!("{question}, __check::{of_type}, __check::Fact::{fact}"));
    }

    /// A row that a function of declared.rs makes of the item's name and these `arguments`.
    pub fn call(&mut self, name: &str, cfg: &str, function: &str, arguments: &str) {
        let name = format!("{}{}", self.prefix, name.replace("r#", ""));
        self.rows.push(format!("{cfg}__check::{function}({name:?}, {arguments})"));
        self.questions.names.insert(name);
    }

    /// `fact` is an expression in declared.rs.
    pub fn type_row(&mut self, name: &str, cfg: &str, question: usize, fact: &str) {
        self.type_call(name, name, cfg, "typed", &format!("{question}, __check::{fact}"));
    }

    /// The row of a type. If the test has a copy of it, other files still use the original.
    pub fn type_call(&mut self, name: &str, label: &str, cfg: &str, function: &str, arguments: &str) {
        self.call(label, cfg, &format!("{function}::<{name}>"), arguments);
        let is_public = self.module.copied_records.get(name) == Some(&true);
        if let Some(real) = self.real.filter(|_| is_public) {
            self.call(label, cfg, &format!("{function}::<{real}::{name}>"), arguments);
        }
    }
}
