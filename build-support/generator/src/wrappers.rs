//! Compiles the wrappers through which Rust calls a header's inline functions.
//!
//! An inline function may call a library that is bound lazily, and a program that imported that symbol could not start
//! without the library. So each such symbol gets a new name, under which Rust defines a jump to its own lazy function.

use crate::binaries;
use crate::contents::Contents;
use crate::input::{Context, INLINE_C_FLAGS, Includes, Inline, Toolkits, WRAPPER_MARK};
use crate::names::{NameKind, Names, as_identifier, wrapper_suffix};
use crate::output::Forward;
use cuda_hip_toolkit::{Language, Result, bail, files, host_compiler, link, programs};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

pub struct Wrappers<'a> {
    /// The name that the bindings are written under.
    pub name: &'a str,
    pub toolkits: &'a Toolkits,
    pub context: &'a Context,
    pub includes: &'a Includes,
    pub contents: &'a Contents,
    /// If the bindings' own library is bound lazily, what it is known to export.
    pub lazy_exports: Option<HashSet<String>>,
}

impl Wrappers<'_> {
    /// Links them into the crate, and returns the symbols that the crate must define for them.
    pub fn compile(&self) -> Result<Vec<Forward>> {
        if self.toolkits.all().any(|toolkit| toolkit.root.is_none()) {
            return link::impossible(self.toolkits.api(), &self.toolkits.main).map(|()| vec![]);
        }
        let (functions, suffix) = (self.lazy_functions(), wrapper_suffix(self.name));
        let pragmas: String = functions
            .keys()
            .map(|symbol| format!("#pragma redefine_extname {symbol} {symbol}{suffix}\n"))
            .collect();
        let start =
            format!("#ifdef __GNUC__\n{pragmas}#endif\n{}{}", self.includes.prelude, self.includes.lines()?);

        let (mut objects, mut undefined) = (vec![], BTreeSet::new());
        for (index, (define, end)) in self.stream_modes().into_iter().enumerate() {
            let source = format!("{define}{start}{}\n", self.contents.wrappers.replace(WRAPPER_MARK, end));
            objects.push(self.compile_one(self.context.scratch.join(format!("wrappers-{index}")), &source)?);
            undefined.extend(binaries::undefined_in(&objects[index])?);
        }

        let mut forwards = vec![];
        for symbol in &undefined {
            // MSVC lacks the pragma, and it leaves C++'s own symbols alone. Rust then defines the symbol itself.
            match functions.get(symbol.strip_suffix(&suffix).unwrap_or(symbol)) {
                Some(path) => forwards.push(Forward { symbol: symbol.clone(), function: path.clone() }),
                None if self.lazy_exports.as_ref().is_some_and(|exports| exports.contains(symbol)) => bail!(
                    "an inline function of the bindings `{}` uses `{symbol}`, which they cannot reach lazily. \
                     `skip` that function, or use `link(true)`.",
                    self.name
                ),
                None => {}
            }
        }
        let is_of_cpp =
            |symbol: &String| ["_Z", "__cxa", "__gxx"].iter().any(|start| symbol.starts_with(start));
        let language = if undefined.iter().any(is_of_cpp) { Language::Cpp } else { Language::C };
        host_compiler::link_archive(
            &format!("{}_wrappers", as_identifier(self.name)),
            &objects,
            language,
            None,
        )?;
        Ok(forwards)
    }

    /// For each compilation, the definition that selects its stream mode and what ends its wrappers' names.
    fn stream_modes(&self) -> Vec<(String, &str)> {
        let Inline::Wrapped([usual, own]) = self.context.rules.inline else {
            return vec![(String::new(), "")];
        };
        let per_thread =
            self.context.quirks.per_thread.as_ref().map(|mode| (format!("#define {}\n", mode.define), own));
        [(String::new(), usual)].into_iter().chain(per_thread).collect()
    }

    /// The path in Rust of each function that may be bound lazily, by its symbol.
    fn lazy_functions(&self) -> BTreeMap<String, String> {
        let mut functions = BTreeMap::new();
        let mut add = |module: &str, names: &Names| {
            for (path, _) in names.0.iter().filter(|(_, kind)| **kind == NameKind::Symbol) {
                let name = path.trim_start_matches("per_thread::");
                functions.extend((!name.contains("::")).then(|| (name.into(), format!("{module}::{path}"))));
            }
        };
        self.context.upstream.modules().for_each(|module| add(&module.path.to_string(), &module.names));
        if self.lazy_exports.is_some() {
            add("self", &self.contents.names);
            functions.extend(
                self.contents.renamed.iter().map(|(symbol, name)| (symbol.clone(), format!("self::{name}"))),
            );
        }
        functions
    }

    fn compile_one(&self, stem: PathBuf, source: &str) -> Result<PathBuf> {
        let (language, Includes { dirs, defines, flags, .. }) = (self.context.rules.language, self.includes);
        let (file, object) = (stem.with_extension(language.extension()), stem.with_extension("o"));
        files::write(&file, source)?;
        // They are optimised whatever the profile, because they stand between every call and the library.
        let tool = host_compiler::for_headers(language, 2, dirs, defines)?;
        let mut command = tool.to_command();
        command.args(flags).args(host_compiler::readable_object_flags(&tool));
        command.args(if language == Language::C && !tool.is_like_msvc() { &INLINE_C_FLAGS[..] } else { &[] });
        command.args(host_compiler::output_flags(tool.is_like_msvc(), &object)).arg(file);
        programs::run(&mut command).map_err(|failure| self.includes.cannot_compile(&failure.to_string()))?;
        Ok(object)
    }
}
