//! A crate with two kernels, whose compiled code tells what it was made from.

use crate::project::{OUT, Project};
use std::collections::BTreeSet;

pub const VENDORS: [&str; 2] = ["cuda", "hip"];
pub const OUTPUTS: [&str; 2] = ["compile all", "output fatbin; compile_each"];

/// Every device pass puts `mark NAME=VALUE … end` into its code. `NEWER` is defined for the second architecture.
pub const SOURCE: &str = r#"#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <both.h>
#include "own.h"
#if __has_include("optional.h")
#include "optional.h"
#endif
#if __CUDA_ARCH__ >= 900 || defined __gfx90a__
#include "newer.h"
#define HERE 0
#endif
#define QUOTED(text) #text
#define TEXT(text) QUOTED(text)
__global__ void NAME(const char **text) {
#if defined __CUDA_ARCH__ || defined __HIP_DEVICE_COMPILE__
    *text = TEXT(mark NAME both=BOTH own=OWN newer=NEWER here=HERE optional=OPTIONAL option=OPTION end);
#endif
}
"#;

/// It logs each compilation, and then runs the file `hook` once if there is one.
const WRAPPER: &str = r#"#!/bin/sh
case " $* " in *" -E "* | *" --dryrun "*) exec COMPILER "$@" ;; *" -o "*) ;; *) exec COMPILER "$@" ;; esac
for last; do [ "$before" = -o ] && output=$last; before=$last; done
echo "$*" >> commands
basename "$last" >> log
touch running.$$; ls running.* | wc -l >> at-once
COMPILER "$@"; status=$?
rm running.$$
if mv hook hook.$$ 2>/dev/null; then . ./hook.$$; fi
exit $status
"#;

pub fn has_real_compilers() -> bool {
    std::env::var_os("REAL_COMPILERS").is_some_and(|value| !value.is_empty())
}

fn this_program() -> String {
    format!("{:?}", std::env::current_exe().unwrap())
}

/// A crate that has only the build script.
pub fn scripted(calls: &str) -> Project {
    let mut project = Project::empty();
    let target = project.at("target");
    project.set("CARGO_TARGET_DIR", target);
    project.write("Cargo.toml", "[package]\nname = \"dependent\"\nedition = \"2024\"\n[workspace]");
    project.write("src/lib.rs", "");
    let start = format!("std::process::Command::new({}).arg(\"as-build-script\").exec()", this_program());
    project.write(
        "build.rs",
        &format!("use std::os::unix::process::CommandExt; fn main() {{ panic!(\"{{}}\", {start}) }}"),
    );
    project.write("calls", calls);
    project
}

/// `vendor` is `cuda` or `hip`, and `last_calls` end the build script.
pub fn with_kernels(vendor: &str, last_calls: &str) -> Project {
    let mut project = scripted(&format!(
        "{vendor}; file gpu/a.cu; file gpu/b.cu; include first; include my headers\n{last_calls}"
    ));
    for name in ["a", "b"] {
        project.write(
            &format!("gpu/{name}.cu"),
            &SOURCE.replace("NAME", name).replace("own.h", &format!("{name}.h")),
        );
        project.write(&format!("gpu/{name}.h"), "#define OWN 0\n");
    }
    project.write("gpu/newer.h", "#define NEWER 0\n");
    project.write("my headers/both.h", "#define BOTH 0\n");
    project.write("first/unused.h", "");

    for file in
        ["include/hip/hip_runtime.h", "lib/libcudart_static.a", "lib/libcudadevrt.a", "lib/libamdhip64.so.5"]
    {
        project.write(&format!("stand-in/{file}"), "");
    }
    for (name, real) in [("nvcc", env!("TESTED_CUDA_COMPILER")), ("hipcc", env!("TESTED_HIP_COMPILER"))] {
        let stand_in = format!("{} as-{name}", this_program());
        project.write(&format!("stand-in/bin/{name}"), &format!("#!/bin/sh\nexec {stand_in} \"$@\"\n"));
        let compiler = if has_real_compilers() { format!("{real:?}") } else { stand_in };
        project.write(&format!("toolkit/bin/{name}"), &WRAPPER.replace("COMPILER", &compiler));
    }
    project.succeeds("chmod +x */bin/*");
    for (name, value) in toolkit_metadata(&project, "toolkit", has_real_compilers()) {
        project.set(&name, value);
    }
    project.set("CUDAARCHS", "80-real;90-real").set("GPU_TARGETS", "gfx908;gfx90a");
    // Marks cannot be read from compressed code, and debug information would have them twice.
    project.set("NVCC_PREPEND_FLAGS", "-Xfatbin=-compress=false").set("CARGO_PROFILE_DEV_DEBUG", "false");
    project
}

/// What the -sys crates would export, with the compilers in `folder`.
fn toolkit_metadata(project: &Project, folder: &str, is_real: bool) -> Vec<(String, String)> {
    let at = |path: &str| project.at(path).display().to_string();
    let mut variables = vec![];
    for (name, compiler, version, include, last) in [
        ("CUDA", "nvcc", "13.0", env!("TESTED_CUDA_INCLUDE"), ("CUDART", "static")),
        ("HIP", "hipcc", "5.2", env!("TESTED_HIP_INCLUDE"), ("PLATFORM", "amd")),
    ] {
        let (include, lib) = match is_real {
            true => (include.into(), format!("{include}/../lib:{}", at("stand-in/lib"))),
            false => (at("stand-in/include"), at("stand-in/lib")),
        };
        let compiler = at(&format!("{folder}/bin/{compiler}"));
        let keys = [
            ("VERSION", version),
            ("ROOT", &at(folder)),
            ("COMPILER", &compiler),
            ("INCLUDE", &include),
            ("LIB", &lib),
            ("LINKED", "1"),
            last,
        ];
        variables.extend(keys.map(|(key, value)| (format!("DEP_{name}_RUNTIME_SYS_{key}"), value.into())));
    }
    variables
}

/// Prints the marks in the outputs that the shell's `$out` holds.
const PRINT_MARKS: &str = "cat \"$out\"/*.a \"$out\"/*.fatbin \"$out\"/*.ptx 2>/dev/null | grep -ao 'mark [a-z] both[ =0-9A-Za-z_]* end' || true";

pub trait Kernels {
    /// Runs `change` and then a build, which must compile exactly `sources`.
    fn compiles(&self, change: &str, sources: &str);
    /// Runs `change` and then a build, whose code must have `mark`, and must be that of a clean build.
    fn gives(&self, change: &str, mark: &str);
    /// The marks of a build after `change`, or `None` if it fails.
    fn marks(&self, change: &str) -> Option<BTreeSet<String>>;
    /// The same of the stand-in's build in an empty folder, with no launcher.
    fn clean_marks(&self) -> Option<BTreeSet<String>>;
}

impl Kernels for Project {
    #[track_caller]
    fn compiles(&self, change: &str, sources: &str) {
        let script = format!(": > log; {change}\ncargo check; echo \"compiled [$(sort log | xargs)]\"");
        self.succeeds(&script).with(&format!("compiled [{sources}]"));
    }

    #[track_caller]
    fn gives(&self, change: &str, mark: &str) {
        let marks = self.marks(change);
        assert!(
            marks.iter().flatten().any(|found| found.contains(mark)),
            "after `{change}`, no {mark} in {marks:?}"
        );
        assert_eq!(marks, self.clean_marks(), "after `{change}`");
    }

    #[track_caller]
    fn marks(&self, change: &str) -> Option<BTreeSet<String>> {
        self.succeeds(change);
        marks_of(self, &format!("cargo check; out={OUT}"))
    }

    fn clean_marks(&self) -> Option<BTreeSet<String>> {
        let metadata = toolkit_metadata(self, "stand-in", false);
        let settings: String = metadata.iter().map(|(name, value)| format!("{name}='{value}' ")).collect();
        let target = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
        let build = format!(
            "out=$PWD/clean; rm -rf clean; mkdir clean
            {settings} OUT_DIR=$out TARGET={target} HOST={target} OPT_LEVEL=0 CXX=c++ CARGO_PKG_NAME=clean CARGO_PKG_VERSION=0 CMAKE_CUDA_COMPILER_LAUNCHER= \\
                CMAKE_HIP_COMPILER_LAUNCHER= {} as-build-script > clean/output
            if grep ^cargo::error clean/output; then exit 1; fi",
            this_program()
        );
        marks_of(self, &build)
    }
}

/// The file `settings` holds the variables that a case has changed.
fn marks_of(project: &Project, build: &str) -> Option<BTreeSet<String>> {
    let outcome =
        project.run(&format!("touch settings; . ./settings\n{build}\n{PRINT_MARKS}")).without("panicked");
    if !outcome.succeeded {
        println!("{}", outcome.printed());
    }
    let marks = outcome.printed().lines().filter(|line| line.starts_with("mark "));
    outcome.succeeded.then(|| marks.map(String::from).collect())
}

/// A command that gives the macro in a header another value.
pub fn set(header: &str, value: usize) -> String {
    format!("sed -i 's/[0-9]*$/{value}/' '{header}'")
}

/// A command that writes `staged`, which is the header with another value and a date long past.
pub fn stage(header: &str, value: usize) -> String {
    format!("sed 's/[0-9]*$/{value}/' '{header}' > staged; touch -d 2020-01-01 staged")
}

/// Commands that start a build and kill Cargo alone, once a compiler has its result. After [`RELEASE_ORPHAN`] that
/// compiler writes its result again. Where a cache serves the whole build, there is no compiler to leave behind.
pub const KILL_CARGO: &str = r#"rm -f held go ended; touch settings; . ./settings
    echo 'cp "$output" result; touch held; until [ -e go ] || [ ! -e held ]; do sleep 0.02; done; cp result "$output"; touch ended' > hook
    cargo check > /dev/null 2>&1 & cargo=$!
    while [ ! -e held ] && grep -q '^State:.[^Z]' /proc/$cargo/status 2>/dev/null; do sleep 0.02; done
    kill -9 $cargo 2>/dev/null || true; wait $cargo || true; rm -f hook"#;
pub const RELEASE_ORPHAN: &str =
    "if [ -e held ]; then touch go; until [ -e ended ]; do sleep 0.02; done; sleep 0.1; fi";
