//! Compiles the wrappers through which Rust calls a header's inline functions.
//!
//! An inline function may call a library that is bound lazily, and a program that imported that symbol could not start
//! without the library. So each such symbol gets a new name, under which Rust defines a jump to its own lazy function.

use super::binaries;
use super::names::{NameKind, identifier, wrapper_suffix};
use super::quirks::{INLINE_C_FLAGS, Inline, Language, WRAPPER_MARK};
use super::request::Request;
use super::saved::Contents;
use crate::sources;
use cuda_hip_toolkit::{Result, bail, files, host_compiler, link, programs};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// Links the wrappers into the crate, and returns the Rust that they need beside the items.
pub fn compile(request: &Request, name: &str, contents: &Contents) -> Result<String> {
    let foundation = &request.foundation;
    let toolkits = [&foundation.toolkit].into_iter().chain(&foundation.cuda_under_hip);
    if toolkits.into_iter().any(|toolkit| toolkit.root.is_none()) {
        return link::impossible(request.builder.sources.api, &foundation.toolkit).map(|()| String::new());
    }
    if request.headers.len() < request.builder.headers.len() {
        bail!(
            "the inline functions of the bindings `{name}` are compiled in every build, so install their headers"
        );
    }
    let (functions, suffix) = (functions_in_rust(request, contents), wrapper_suffix(name));
    let mut start = String::from("#ifdef __GNUC__\n");
    start.extend(
        functions.keys().map(|symbol| format!("#pragma redefine_extname {symbol} {symbol}{suffix}\n")),
    );
    start += &format!("#endif\n{}", request.prelude);
    start +=
        &request.headers.iter().map(|header| sources::include_line(header)).collect::<Result<String>>()?;

    let modes = match (request.quirks.inline, &request.quirks.per_thread) {
        (Inline::Wrapped([usual, own]), Some(mode)) => {
            vec![(String::new(), usual), (format!("#define {}\n", mode.define), own)]
        }
        (Inline::Wrapped([usual, _]), None) => vec![(String::new(), usual)],
        _ => vec![(String::new(), "")],
    };
    let (mut objects, mut undefined) = (vec![], BTreeSet::new());
    for (index, (define, end)) in modes.into_iter().enumerate() {
        let source = format!("{define}{start}{}\n", contents.wrappers.replace(WRAPPER_MARK, end));
        objects.push(compile_one(request, request.scratch.join(format!("wrappers-{index}")), &source)?);
        undefined.extend(binaries::undefined_in(&objects[index])?);
    }

    // With saved bindings, the libraries have not been read yet.
    let exports = request.exports.clone().or_else(|| super::library::exports(request, &contents.libraries));
    let (mut rust, exports) = (String::new(), exports.unwrap_or_default());
    for symbol in &undefined {
        // MSVC lacks the pragma, and it leaves C++'s own symbols alone. Rust then defines the symbol itself.
        match functions.get(symbol.strip_suffix(&suffix).unwrap_or(symbol)) {
            Some(path) => rust += &format!("{}::forward!({symbol:?} => {path});\n", foundation.support),
            None if exports.contains(symbol) && !request.builder.is_linked => bail!(
                "an inline function of the bindings `{name}` uses `{symbol}`, which they cannot reach lazily. \
                 `skip` that function, or use `link(true)`."
            ),
            None => {}
        }
    }
    let needs_cpp =
        undefined.iter().any(|symbol| ["_Z", "__cxa", "__gxx"].iter().any(|start| symbol.starts_with(start)));
    let language = if needs_cpp { cuda_hip_toolkit::Language::Cpp } else { cuda_hip_toolkit::Language::C };
    host_compiler::link_archive(&format!("{}_wrappers", identifier(name)), &objects, language, None)?;
    Ok(rust)
}

/// The path in Rust of each function that may be bound lazily, by its symbol.
fn functions_in_rust(request: &Request, contents: &Contents) -> BTreeMap<String, String> {
    let upstream = request.foundation.upstream.iter().map(|module| (module.path.as_str(), &module.names));
    let is_lazy = !request.builder.libraries.is_empty() && !request.builder.is_linked;
    let mut functions = BTreeMap::new();
    for (module, names) in upstream.chain(is_lazy.then_some(("self", &contents.names))) {
        for (path, _) in names.0.iter().filter(|(_, kind)| **kind == NameKind::Symbol) {
            let name = path.trim_start_matches("per_thread::");
            functions.extend((!name.contains("::")).then(|| (name.into(), format!("{module}::{path}"))));
        }
    }
    let renamed = contents.wrappers.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(" is "));
    functions
        .extend(renamed.filter(|_| is_lazy).map(|(symbol, name)| (symbol.into(), format!("self::{name}"))));
    functions
}

fn compile_one(request: &Request, stem: PathBuf, source: &str) -> Result<PathBuf> {
    let is_c = request.quirks.language == Language::C;
    let (file, object) = (stem.with_extension(if is_c { "c" } else { "cpp" }), stem.with_extension("o"));
    files::write(&file, source)?;
    let language = if is_c { cuda_hip_toolkit::Language::C } else { cuda_hip_toolkit::Language::Cpp };
    // They are optimised whatever the profile, because they stand between every call and the library.
    let tool = host_compiler::for_headers(language, 2, &request.include_dirs, &request.defines)?;
    let mut command = tool.to_command();
    command.args(&request.builder.flags).args(host_compiler::readable_object_flags(&tool));
    command.args(if is_c && !tool.is_like_msvc() { &INLINE_C_FLAGS[..] } else { &[] });
    command.args(host_compiler::output_flags(tool.is_like_msvc(), &object)).arg(file);
    programs::run(&mut command).map_err(|failure| request.cannot_compile(&failure.to_string()))?;
    Ok(object)
}
