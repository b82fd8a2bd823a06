//! Runs bindgen: once over the declarations, and over the preprocessor alone for what macros expand to.

use super::{docs, stand_ins};
use crate::error::{Result, bail, error};
use crate::sys::api::{Api, INLINE_C_FLAGS, WRAPPER_MARK};
use crate::target::Target;
use crate::{cargo, files};
use bindgen::callbacks::{
    DiscoveredItem, DiscoveredItemId, ParseCallbacks, SourceLocation, Token, TokenKind,
};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use syn::{Expr, ExprLit, Item, Lit};

pub struct Header {
    pub items: Vec<Item>,
    /// The names of its object-like macros.
    pub macros: Vec<String>,
    pub deprecated: BTreeSet<String>,
    /// bindgen's C wrappers of its inline functions.
    pub wrappers: String,
}

/// What each name becomes in C code that includes the header.
pub type Expansions = BTreeMap<String, String>;

pub struct Parser<'a> {
    api: &'a Api<'a>,
    wrapper: &'a str,
    scratch: &'a Path,
    stand_ins: PathBuf,
    arguments: Vec<String>,
}

impl<'a> Parser<'a> {
    pub fn new(api: &'a Api, wrapper: &'a Path, target: &Target, scratch: &'a Path) -> Result<Self> {
        load_libclang()?;
        let stand_ins = stand_ins::write(scratch)?;
        // Under C99, CUtensorMap silently loses its alignment.
        let mut arguments: Vec<String> =
            ["-xc", "-std=c11", "-nostdinc"].iter().chain(&INLINE_C_FLAGS).map(|&flag| flag.into()).collect();
        arguments.push(format!("--target={}", target.0));
        arguments.push(format!("-I{}", cargo::text(&stand_ins)?));
        for dir in api.include_dirs() {
            arguments.push(format!("-I{}", cargo::text(dir)?));
        }
        arguments.extend(api.hip.map(|platform| format!("-D{}", platform.define())));
        arguments.extend(api.features.iter().map(|feature| format!("-DFEATURE_{}", feature.to_uppercase())));
        Ok(Self { api, wrapper: cargo::text(wrapper)?, scratch, stand_ins, arguments })
    }

    fn builder(&self) -> bindgen::Builder {
        let builder = bindgen::builder().clang_args(&self.arguments).detect_include_paths(false);
        builder.use_core().formatter(bindgen::Formatter::None).disable_header_comment()
    }

    fn run(&self, builder: bindgen::Builder) -> Result<Vec<Item>> {
        let text =
            builder.generate().map_err(|cause| self.api.cannot_compile(&cause.to_string()))?.to_string();
        Ok(syn::parse_file(&text).map_err(|cause| error!("bindgen wrote invalid Rust: {cause}"))?.items)
    }

    /// The folders whose files are this API. HIP's may stand beside the C library's.
    fn own_dirs(&self) -> Vec<PathBuf> {
        let below = if self.api.hip.is_some() { "hip" } else { "" };
        self.api.toolkit.include_dirs.iter().map(|dir| dir.join(below)).collect()
    }

    pub fn parse(&self) -> Result<Header> {
        let observed = Rc::new(RefCell::default());
        let wrappers_file = self.scratch.join(format!("{}-wrappers.c", self.api.name));
        // bindgen writes it only if there are inline functions.
        files::write(&wrappers_file, "")?;
        let mut builder = self
            .builder()
            .header(self.wrapper)
            .parse_callbacks(Box::new(Observer(Rc::clone(&observed))))
            .default_enum_style(bindgen::EnumVariation::NewType { is_bitfield: false, is_global: true })
            .prepend_enum_name(false)
            .derive_debug(false)
            .wrap_static_fns(true)
            .wrap_static_fns_path(&wrappers_file)
            .wrap_static_fns_suffix(WRAPPER_MARK)
            .blocklist_function("_.*");
        for dir in self.own_dirs() {
            builder = builder.allowlist_file(pattern_of_files_below(cargo::text(&dir)?));
        }
        for pattern in self.api.excluded {
            builder = builder.blocklist_item(pattern);
        }

        let (mut items, mut macros) = (vec![], vec![]);
        for item in self.run(builder)? {
            match string_constant(&item) {
                Some((name, value)) if value == MACRO_MARK => macros.push(name),
                _ => items.push(item),
            }
        }
        let Observed { included, functions } = observed.take();
        self.refuse_foreign_headers(&included)?;
        Ok(Header {
            items,
            macros,
            deprecated: deprecated(&functions)?,
            wrappers: files::read(&wrappers_file)?,
        })
    }

    fn refuse_foreign_headers(&self, included: &[PathBuf]) -> Result<()> {
        let mut dirs = self.own_dirs();
        dirs.push(self.stand_ins.clone());
        dirs.extend(self.api.cuda.iter().flat_map(|cuda| cuda.include_dirs.clone()));
        match included.iter().find(|file| !dirs.iter().any(|dir| file.starts_with(dir))) {
            None => Ok(()),
            Some(file) => bail!(
                "the toolkit {} lacks a header, and {} would be read in its place. Complete the toolkit, \
                 and check CPATH and BINDGEN_EXTRA_CLANG_ARGS.",
                self.api.toolkit,
                file.display()
            ),
        }
    }

    /// Asks the preprocessor, because bindgen keeps a macro's first definition and drops most kinds.
    pub fn expand(&self, names: &[String], define: Option<&str>) -> Result<Expansions> {
        let lines: String = names.iter().map(|name| format!("TEXT({name}) \"\\n\"\n")).collect();
        let probe = self.scratch.join("expansions.h");
        let text = "#define QUOTE(...) #__VA_ARGS__\n#define TEXT(...) QUOTE(__VA_ARGS__)\n";
        files::write(&probe, &format!("{text}static const char *const expansions = \"\" {lines};\n"))?;
        let builder = self.builder().header(cargo::text(&probe)?).allowlist_var("expansions");
        let builder =
            builder.clang_args(define.map(|name| format!("-D{name}"))).clang_args(["-imacros", self.wrapper]);
        let Some((_, text)) = self.run(builder)?.iter().find_map(string_constant) else {
            bail!("libclang did not expand the macros of {}", self.wrapper)
        };
        Ok(names.iter().cloned().zip(text.lines().map(String::from)).collect())
    }
}

/// bindgen would panic without it.
fn load_libclang() -> Result<()> {
    if clang_sys::is_loaded() {
        return Ok(());
    }
    cargo::watch_variable("LIBCLANG_PATH");
    clang_sys::load().map_err(|cause| {
        error!(
            "cannot load libclang, which reads the headers: {cause}\nInstall libclang-dev (Debian, Ubuntu), \
             clang-devel (Fedora) or LLVM (Windows), or set LIBCLANG_PATH to its folder. To build without it, \
             set CUDA_HIP_BINDINGS to saved bindings."
        )
    })
}

/// A regular expression in which the path is only text.
fn pattern_of_files_below(dir: &str) -> String {
    let escape =
        |c: char| if matches!(c, '/' | '\\') { r"[/\\]+".into() } else { format!(r"\x{{{:x}}}", c as u32) };
    format!(r"{}[/\\].*", dir.trim_end_matches(['/', '\\']).chars().map(escape).collect::<String>())
}

fn string_constant(item: &Item) -> Option<(String, String)> {
    let Item::Const(constant) = item else { return None };
    let Expr::Lit(ExprLit { lit: Lit::ByteStr(bytes), .. }) = &*constant.expr else { return None };
    Some((constant.ident.to_string(), String::from_utf8_lossy(&bytes.value()).trim_end_matches('\0').into()))
}

/// bindgen does not see attributes, but each vendor writes a macro with this word before the name.
fn deprecated(functions: &[(String, SourceLocation)]) -> Result<BTreeSet<String>> {
    let (mut sources, mut deprecated) = (BTreeMap::new(), BTreeSet::new());
    for (name, SourceLocation { file_name, line, col, .. }) in functions {
        let Some(file) = file_name else { continue };
        if !sources.contains_key(file) {
            sources.insert(file, files::read(file.as_ref())?.lines().map(String::from).collect::<Vec<_>>());
        }
        let Some((own_line, above)) = sources[file].get(..*line).and_then(<[_]>::split_last) else {
            continue;
        };
        let ends_something_else =
            |line: &str| line.ends_with([';', '}', '/']) || line.starts_with(['#', '/']);
        let above = above.iter().rev().map(|line| line.trim()).take_while(|line| !ends_something_else(line));
        if above.chain(own_line.get(..col - 1)).any(|text| text.contains("DEPRECATED")) {
            deprecated.insert(name.clone());
        }
    }
    Ok(deprecated)
}

/// Every macro is given this value, so that bindgen reports each one that is in the allowed files.
const MACRO_MARK: &str = "macro";

#[derive(Debug, Default)]
struct Observed {
    included: Vec<PathBuf>,
    functions: Vec<(String, SourceLocation)>,
}

#[derive(Debug)]
struct Observer(Rc<RefCell<Observed>>);

impl ParseCallbacks for Observer {
    fn modify_macro(&self, _name: &str, tokens: &mut Vec<Token>) {
        tokens.truncate(1);
        tokens.push(Token { kind: TokenKind::Literal, raw: format!("{MACRO_MARK:?}").into_bytes().into() });
    }

    fn include_file(&self, file: &str) {
        self.0.borrow_mut().included.push(file.into());
    }

    fn read_env_var(&self, name: &str) {
        cargo::watch_variable(name);
    }

    fn process_comment(&self, comment: &str) -> Option<String> {
        Some(docs::summary(comment))
    }

    fn new_item_found(&self, _: DiscoveredItemId, item: DiscoveredItem, location: Option<&SourceLocation>) {
        if let (DiscoveredItem::Function { final_name }, Some(location)) = (item, location) {
            self.0.borrow_mut().functions.push((final_name, location.clone()));
        }
    }
}
