//! A crate outside the checkout, and Cargo run on it as a user would.

use std::ffi::OsStr;
use std::fs;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const PLATFORM: &str = if cfg!(hip_platform = "nvidia") { "nvidia" } else { "amd" };
/// The feature of hip-runtime-sys that [`PLATFORM`] needs.
pub const HIP_FEATURES: &[&str] = if cfg!(hip_platform = "nvidia") { &["nvidia"] } else { &[] };

/// The shell's name for the build script's output folder.
pub const OUT: &str = "\"$(dirname \"$(ls -t \"$built\"/build/dependent-*/output | head -n 1)\")\"/out";

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A line of Cargo.toml for one of the checkout's crates.
pub fn dependency(name: &str, features: &[&str]) -> String {
    let folder = if name == "cuda-hip-build" { "build-support" } else { name };
    format!("{name} = {{ path = {:?}, features = {features:?} }}\n", checkout().join(folder))
}

pub fn without_defaults(dependencies: &str) -> String {
    dependencies.replace("features = ", "default-features = false, features = ")
}

pub fn why_no_hip_compiler() -> Option<String> {
    let compiler =
        if cfg!(hip_platform = "amd") { env!("TESTED_HIP_COMPILER") } else { env!("TESTED_CUDA_COMPILER") };
    compiler.is_empty().then(|| "needs hipcc on AMD, or nvcc on NVIDIA".into())
}

/// Held while cases run: they share a target folder, and nextest runs each in a process of its own.
pub fn take_turn() -> fs::File {
    let turn = fs::File::create(concat!(env!("CARGO_TARGET_TMPDIR"), "/dependents.lock")).unwrap();
    // SAFETY: the descriptor is open.
    assert_eq!(unsafe { libc::flock(turn.as_raw_fd(), libc::LOCK_EX) }, 0);
    turn
}

pub struct Project {
    dir: tempfile::TempDir,
    variables: Vec<(String, PathBuf)>,
}

impl Project {
    pub fn empty() -> Self {
        Self {
            dir: tempfile::Builder::new().prefix("dépendent crate ").tempdir().unwrap(),
            variables: vec![],
        }
    }

    /// `build` and `main` are the bodies of the two `main` functions.
    pub fn new(dependencies: &str, build: &str, main: &str) -> Self {
        let mut project = Self::empty();
        project.depend_on(dependencies, &dependency("cuda-hip-build", &[]));
        project.write("build.rs", &format!("fn main() {{ {build} }}"));
        project.write("src/main.rs", &format!("fn main() {{ {main} }}"));
        project.set("CUDA_PATH", env!("TESTED_CUDA_ROOT")).set("HIP_PATH", env!("TESTED_HIP_ROOT"));
        // One architecture compiles sooner.
        project.set("HIP_PLATFORM", PLATFORM).set("CUDAARCHS", "80").set("GPU_TARGETS", "gfx90a");
        // Shared, so that bindgen is compiled once.
        project.set("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("dépendents target"));
        // Cargo would take an earlier crate of this name for this one.
        project.succeeds(
            "cp \"$CHECKOUT/Cargo.lock\" .; cargo clean -p dependent; cp \"$CHECKOUT/Cargo.lock\" .",
        );
        project
    }

    /// Like [`Self::new`], but sooner built, since its build script has no `Kernels`.
    pub fn without_kernels(dependencies: &str, build: &str, main: &str) -> Self {
        let project = Self::new(dependencies, build, main);
        project.depend_on(dependencies, &without_defaults(&dependency("cuda-hip-build", &[])));
        project
    }

    pub fn depend_on(&self, dependencies: &str, build_dependencies: &str) {
        let package = "[package]\nname = \"dependent\"\nedition = \"2024\"\n[workspace]";
        self.write(
            "Cargo.toml",
            &format!("{package}\n[dependencies]\n{dependencies}[build-dependencies]\n{build_dependencies}"),
        );
    }

    /// Replaces the build script's body, which may use every name of cuda-hip-build.
    pub fn set_build(&self, body: &str) {
        self.write("build.rs", &format!("use cuda_hip_build::*; fn main() {{ {body} }}"));
    }

    pub fn at(&self, path: &str) -> PathBuf {
        self.dir.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), text).unwrap();
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.variables.push((name.into(), value.as_ref().into()));
        self
    }

    /// Makes `folder` a CUDA and HIP installation of a version that does not exist, with empty libraries.
    pub fn copy_headers_as_version_99(&self, folder: &str) {
        let (cuda, hip) = (env!("TESTED_CUDA_INCLUDE"), env!("TESTED_HIP_INCLUDE"));
        self.succeeds(&format!(
            "mkdir -p {folder}/include {folder}/lib; cd {folder}; touch lib/libcudart.so.99
            for dir in {cuda:?} {cuda:?}/../../cuda_*/include; do cp -rL \"$dir\"/*.h \"$dir\"/*.hpp \"$dir\"/crt \"$dir\"/nv include 2>/dev/null || true; done
            cp -rL {hip:?}/hip include
            sed -i -E 's/^(#define CUDA(RT)?_VERSION) .*/\\1 99000/' include/cuda.h include/cuda_runtime_api.h
            sed -i 's/^#define HIP_VERSION_MAJOR .*/#define HIP_VERSION_MAJOR 99/' include/hip/hip_version.h"
        ));
    }

    /// Builds with such a CUDA, in the folder `future`, and with the real nvcc. Once that folder is gone, the machine has no toolkit
    /// for the bindings that were saved from it.
    pub fn use_cuda_of_version_99(&mut self) {
        let (future, nvcc) = (self.at("future"), env!("TESTED_CUDA_COMPILER"));
        self.copy_headers_as_version_99("future");
        self.succeeds(&format!(
            r#"mkdir future/bin; printf '#!/bin/sh\nexec "%s" -DCCCL_DISABLE_CTK_COMPATIBILITY_CHECK "$@"\n' {nvcc:?} > future/bin/nvcc
            chmod +x future/bin/nvcc; touch future/lib/libcudart_static.a"#
        ));
        self.set("CUDA_PATH", future);
    }

    /// Runs a shell command in the crate's folder. `$built` is where its executable is.
    pub fn run(&self, script: &str) -> Outcome {
        let mut shell = Command::new("sh");
        shell.args(["-ec", &format!("built=$CARGO_TARGET_DIR/debug\n{script}")]).current_dir(&self.dir);
        for inherited in ["LD_LIBRARY_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDAToolkit_ROOT", "ROCM_PATH"] {
            shell.env_remove(inherited);
        }
        shell.env("CARGO_TERM_COLOR", "never").env("CHECKOUT", checkout());
        let output = shell.envs(self.variables.iter().cloned()).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        Outcome {
            succeeded: output.status.success(),
            text: format!("$ {script}\n{text}"),
            start: script.len() + 3,
        }
    }

    #[track_caller]
    pub fn succeeds(&self, script: &str) -> Outcome {
        let outcome = self.run(script);
        assert!(outcome.succeeded, "{}", outcome.text);
        outcome
    }

    /// A failure must be a message, and never a panic.
    #[track_caller]
    pub fn fails(&self, script: &str) -> Outcome {
        let outcome = self.run(script);
        assert!(!outcome.succeeded, "{}", outcome.text);
        outcome.without("panicked").without("--- stdout")
    }

    #[track_caller]
    pub fn assert_up_to_date(&self) {
        self.succeeds("cargo build -v").without("Running").without("Compiling");
    }
}

pub struct Outcome {
    pub succeeded: bool,
    text: String,
    /// Where the command ends and its output starts.
    start: usize,
}

impl Outcome {
    pub fn printed(&self) -> &str {
        &self.text[self.start..]
    }

    #[track_caller]
    pub fn with(self, phrase: &str) -> Self {
        assert!(self.printed().contains(phrase), "{phrase:?} is not in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn without(self, phrase: &str) -> Self {
        assert!(!self.printed().contains(phrase), "{phrase:?} is in:\n{}", self.text);
        self
    }
}
