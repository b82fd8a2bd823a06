//! HIP on NVIDIA: only inline functions over CUDA, which are compiled here.

use cuda_hip_build::sys::quirks::{Foundation, INLINE_C_FLAGS, Inline, PerThread, Quirks, WRAPPER_MARK};
use cuda_hip_build::sys::{self, Build, NameKind, Upstream, export, feature, link, locate, unusable};
use cuda_hip_build::{HipPlatform, Result, Toolkit};
use std::collections::BTreeSet;

const PER_THREAD: &str = "CUDA_API_PER_THREAD_DEFAULT_STREAM";
/// What ends the symbols of the compiled functions, in the usual stream mode and in the per-thread one.
const SUFFIXES: [&str; 2] = ["_hip_runtime_sys", "_hip_runtime_sys_per_thread"];

pub fn bind(build: &Build, foundation: Foundation) -> Result<()> {
    let cuda = Toolkit::cuda()?;
    export_cuda(&cuda)?;
    require_cuda_headers(&cuda)?;
    let driver = Upstream::written_as("cuda_driver_sys", "cuda-driver")?;
    let cudart = Upstream::written_as("cuda_runtime_sys", "cuda-runtime")?;
    let foundation = Foundation {
        cuda_under_hip: Some(cuda.clone()),
        upstream: vec![cudart.clone(), driver.clone()],
        ..foundation
    };
    let on_nvidia =
        Quirks { inline: Inline::Wrapped(SUFFIXES), renames_enumerators: true, ..crate::quirks() };

    let per_thread = Some(PerThread { define: PER_THREAD, inline: &[] });
    let mut runtime = crate::runtime(
        build,
        foundation.clone(),
        Quirks { per_thread, reexported: vector_names(&cudart), ..on_nvidia.clone() },
    )?;
    if cuda.version.major >= 12 {
        for name in ["hipBindTexture*", "hipGetTextureAlignmentOffset"] {
            runtime.skip(name, "it calls what CUDA 12 removed");
        }
    }
    let contents = runtime.try_write("hip")?.contents;
    let inline = "hip/nvidia_detail/nvidia_hip_runtime_api.h";
    Wrappers { api: "hip", text: &contents.wrappers, inline, lazy: (&driver, "cuda.h"), modes: 2 }.compile(
        build,
        &foundation.toolkit,
        &cuda,
    )?;

    let mut offered = vec![crate::offered(contents.names.clone())];
    for Upstream { path, names } in Upstream::offered_by("DEP_CUDA_RUNTIME_SYS_")? {
        offered.push(Upstream {
            path: path.replacen("::cuda_runtime_sys", "::hip_runtime_sys::__cuda_runtime", 1),
            names,
        });
    }
    Upstream::offer(&offered)?;

    if feature("hiprtc") {
        let nvrtc = Upstream::written_as("cuda_driver_sys::nvrtc", "nvrtc")?;
        let upstream = vec![Upstream { path: "crate".into(), names: contents.names }, nvrtc.clone(), driver];
        let text = &crate::hiprtc(build, Foundation { upstream, ..foundation.clone() }, on_nvidia)?
            .try_write("hiprtc")?
            .contents
            .wrappers;
        let inline = "hip/nvidia_detail/nvidia_hiprtc.h";
        Wrappers { api: "hiprtc", text, inline, lazy: (&nvrtc, "nvrtc.h"), modes: 1 }.compile(
            build,
            &foundation.toolkit,
            &cuda,
        )?;
    }
    Ok(())
}

/// `dim3`, and each type that has a constructor, with the constructor. HIP has its own names for complex numbers.
fn vector_names(cudart: &Upstream) -> Vec<String> {
    let constructors = cudart.names.0.iter().filter(|(_, kind)| **kind == NameKind::Constructor);
    let types = constructors
        .filter_map(|(name, _)| name.strip_prefix("make_"))
        .filter(|name| !name.ends_with("Complex"));
    types.flat_map(|name| [name.into(), format!("make_{name}")]).chain(["dim3".into()]).collect()
}

/// Passes on what cuda-runtime-sys exports, because metadata travels one hop.
fn export_cuda(cuda: &Toolkit) -> Result<()> {
    for key in ["CUDART", "RPATH"] {
        if let Ok(value) = std::env::var(format!("DEP_CUDA_RUNTIME_SYS_{key}")) {
            export(key, &value);
        }
    }
    cuda.export("CUDA_")
}

/// HIP's headers include these, which come in packages of their own.
fn require_cuda_headers(cuda: &Toolkit) -> Result<()> {
    let headers: &[&str] = match (&cuda.root, cuda.version.major) {
        (None, _) => &[],
        (_, 11) => &["cuda_profiler_api.h"],
        _ => &["cuda_profiler_api.h", "nv/target"],
    };
    locate::require_headers(cuda, headers).map_err(|fault| unusable("CUDA", cuda, fault))
}

/// C functions that call an API's inline ones.
struct Wrappers<'a> {
    api: &'a str,
    text: &'a str,
    /// The header with the inline functions.
    inline: &'a str,
    /// The lazily bound API that they call, and its header. They reach it through pointers that Rust defines;
    /// otherwise the program could not start without its library.
    lazy: (&'a Upstream, &'a str),
    /// How many stream modes the API has.
    modes: usize,
}

impl Wrappers<'_> {
    fn compile(&self, build: &Build, hip: &Toolkit, cuda: &Toolkit) -> Result<()> {
        let (Self { api, lazy: (lazy, lazy_header), .. }, out_dir) = (self, sys::out_dir()?);
        let imports_file = out_dir.join(format!("{api}-imports.rs"));
        let (Some(header), Some(_)) = (hip.header(self.inline), &cuda.root) else {
            sys::write(&imports_file, "")?;
            return link::impossible("HIP", hip);
        };
        let text = sys::read(&header)?;
        let words: BTreeSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let imports: Vec<_> = words.into_iter().filter(|word| lazy.names.is_function(word)).collect();

        let (mut rust, mut c) = (String::new(), cc::Build::new());
        let modes = [(String::new(), ""), (format!("#define {PER_THREAD}\n"), "::per_thread")];
        for ((define, module), suffix) in modes.into_iter().zip(SUFFIXES).take(self.modes) {
            let (mut declarations, mut redirections) = (String::new(), String::new());
            for name in &imports {
                let pointer = format!("{api}_{name}{suffix}");
                rust += &format!("import!({pointer} = {}{module}::{name});\n", lazy.path);
                declarations += &format!("extern __typeof__({name}) *const {pointer};\n");
                redirections += &format!("#undef {name}\n#define {name} (*{pointer})\n");
            }
            let wrapper = sys::read(&build.wrapper(&format!("{api}.h"))?)?;
            let source = [
                define,
                format!("#include <{lazy_header}>"),
                declarations,
                redirections,
                wrapper,
                self.text.replace(WRAPPER_MARK, suffix),
            ];
            let file = out_dir.join(format!("{api}{suffix}.c"));
            sys::write(&file, &(source.join("\n") + "\n"))?;
            c.file(file);
        }
        sys::write(&imports_file, &rust)?;

        c.includes(&cuda.include_dirs)
            .includes(&hip.include_dirs)
            .define(HipPlatform::Nvidia.define(), None)
            .std("c11");
        // As C programs are shipped, whatever the profile: these stand between every call and CUDA.
        c.opt_level(2).debug(false).warnings(false).cargo_warnings(false);
        let is_msvc = c.try_get_compiler()?.is_like_msvc();
        if !is_msvc {
            c.flags(INLINE_C_FLAGS).flag("-w");
        }
        c.try_compile(&format!("{api}_wrappers")).or_else(|failure| {
            // cc keeps the compiler's words to itself, so ask again.
            let mut check = c.try_get_compiler()?.to_command();
            check.arg(if is_msvc { "/Zs" } else { "-fsyntax-only" }).args(c.get_files());
            Err(sys::run(&mut check).map_or_else(
                |cause| sys::cannot_compile_over(hip, cuda, &cause.to_string()),
                |_| failure.into(),
            ))
        })
    }
}
