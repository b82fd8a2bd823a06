//! Pairs each fact that C++ is asked for with the Rust statement that compares it.

use super::inventory::{Declaration, Function, Inventory, Member, Step};
use super::subjects::{Binding, EXCLUSIONS, Subject};
use super::tokens::{tokenize, words};
use std::collections::{BTreeMap, BTreeSet};

pub type Expansions = BTreeMap<String, String>;

const C_TYPE_WORDS: [&str; 14] = [
    "void", "char", "short", "int", "long", "signed", "unsigned", "const", "struct", "enum", "sizeof",
    "size_t", "uint32_t", "uint64_t",
];
/// Field names that are keywords or types in Rust, where they end with `_`.
const RUST_WORDS: [&str; 12] =
    ["type", "fn", "in", "ref", "gen", "str", "u8", "u16", "u32", "u64", "f32", "f64"];

pub struct Questions<'a> {
    subject: &'a Subject,
    /// C++ expressions, in the order in which `statements` use them.
    facts: Vec<String>,
    /// The symbols whose addresses `statements` use, in order.
    symbols: Vec<String>,
    by_value: BTreeSet<String>,
    statements: Vec<String>,
}

impl<'a> Questions<'a> {
    pub fn new(
        subject: &'a Subject,
        inventory: &Inventory,
        legacy: &Expansions,
        per_thread: Option<&Expansions>,
        in_rust: &str,
    ) -> Self {
        let in_rust: BTreeSet<_> = in_rust.lines().filter_map(|line| line.split(' ').nth(1)).collect();
        let mut questions =
            Self { subject, facts: vec![], symbols: vec![], by_value: BTreeSet::new(), statements: vec![] };
        for (name, expansion) in legacy {
            let tokens = tokenize(expansion);
            let mentioned = words(&tokens);
            let is_declared = |word: &&str| inventory.declarations.contains_key(*word);
            // Guards, attributes, and aliases of what this toolkit lacks: C code cannot use them as values either.
            let is_usable = mentioned.iter().all(|word| is_declared(word) || C_TYPE_WORDS.contains(word));
            if expansion.is_empty()
                || !is_usable
                || (tokens.iter().all(|token| token.word().is_some()) && !mentioned.iter().any(is_declared))
            {
                continue;
            }
            if !in_rust.contains(name.as_str()) {
                questions.absent(name);
                continue;
            }
            questions.statements.push("report.names += 1;".into());
            let target = expansion.trim_start_matches("struct ").trim_start_matches("enum ");
            match inventory.declarations.get(target) {
                Some(Declaration::Type(members)) => {
                    questions.of_type(name, if name == target { members } else { &[] })
                }
                Some(Declaration::Function(function)) if name.starts_with("make_") => {
                    questions.of_constructor(name, function)
                }
                Some(Declaration::Function(function)) => {
                    questions.by_value.extend(
                        function.by_value.iter().filter(|name| in_rust.contains(name.as_str())).cloned(),
                    );
                    questions.of_function(name, target, function, false);
                    if let Some(per_thread) = per_thread {
                        // This one is inline in per-thread mode, and calls the usual symbol.
                        let symbol =
                            if name.starts_with("cuGetProcAddress") { target } else { &per_thread[name] };
                        questions.of_function(name, symbol, function, true);
                    }
                }
                _ => {
                    questions.ask(format!("fact({name})"), format!("report.constant({name:?}, api::{name});"))
                }
            }
        }
        let is_known = |name: &&&str| {
            name.contains("::") || inventory.declarations.contains_key(**name) || legacy.contains_key(**name)
        };
        for name in in_rust.iter().filter(|name| !is_known(name)) {
            // Rust names a struct that is defined inside another `Outer_Inner`.
            if !inventory.nested_tags.iter().any(|tag| name.ends_with(&format!("_{tag}"))) {
                questions.statements.push(format!("report.leaked({name:?});"));
            }
        }
        questions
    }

    fn ask(&mut self, fact: String, statement: String) {
        self.facts.push(fact);
        self.statements.push(statement);
    }

    fn absent(&mut self, name: &str) {
        let exclusion =
            EXCLUSIONS.iter().find(|(prefixes, _)| prefixes.iter().any(|prefix| name.starts_with(prefix)));
        self.statements.push(match exclusion {
            Some((_, reason)) => format!("report.excluded({reason:?});"),
            None => format!("report.missing({name:?});"),
        });
    }

    fn of_type(&mut self, name: &str, members: &[Member]) {
        self.ask(format!("LAYOUT({name})"), format!("report.layout::<api::{name}>({name:?});"));
        for Member { path, is_bit_field } in members {
            let index = |step: &Step| if step.is_indexed { "[0]" } else { "" };
            let in_c = path.iter().map(|step| step.name.clone() + index(step)).collect::<Vec<_>>().join(".");
            let place = |steps: &[Step]| {
                steps.iter().fold("(*value)".to_owned(), |outer, step| match (&step.name, index(step)) {
                    (name, index) if step.is_in_anonymous => format!("(*{outer}.{name}_mut()){index}"),
                    (name, index) if RUST_WORDS.contains(&name.as_str()) => format!("{outer}.{name}_{index}"),
                    (name, index) => format!("{outer}.{name}{index}"),
                })
            };
            let label = format!("{name}.{in_c}");
            match path.split_last() {
                Some((last, outer)) if *is_bit_field => self.ask(
                    format!("BITS({name}, {in_c})"),
                    format!("report.bits({label:?}, |value: &mut api::{name}| {}.set_{}(!0));", place(outer), last.name),
                ),
                _ => self.ask(
                    format!("FIELD({name}, {in_c})"),
                    format!("{{ let value = blank::<api::{name}>(); report.field({label:?}, value.addr(), &raw const {}); }}", place(path)),
                ),
            }
        }
    }

    fn of_constructor(&mut self, name: &str, function: &Function) {
        let list =
            |form: fn(usize) -> String| (1..=function.parameters).map(form).collect::<Vec<_>>().join(", ");
        self.ask(
            format!("digest_of({name}({}))", list(|n| format!("Argument{{{n}}}"))),
            format!(
                "report.constructed({name:?}, const {{ api::{name}({}) }});",
                list(|n| format!("{n}_usize as _"))
            ),
        );
    }

    fn of_function(&mut self, name: &str, symbol: &str, function: &Function, per_thread: bool) {
        let path = if per_thread { format!("per_thread::{name}") } else { name.into() };
        let symbol = match self.subject.binding {
            Binding::LinkedToDriver => return,
            Binding::Lazy => {
                let arguments = vec!["zero()"; function.parameters].join(", ");
                let call = format!("watch_loader(); _ = api::{path}({arguments});");
                return self.statements.push(format!("{call} report.looked_up({path:?}, {symbol:?});"));
            }
            Binding::Wrapped if function.is_inline => {
                format!("{symbol}_hip_runtime_sys{}", if per_thread { "_per_thread" } else { "" })
            }
            Binding::Wrapped | Binding::Linked => symbol.into(),
        };
        self.statements.push(format!("report.linked({path:?}, {symbol:?}, api::{path} as *const ());"));
        self.symbols.push(symbol);
    }

    pub fn facts_source(&self) -> String {
        format!("{}#include \"facts.h\"\nDEFINE_FACTS({})\n", self.subject.source, self.facts.join(",\n"))
    }

    pub fn round_trips_source(&self) -> String {
        let Subject { source, name, .. } = self.subject;
        let round_trips: String =
            self.by_value.iter().map(|record| format!("ROUND_TRIP({name}, {record})\n")).collect();
        format!("{source}#include \"round_trip.h\"\n{round_trips}")
    }

    /// With no header, so that each name is the symbol itself.
    pub fn symbols_source(&self) -> String {
        let declarations: String = self.symbols.iter().map(|symbol| format!("void {symbol}();\n")).collect();
        let (name, list) =
            (self.subject.name, self.symbols.iter().map(|symbol| format!("{symbol},\n")).collect::<String>());
        format!("extern \"C\" {{\n{declarations}void (*abi_{name}_symbols[])() = {{\n{list}nullptr}};\n}}\n")
    }

    pub fn rust_source(&self) -> String {
        let Subject { name, rust_path, is_for_nvcc, .. } = self.subject;
        let round_trips = self.by_value.iter().map(|record| {
            format!(
                "round_trip!(report, {record}, \"abi_{name}_take_{record}\", \"abi_{name}_give_{record}\");"
            )
        });
        let statements: Vec<_> = self.statements.iter().cloned().chain(round_trips).collect();
        // rustc is slow on one long function.
        let parts: String = statements
            .chunks(50)
            .map(|part| format!("|report| unsafe {{\n{}\n}},\n", part.join("\n")))
            .collect();
        let compilers = if *is_for_nvcc {
            format!("\"C++\" abi_{name}_host, \"nvcc\" abi_{name}_nvcc")
        } else {
            format!("\"C++\" abi_{name}_host")
        };
        format!("subject! {{ {name}, {rust_path}, abi_{name}_symbols, [{compilers}], [\n{parts}] }}\n")
    }
}
