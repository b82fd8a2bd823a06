//! Compiler caches serve a clean build, and never serve old code.

use crate::kernels::*;
use crate::project::Project;
use std::process::Command;

/// The worst of caches: it goes by the arguments alone, and restores only the output.
const CARELESS: &str = r#"#!/bin/sh
for word; do [ "$before" = -o ] && output=$word; before=$word; done
entry=store/$(echo "$*" | sha1sum | cut -c 1-40)
if [ -e "$entry" ]; then echo >> hits; exec cp "$entry" "$output"; fi
"$@" && mkdir -p store && cp "$output" "$entry.$$" && mv "$entry.$$" "$entry"
"#;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cache {
    Careless,
    Ccache,
    Sccache,
}

fn why_not_installed(program: &str) -> Option<String> {
    Command::new(program).arg("--version").output().err().map(|_| format!("needs {program}"))
}

pub fn why_no_ccache() -> Option<String> {
    why_not_installed("ccache")
}

pub fn why_no_sccache() -> Option<String> {
    let why_not_real =
        (!has_real_compilers()).then(|| "needs REAL_COMPILERS, whose stages it runs itself".into());
    why_not_real.or_else(|| why_not_installed("sccache"))
}

impl Cache {
    pub fn serve(self, project: &mut Project) {
        project.write("careless", CARELESS);
        project.succeeds("chmod +x careless");
        let (store, socket) = (project.at("store"), project.at("socket"));
        let launcher = match self {
            Self::Careless => project.at("careless"),
            Self::Ccache => "ccache".into(),
            Self::Sccache => "sccache".into(),
        };
        project.set("CMAKE_CUDA_COMPILER_LAUNCHER", &launcher).set("CMAKE_HIP_COMPILER_LAUNCHER", &launcher);
        project.set("CCACHE_DIR", &store).set("SCCACHE_DIR", &store);
        // Each crate has a server of its own, which ends by itself.
        project.set("SCCACHE_SERVER_UDS", socket).set("SCCACHE_IDLE_TIMEOUT", "30");
    }

    /// A command that succeeds if the cache has ever served anything.
    fn has_hits(self) -> &'static str {
        match self {
            Self::Careless => "test -e hits",
            Self::Ccache => "ccache --print-stats | grep 'cache_hit.[1-9]'",
            Self::Sccache => "sccache --show-stats | grep '^Cache hits  *[1-9]'",
        }
    }

    fn is_never_stale(self) {
        for (vendor, output) in VENDORS.into_iter().flat_map(|vendor| OUTPUTS.map(|output| (vendor, output)))
        {
            let mut project = with_kernels(vendor, &format!("define OPTION=a b; {output}"));
            self.serve(&mut project);
            project.gives("", "option=a b");
            project.gives("cargo clean", "option=a b");
            // ccache stores no module, and sccache is not given NVIDIA's fatbins.
            if output == OUTPUTS[0] || self == Self::Careless || (self, vendor) == (Self::Sccache, "hip") {
                project.succeeds(self.has_hits());
            }
            project.gives(&set("gpu/newer.h", 1), "newer=1");
            project.gives("sed -i 's/HERE 0/HERE 2/' gpu/a.cu; cargo clean", "here=2");
            project.gives("echo '#define OPTIONAL 3' > first/optional.h", "optional=3");
            let variable = "NVCC_APPEND_FLAGS=-DOPTIONAL=4 HIPCC_COMPILE_FLAGS_APPEND=-DOPTIONAL=4";
            project.gives(&format!("rm first/optional.h; echo export {variable} > settings"), "optional=4");
        }
    }
}

pub fn the_careless_one() {
    Cache::Careless.is_never_stale();
}

pub fn ccache() {
    Cache::Ccache.is_never_stale();
}

pub fn sccache() {
    Cache::Sccache.is_never_stale();
}

pub fn one_that_fails_is_left_out() {
    let mut project = with_kernels("cuda", OUTPUTS[0]);
    // It serves Rust, and has the name of a wrapper that the cc crate takes for C++ too.
    project.write(
        "wrapper/sccache",
        "#!/bin/sh\ncase $1 in *nvcc) echo >> attempts; exit 2 ;; esac\nexec \"$@\"\n",
    );
    let wrapper = project.at("wrapper/sccache");
    project.set("RUSTC_WRAPPER", wrapper);
    project
        .succeeds("chmod +x wrapper/sccache; cargo check; rm attempts")
        .with("sccache fails with this GPU compiler");
    project.gives("", "own=0");
    project.set("CMAKE_CUDA_COMPILER_LAUNCHER", "");
    project.succeeds("cargo clean; cargo check; test ! -e attempts").without("warning");
    project
        .fails("echo '#error own mistake' >> gpu/a.h; env -u CMAKE_CUDA_COMPILER_LAUNCHER cargo check")
        .with("own mistake");
}
