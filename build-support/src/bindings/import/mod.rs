//! Turns a header into the model. bindgen gives the types and signatures, and libclang is asked for the rest.

mod clang;
mod comments;
mod constants;
mod device_code;
mod doxygen;
mod limits;
mod lines;
mod padding;
mod select;
mod stand_ins;
mod survey;
mod syntax;

use super::model::{Definition, Item, Model, Type};
use super::quirks::{INLINE_C_FLAGS, WRAPPER_MARK};
use super::request::{Origin, Request};
use crate::error::{Result, bail};
use crate::{cargo, files, sources};
use bindgen::callbacks::{MacroParsingBehavior, ParseCallbacks};
use clang::Unit;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;
use survey::{Declaration, Kind, Survey};

/// The model, and the files of the user's own that it was made from.
pub fn import(request: &Request) -> Result<(Model, BTreeSet<PathBuf>)> {
    let parser = Parser::new(request)?;
    let options = clang_sys::CXTranslationUnit_DetailedPreprocessingRecord;
    let unit = parser.parse_with("survey", &format!("#include \"{}\"\n", parser.wrapper()?), &[], options)?;
    let (mut files, mut errors) = (BTreeSet::new(), vec![]);
    for file in unit.files() {
        if !file.starts_with(&request.scratch) {
            files.insert(file);
        }
    }
    if !request.quirks.is_c {
        files.iter().try_for_each(|file| cargo::watch(file))?;
    }
    for (_, message) in unit.errors() {
        errors.push(message);
    }
    if !errors.is_empty() {
        return Err(request.cannot_compile(&errors.join("\n")));
    }
    parser.refuse_foreign_headers(&files)?;

    let survey = Survey::of(&unit, request);
    let (mut users, mut names) = (BTreeSet::new(), BTreeSet::new());
    for (file, origin) in survey.origins.iter() {
        if *origin == Origin::Users {
            users.insert(file.clone());
        }
    }
    for Declaration { name, kind, .. } in &survey.declarations {
        if matches!(kind, Kind::Macro | Kind::Function { .. })
            && request.skip_reason(name).is_none()
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        {
            names.insert(name.as_str());
        }
    }
    let expansions = constants::expand(&parser, &names, None)?;
    let constants = constants::evaluate(&parser, &expansions)?;

    let mut per_thread = BTreeMap::new();
    if let Some(mode) = &request.quirks.per_thread {
        for (name, variant) in constants::expand(&parser, &names, Some(mode.define))?.iter() {
            if expansions[name] != *variant {
                per_thread.insert(name.clone(), variant.clone());
            }
        }
    }

    let (output, wrappers) = parser.run_bindgen(&survey, &constants)?;
    let model = select::select(
        request,
        survey,
        output,
        select::Macros { expansions: &expansions, constants },
        &wrappers,
    );
    let mut model = Model { per_thread, ..model };
    share_docs_with_variants(&mut model, &expansions);
    Ok((model, users))
}

/// A header that declares a per-thread variant beside the usual function describes only the usual one.
fn share_docs_with_variants(model: &mut Model, expansions: &BTreeMap<String, String>) {
    let position = |items: &[Item], name: &String| items.binary_search_by(|item| item.name.cmp(name)).ok();
    for (name, variant) in model.per_thread.iter() {
        if let (Some(usual), Some(variant)) =
            (position(&model.items, &expansions[name]), position(&model.items, variant))
            && model.items[variant].docs.is_empty()
        {
            model.items[variant].docs = model.items[usual].docs.clone();
        }
    }
}

struct Parser<'a> {
    request: &'a Request<'a>,
    arguments: Vec<String>,
}

impl<'a> Parser<'a> {
    fn new(request: &'a Request) -> Result<Self> {
        clang::load_library()?;
        let mut arguments =
            vec![format!("--target={}", request.target.0), "-ferror-limit=0".into(), "-w".into()];
        if request.quirks.is_c {
            // Under C99, CUtensorMap silently loses its alignment.
            arguments.append(&mut vec!["-xc".into(), "-std=c11".into(), "-nostdinc".into()]);
            INLINE_C_FLAGS.iter().for_each(|flag| arguments.push(flag.to_string()));
            arguments.push(format!("-I{}", cargo::text(&stand_ins::write(&request.scratch)?)?));
        } else {
            arguments.append(&mut vec!["-xc++".into(), "-std=c++17".into()]);
        }
        for dir in &request.include_dirs {
            arguments.push(format!("-I{}", cargo::text(dir)?));
        }
        for (name, value) in &request.defines {
            arguments.push(format!("-D{name}={value}"));
        }
        let mut parser = Self { request, arguments };
        let marks = if request.has_users_header() { device_code::marks() } else { String::new() };
        let mut includes = String::new();
        for header in &request.headers {
            includes += &sources::include_line(header)?;
        }
        files::write(&parser.file("wrapper"), &format!("{}{marks}{includes}", request.prelude))?;
        if request.has_users_header() {
            let mut remapped = device_code::hide_bodies(&parser)?;
            parser.arguments.append(&mut remapped);
        }
        Ok(parser)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.request.scratch.join(format!("{name}.h"))
    }

    /// The header that includes the others.
    fn wrapper(&self) -> Result<String> {
        Ok(cargo::text(&self.file("wrapper"))?.into())
    }

    fn parse_with(
        &self,
        name: &str,
        source: &str,
        more: &[String],
        options: clang_sys::CXTranslationUnit_Flags,
    ) -> Result<Unit> {
        Unit::parse(
            &self.file(name),
            source,
            &[&self.arguments, more, &extra_arguments(self.request)].concat(),
            options,
        )
    }

    /// With stand-ins for the C library, a file from anywhere else means that the toolkit lacks one.
    fn refuse_foreign_headers(&self, included: &BTreeSet<PathBuf>) -> Result<()> {
        let Request { quirks, headers, vendor_dirs, .. } = self.request;
        let is_expected =
            |file: &&PathBuf| headers.contains(file) || vendor_dirs.iter().any(|dir| file.starts_with(dir));
        match included.iter().find(|file| quirks.is_c && !is_expected(file)) {
            None => Ok(()),
            Some(file) => bail!(
                "the toolkit {} lacks a header, and {} would be read in its place. Complete the toolkit, \
                 and check CPATH and BINDGEN_EXTRA_CLANG_ARGS.",
                self.request.foundation.toolkit,
                file.display()
            ),
        }
    }

    /// What bindgen makes of the bound files, and its C wrappers of their inline functions.
    fn run_bindgen(
        &self,
        survey: &Survey,
        constants: &BTreeMap<String, Definition>,
    ) -> Result<(syntax::Output, String)> {
        let wrappers_file = self.request.scratch.join("wrappers.c");
        // bindgen writes it only if there are inline functions.
        files::write(&wrappers_file, "")?;
        let comments = Rc::new(RefCell::new(vec![]));
        let mut builder = bindgen::builder()
            .clang_args(&self.arguments)
            .header(self.wrapper()?)
            .detect_include_paths(false)
            .use_core()
            .record_matches(false)
            .formatter(bindgen::Formatter::None)
            .disable_header_comment()
            .parse_callbacks(Box::new(Callbacks(comments.clone())))
            .with_codegen_config(
                bindgen::CodegenConfig::TYPES
                    | bindgen::CodegenConfig::FUNCTIONS
                    | bindgen::CodegenConfig::VARS,
            )
            .default_enum_style(bindgen::EnumVariation::NewType { is_bitfield: false, is_global: true })
            .default_non_copy_union_style(bindgen::NonCopyUnionStyle::ManuallyDrop)
            .translate_enum_integer_types(true)
            .prepend_enum_name(false)
            .disable_name_namespacing()
            .derive_debug(false)
            .wrap_static_fns(self.request.quirks.is_c)
            .wrap_static_fns_path(&wrappers_file)
            .wrap_static_fns_suffix(WRAPPER_MARK);
        if !self.request.quirks.is_c {
            builder = builder.opaque_type("std::.*");
        }
        let any_namespace = |name: &str| format!("(.*::)?{}", name.replace('_', "(_|::)"));
        let (mut bound, mut wanted) = (BTreeSet::new(), BTreeSet::new());
        let mut want = |definition: &Definition| {
            for of_type in definition.clone().types() {
                of_type.walk(false, &mut |part, _| {
                    if let Type::Named(name) = part {
                        wanted.insert(name.clone());
                    }
                });
            }
        };
        constants.iter().for_each(|(_, definition)| want(definition));
        for declaration in &survey.declarations {
            if declaration.origin != Origin::Vendor {
                bound.insert(&declaration.file);
            }
            match &declaration.kind {
                Kind::Type { is_scoped_enum: true, .. } => {
                    builder = builder.newtype_enum(any_namespace(&declaration.name))
                }
                Kind::Type { is_record: true, .. } if declaration.problem.is_some() => {
                    builder = builder.opaque_type(any_namespace(&declaration.name))
                }
                Kind::Function { is_inline: true, .. }
                    if self.request.quirks.is_c
                        && (declaration.name.starts_with('_')
                            || self.request.skip_reason(&declaration.name).is_some()) =>
                {
                    builder = builder.blocklist_function(&declaration.name)
                }
                Kind::Constant(definition) => want(definition),
                _ => {}
            }
        }
        // The three crates' headers include nothing of the system's, so unless one lies over another, all is wanted.
        if !self.request.quirks.is_c || self.request.foundation.cuda_under_hip.is_some() {
            builder = builder.allowlist_file(pattern_of_files(bound)?);
            builder = builder.allowlist_type(format!("(.*::)?({})", Vec::from_iter(wanted).join("|")));
        } else {
            // There is then nothing more to reach, and bindgen would be slow to find that out.
            builder = builder.allowlist_recursively(false);
        }
        let text =
            builder.generate().map_err(|cause| self.request.cannot_compile(&cause.to_string()))?.to_string();
        Ok((syntax::read(&text, &comments.take())?, files::read(&wrappers_file)?))
    }
}

/// bindgen adds these to its own parse, so the others must have them too.
fn extra_arguments(request: &Request) -> Vec<String> {
    let target = &request.target.0;
    let suffixes = [format!("_{target}"), format!("_{}", target.replace('-', "_")), String::new()];
    let value =
        suffixes.iter().find_map(|suffix| std::env::var(format!("BINDGEN_EXTRA_CLANG_ARGS{suffix}")).ok());
    value.map_or(vec![], |value| shlex::split(&value).unwrap_or(vec![value]))
}

/// A regular expression for these files, with each folder in it once. bindgen tries it on every item, and a build script is not optimised.
fn pattern_of_files(files: BTreeSet<&PathBuf>) -> Result<String> {
    let mut by_folder = BTreeMap::new();
    for file in files.iter() {
        let (path, name) = (cargo::text(file)?, files::name(file));
        by_folder.entry(&path[..path.len() - name.len()]).or_insert_with(Vec::new).push(pattern_of(name));
    }
    let folders =
        by_folder.iter().map(|(folder, names)| format!("{}({})", pattern_of(folder), names.join("|")));
    Ok(folders.collect::<Vec<_>>().join("|"))
}

/// A regular expression in which the path is only text.
fn pattern_of(path: &str) -> String {
    let escape = |c: char| match c {
        '/' | '\\' => r"[/\\]+".into(),
        _ if c.is_alphanumeric() => c.to_string(),
        _ => format!(r"\x{{{:x}}}", c as u32),
    };
    path.chars().map(escape).collect()
}

/// Keeps the comments and gives bindgen their indexes, because long strings are slow to print as Rust and parse again.
#[derive(Debug)]
struct Callbacks(Rc<RefCell<Vec<String>>>);

impl ParseCallbacks for Callbacks {
    fn will_parse_macro(&self, _: &str) -> MacroParsingBehavior {
        MacroParsingBehavior::Ignore
    }

    fn read_env_var(&self, name: &str) {
        cargo::watch_variable(name);
    }

    fn process_comment(&self, comment: &str) -> Option<String> {
        let mut comments = self.0.borrow_mut();
        comments.push(doxygen::markdown(comment));
        Some((comments.len() - 1).to_string())
    }
}
