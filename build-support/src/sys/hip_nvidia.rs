//! Compiles HIP's inline functions, which are all that HIP is on NVIDIA.

use super::api::{Api, Bindings, INLINE_C_FLAGS, WRAPPER_MARK, wrapper_suffix};
use super::{Upstream, link, locate, unusable};
use crate::error::Result;
use crate::toolkit::RUNTIME;
use crate::{HipPlatform, Toolkit, cargo, files};
use std::collections::BTreeSet;

/// Passes on what cuda-runtime-sys exports, because metadata travels one hop.
pub fn export_cuda(cuda: &Toolkit) -> Result<()> {
    for key in ["CUDART", "RPATH"] {
        if let Ok(value) = std::env::var(format!("{RUNTIME}{key}")) {
            cargo::export(key, &value);
        }
    }
    cuda.export("CUDA_")
}

/// HIP's headers include these, which come in packages of their own.
pub fn require_cuda_headers(cuda: &Toolkit) -> Result<()> {
    let headers: &[&str] = match (&cuda.root, cuda.version.major) {
        (None, _) => &[],
        (_, 11) => &["cuda_profiler_api.h"],
        _ => &["cuda_profiler_api.h", "nv/target"],
    };
    locate::require_headers(cuda, headers).map_err(|fault| unusable("CUDA", cuda, fault))
}

/// `header` has the inline functions. They call the lazily bound API `lazy`, which `lazy_header` declares,
/// through pointers that Rust defines; otherwise the program could not start without its library.
pub fn compile(
    api: &Api,
    bindings: &Bindings,
    header: &str,
    (lazy, lazy_header): (&Upstream, &str),
) -> Result<()> {
    let out_dir = cargo::out_dir()?;
    let imports_file = out_dir.join(format!("{}-imports.rs", api.name));
    let (Some(header), Some(_)) = (api.toolkit.header(header), api.cuda.and_then(|cuda| cuda.root.as_ref()))
    else {
        files::write(&imports_file, "")?;
        return link::impossible("HIP", api.toolkit);
    };
    let text = files::read(&header)?;
    let words: BTreeSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let imports: Vec<_> = words.into_iter().filter(|word| lazy.names.is_function(word)).collect();

    let mut rust = String::new();
    let mut build = cc::Build::new();
    for define in [None].into_iter().chain(api.per_thread_define.map(Some)) {
        let (suffix, module) =
            (wrapper_suffix(define.is_some()), if define.is_some() { "::per_thread" } else { "" });
        let (mut declarations, mut redirections) = (String::new(), String::new());
        for name in &imports {
            let pointer = format!("{}_{name}{suffix}", api.name);
            rust += &format!("import!({pointer} = {}{module}::{name});\n", lazy.path);
            declarations += &format!("extern __typeof__({name}) *const {pointer};\n");
            redirections += &format!("#undef {name}\n#define {name} (*{pointer})\n");
        }
        let source = [
            define.map_or(String::new(), |name| format!("#define {name}\n")),
            format!("#include <{lazy_header}>"),
            declarations,
            redirections,
            files::read(&api.wrapper()?)?,
            bindings.wrappers.replace(WRAPPER_MARK, suffix),
        ];
        let file = out_dir.join(format!("{}{suffix}.c", api.name));
        files::write(&file, &(source.join("\n") + "\n"))?;
        build.file(file);
    }
    files::write(&imports_file, &rust)?;

    build.includes(api.include_dirs()).define(HipPlatform::Nvidia.define(), None).std("c11");
    // As C programs are shipped, whatever the profile: these stand between every call and CUDA.
    build.opt_level(2).debug(false).warnings(false).cargo_warnings(false);
    let compiler = build.try_get_compiler()?;
    if !compiler.is_like_msvc() {
        build.flags(INLINE_C_FLAGS).flag("-w");
    }
    build.try_compile(&format!("{}_wrappers", api.name)).or_else(|failure| {
        // cc keeps the compiler's words to itself, so ask again.
        let mut check = build.try_get_compiler()?.to_command();
        check.arg(if compiler.is_like_msvc() { "/Zs" } else { "-fsyntax-only" }).args(build.get_files());
        Err(files::run(&mut check).map_or_else(|cause| api.cannot_compile(&cause.0), |_| failure.into()))
    })
}
