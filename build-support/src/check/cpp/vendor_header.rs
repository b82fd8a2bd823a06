//! Lists a header's names, because generated bindings must have all of them and no others.

use super::compilation::Compilation;
use super::inventory::{Declaration, Inventory, Owner};
use super::tokens::{Token, tokenize, words};
use cuda_hip_toolkit::toolkit::is_vendors_file;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A vendor's header, and how its bindings differ from it on purpose.
#[derive(Clone, Debug, Default)]
pub struct VendorHeader {
    /// The paths of the API's files start with one of these.
    pub own: Vec<PathBuf>,
    /// The bindings are of the header as C sees it, inline functions included.
    pub is_c: bool,
    /// The macro that selects the per-thread default stream.
    pub per_thread_define: Option<&'static str>,
    /// What ends the symbol of a compiled inline function, in the usual stream mode and in the per-thread one.
    pub wrapper_suffixes: Option<[&'static str; 2]>,
    /// Names, which may end with `*`, each with the reason why Rust lacks it.
    pub exclusions: Vec<(String, String)>,
    /// Asks nvcc about the types and constants too.
    pub is_for_nvcc: bool,
}

impl VendorHeader {
    pub(super) fn owner(&self, include_dirs: &[PathBuf], file: &Path) -> Owner {
        let is_below = |start: &PathBuf| is_vendors_file(start, file);
        match () {
            _ if ["GL/gl.h", "EGL/egl.h", "EGL/eglext.h"].iter().any(|header| file.ends_with(header)) => {
                Owner::System
            }
            _ if self.own.iter().any(is_below) => Owner::Api,
            _ if include_dirs.iter().any(is_below) => Owner::Other,
            _ => Owner::System,
        }
    }
}

pub struct Header<'a> {
    vendor_header: &'a VendorHeader,
    /// In the language that the bindings are of.
    inventory: &'a Inventory,
    usual: &'a Compilation,
    per_thread: Option<&'a Compilation>,
}

const C_TYPE_WORDS: [&str; 17] = [
    "void", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "const", "struct",
    "enum", "sizeof", "size_t", "uint32_t", "uint64_t", "nullptr",
];

impl<'a> Header<'a> {
    /// The first of the `units` is for the usual stream mode, and the second for the per-thread one if the header has that.
    pub fn new(
        vendor_header: &'a VendorHeader,
        in_c: Option<&'a Inventory>,
        units: &'a [Compilation],
    ) -> Self {
        let (usual, per_thread) =
            (&units[0], units.get(1).filter(|_| vendor_header.per_thread_define.is_some()));
        Self { vendor_header, inventory: in_c.unwrap_or(&usual.inventory), usual, per_thread }
    }

    pub fn has(&self, name: &str) -> bool {
        self.inventory.declarations.contains_key(name) || self.inventory.macros.contains(name)
    }

    pub fn declaration(&self, name: &str) -> Option<&Declaration> {
        let target = self.usual.expansion(name);
        self.inventory.declarations.get(target.trim_start_matches("struct ").trim_start_matches("enum "))
    }

    pub fn parameters(&self, name: &str) -> usize {
        if let Some(Declaration::Function(function)) = self.declaration(name) {
            function.parameters
        } else {
            0
        }
    }

    pub fn is_inline(&self, name: &str) -> bool {
        matches!(self.declaration(name), Some(Declaration::Function(function)) if function.is_inline)
    }

    pub fn is_plain_number(&self, name: &str) -> bool {
        let expansion = self.usual.expansion(name);
        words(&tokenize(expansion)).is_empty() && !expansion.contains('\'')
    }

    pub fn has_per_thread(&self, name: &str) -> bool {
        self.per_thread.is_some_and(|unit| unit.inventory.declarations.contains_key(unit.expansion(name)))
    }

    pub fn depends_on_stream_mode(&self, name: &str) -> bool {
        self.per_thread.is_some_and(|unit| unit.expansion(name) != self.usual.expansion(name))
    }

    pub fn is_wrapper(&self, symbol: &str, name: &str, is_per_thread: bool) -> bool {
        let suffix = self.vendor_header.wrapper_suffixes.map(|suffixes| suffixes[usize::from(is_per_thread)]);
        suffix.is_some_and(|suffix| symbol.strip_suffix(suffix) == Some(self.usual.expansion(name)))
    }

    /// The header's public names that are not among `in_rust`, each with the reason if that is deliberate.
    pub fn absent(
        &self,
        in_rust: &BTreeSet<String>,
        imported: &BTreeSet<&str>,
    ) -> BTreeMap<String, Option<String>> {
        let mut absent = BTreeMap::new();
        for name in self.inventory.own.union(&self.inventory.macros).filter(|name| self.is_usable(name)) {
            match self.declaration(name) {
                _ if !in_rust.contains(name) && !in_rust.contains(&format!("{name}_")) => {
                    absent.insert(name.clone(), self.exclusion(name).map(String::from));
                }
                Some(Declaration::Type(members))
                    if self.usual.expansion(name) == name && !imported.contains(name.as_str()) =>
                {
                    for member in members {
                        let by_type = member.by_type.as_ref().map(|path| format!("{name}{path}"));
                        let label = by_type
                            .filter(|label| in_rust.contains(label))
                            .unwrap_or_else(|| format!("{name}.{}", member.path));
                        // A bit field's methods are on the record that holds it, and it has one name here.
                        let accessor =
                            (member.is_in_anonymous && !member.is_bit_field).then(|| format!("{label}()"));
                        let labels = [label].into_iter().chain(accessor);
                        absent.extend(
                            labels.filter(|label| !in_rust.contains(label)).map(|label| (label, None)),
                        );
                    }
                }
                _ => {}
            }
        }
        let variants = in_rust
            .iter()
            .filter_map(|name| self.per_thread_variant(name))
            .map(|name| format!("per_thread::{name}"));
        absent.extend(variants.filter(|path| !in_rust.contains(path)).map(|path| (path, None)));
        absent
    }

    /// The function that a name stands for in per-thread mode, if the header declares that one in this mode alone.
    fn per_thread_variant(&self, name: &str) -> Option<&str> {
        let unit = self.per_thread?;
        let (variant, declaration) = unit.inventory.declarations.get_key_value(unit.expansion(name))?;
        let is_symbol = matches!(declaration, Declaration::Function(function) if !function.is_inline);
        (is_symbol && unit.inventory.own.contains(variant) && !self.has(variant)).then_some(variant)
    }

    /// Whether C code can use the name. It cannot use a guard, an attribute, or an alias of what this toolkit lacks.
    fn is_usable(&self, name: &str) -> bool {
        let tokens = tokenize(self.usual.expansion(name));
        if matches!(tokens[..], [Token::Group('{', _)]) {
            return true;
        }
        let is_declared = |word: &&str| self.inventory.declarations.contains_key(*word);
        let mentioned = words(&tokens);
        mentioned.iter().all(|word| is_declared(word) || C_TYPE_WORDS.contains(word))
            && (tokens.iter().any(|token| token.word().is_none()) || mentioned.iter().any(is_declared))
    }

    fn exclusion(&self, name: &str) -> Option<&str> {
        let listed = self
            .vendor_header
            .exclusions
            .iter()
            .find(|(pattern, _)| cuda_hip_generator::patterns::matches(pattern, name));
        match self.declaration(name) {
            _ if name.starts_with('_') => Some("reserved for the implementation"),
            Some(Declaration::Function(function)) if function.is_inline && !self.vendor_header.is_c => {
                Some("inline, so in no library")
            }
            None if self.usual.expansion(name).starts_with('{') => Some("a C initialiser list, not a value"),
            None if tokenize(self.usual.expansion(name)).contains(&Token::Mark(',')) => {
                Some("a list, not a value")
            }
            None if matches!(tokenize(self.usual.expansion(name))[..], [_, Token::Mark(':'), _]) => {
                Some("a range of bits, not a value")
            }
            _ => listed.map(|(_, reason)| reason.as_str()),
        }
    }
}

pub struct AskedFunction {
    /// In Rust.
    pub path: String,
    pub question: usize,
    pub is_constructor: bool,
}

/// What the test of a -sys crate needs in order to go on at run time: real calls, and values through real registers.
#[derive(Default)]
pub struct Observed {
    /// Those that C++ has.
    pub functions: Vec<ObservedFunction>,
    /// The structs and unions that a function takes or returns.
    pub by_value: BTreeSet<String>,
}

/// What C++ said of one function.
pub struct ObservedFunction {
    /// Below the crate, as in `per_thread::cuMemcpy`.
    pub path: String,
    /// What C++ makes of the name in the usual stream mode.
    pub expansion: String,
    /// `None` if it is inline.
    pub symbol: Option<String>,
    /// How many it takes.
    pub parameters: usize,
    /// It is a `const fn` that builds a record from its fields.
    pub is_constructor: bool,
}

impl Observed {
    pub(crate) fn of(functions: &[AskedFunction], units: &[Compilation]) -> Self {
        let mut observed = Self::default();
        for AskedFunction { path, question, is_constructor } in functions {
            let answer = units.iter().find_map(|unit| {
                Some((&unit.answers.types, unit.answers.by_question.get(*question)?.as_ref().ok()?))
            });
            let Some((types, answer)) = answer else { continue };
            let Some(parts) = types[answer.of_type].parts.first().map(|function| &types[*function].parts)
            else {
                continue;
            };
            let name = path.trim_start_matches("per_thread::");
            if !is_constructor {
                let records =
                    parts.iter().map(|part| &types[*part]).filter(|part| part.kind.ends_with("record"));
                observed.by_value.extend(records.map(|record| record.name.clone()));
            }
            observed.functions.push(ObservedFunction {
                path: path.clone(),
                expansion: units[0].expansion(name).into(),
                symbol: answer.symbol.clone(),
                parameters: parts.len().saturating_sub(1),
                is_constructor: *is_constructor,
            });
        }
        observed
    }
}
