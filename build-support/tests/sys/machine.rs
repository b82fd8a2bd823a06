//! A pretend machine in a temporary folder.

use cuda_hip_toolkit::locate::{self, Choice, Needs};
use cuda_hip_toolkit::{Environment, Target};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

pub const LINUX: &str = "x86_64-unknown-linux-gnu";
pub const ARM: &str = "aarch64-unknown-linux-gnu";
pub const WINDOWS: &str = "x86_64-pc-windows-msvc";

pub struct Machine {
    dir: tempfile::TempDir,
    pub target: &'static str,
}

impl Machine {
    pub fn new(target: &'static str) -> Self {
        Self { dir: tempfile::tempdir().unwrap(), target }
    }

    pub fn at(&self, path: &str) -> PathBuf {
        self.dir.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.at(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn link(&self, path: &str, to: &str) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(self.at(to), self.at(path)).unwrap();
    }

    /// A script that another test's `fork` holds open for writing cannot be run, so a child writes it.
    pub fn script(&self, path: &str, body: &str) {
        self.write("script", format!("#!/bin/sh\n{body}\n"));
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        assert!(
            std::process::Command::new("cp")
                .args([self.at("script"), self.at(path)])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn cuda_headers(&self, dir: &str, version: u32) {
        self.write(&format!("{dir}/cuda.h"), format!("#define CUDA_VERSION {version}\n"));
        self.write(&format!("{dir}/cuda_runtime.h"), "");
    }

    pub fn library(&self, path: &str, elf_machine: u8) {
        self.write(path, [b"\x7fELF", &[0; 14][..], &[elf_machine, 0]].concat());
    }

    /// A complete toolkit for x86-64 Linux, with `include` and `lib`.
    pub fn cuda(&self, dir: &str, version: u32) {
        self.cuda_for(dir, version, 62);
    }

    pub fn cuda_for(&self, dir: &str, version: u32, elf_machine: u8) {
        self.cuda_headers(&format!("{dir}/include"), version);
        self.write(&format!("{dir}/include/crt/host_config.h"), "");
        self.library(&format!("{dir}/lib/libcudart.so.{}", version / 1000), elf_machine);
    }

    pub fn hip(&self, dir: &str, major: u32, minor: u32) {
        let version = format!("#define HIP_VERSION_MAJOR {major}\n#define HIP_VERSION_MINOR {minor}\n");
        self.write(&format!("{dir}/include/hip/hip_version.h"), version);
        self.write(&format!("{dir}/include/hip/hip_runtime_api.h"), "");
        self.library(&format!("{dir}/lib/libamdhip64.so.{major}"), 62);
    }

    /// In each value, `@` stands for this machine's root.
    pub fn environment(&self, variables: &[(&str, &str)]) -> Environment {
        let root = self.dir.path().to_str().unwrap();
        let variables = variables.iter().map(|(name, value)| (name.into(), value.replace('@', root).into()));
        Environment::new(Target(self.target.into()), root.into(), variables.collect())
    }

    /// The choice, or the error with `@` for this machine's root.
    pub fn report(&self, search: cuda_hip_toolkit::Result<locate::Search>) -> Result<Choice, String> {
        let root = self.dir.path().to_str().unwrap();
        search.and_then(locate::Search::required).map_err(|error| error.to_string().replace(root, "@"))
    }

    pub fn find_cuda(&self, variables: &[(&str, &str)]) -> Result<Choice, String> {
        self.report(locate::cuda(&self.environment(variables), &Needs::default()))
    }

    /// The version of the toolkit that is chosen.
    #[track_caller]
    pub fn chosen(&self, variables: &[(&str, &str)]) -> String {
        self.find_cuda(variables).unwrap().toolkit.version.to_string()
    }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, impl ToString>, phrases: &[&str]) {
    let message = result.err().expect("it was accepted").to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "{phrase:?} is not in:\n{message}");
    }
}
