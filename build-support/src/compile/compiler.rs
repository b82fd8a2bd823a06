//! What a build asks of a GPU compiler. `nvcc.rs` and `hipcc.rs` each answer for one vendor.

use super::command_line::CommandLine;
use super::host::Host;
use super::pass::Pass;
use super::settings::{Output, Settings};
use super::step::Draft;
use cuda_hip_toolkit::libraries::Linked;
use cuda_hip_toolkit::{Api, Environment, HipPlatform, Result, Target, Toolkit, cargo, locate};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

pub trait Compiler: Send + Sync {
    fn setup(&self) -> &Setup;

    /// A digest of the programs that run, which Cargo is told to watch.
    fn digest_of_programs(&self) -> Result<u64>;

    /// The folders in which it seeks headers.
    fn search_path(&self) -> Result<Vec<PathBuf>>;

    /// The flag that makes it print its stages' commands and run none.
    fn dry_run_flag(&self) -> &'static str;

    /// The passes for GPUs among those commands.
    fn passes_in(&self, commands: &str) -> Vec<Pass>;

    /// The compiler, set to make only this pass when it is given `-E`.
    fn in_pass(&self, pass: &Pass) -> Command;

    /// The flags that put these `definitions` of macros in force before any header, the compiler's own too.
    fn read_first(&self, definitions: &str) -> Result<Vec<OsString>>;

    /// The flag that leaves the definitions of macros in the preprocessor's output.
    fn keep_macros(&self) -> OsString;

    /// The flag that prints only the macros that are in force at the end, if there is one.
    fn print_macros(&self) -> Option<OsString>;

    /// The flags that make a command list the headers that it reads, in the draft's folder.
    fn list_headers(&self, draft: &Draft, has_one_pass: bool) -> Result<Vec<OsString>>;

    /// The flags that compile a source to this `stage`. Its private symbols depend on `identity`, and on no path.
    fn stage_flags(&self, stage: Output, identity: u64) -> Vec<String>;

    /// The command that only lists the headers of every pass of this stage, in the draft's folder. It still lacks its source.
    fn listing(&self, stage: Output, draft: &Draft) -> Result<Command>;

    /// Readies `command` to run under the launcher. It returns false if the launcher cannot make this stage.
    fn prepare_for_launcher(&self, command: &mut Command, stage: Output, draft: &Draft) -> Result<bool>;

    /// Whether `at_least` has left it any architecture to compile for.
    fn has_architectures(&self) -> bool;

    /// The flags that take a source only as far towards this `stage` as the symbols of its kernels need, in the draft's folder.
    fn survey_flags(&self, stage: Output, draft: &Draft) -> Result<Vec<String>>;

    /// The flags for an object that is optimised, has its symbols readable, and leaves its calls unresolved.
    fn optimising_flags(&self) -> &'static [&'static str];

    /// How many threads one compilation could use.
    fn most_threads(&self) -> usize;

    /// Whether the host can take the address of a static variable in device memory.
    fn has_static_addresses(&self) -> bool;

    /// The extension of the device link's output, if the sources' device code is linked together.
    fn linked_extension(&self) -> Option<&'static str>;

    /// The device link without its objects and its output, and the libraries that it reads.
    fn device_link(&self) -> Result<(Command, Vec<PathBuf>)>;

    /// A library's objects, given those of its sources and the device link's output.
    fn objects_to_archive(&self, compiled: Vec<PathBuf>, linked: Option<PathBuf>) -> Result<Vec<PathBuf>>;

    /// What those objects import.
    fn runtime_libraries(&self) -> Result<Vec<Linked>>;
}

/// What every vendor's compiler has.
pub struct Setup {
    pub settings: Settings,
    /// The one that the compiler belongs to.
    pub toolkit: Toolkit,
    pub target: Target,
    pub line: CommandLine,
    /// A program such as ccache, with its arguments, that starts the compiler.
    pub launcher: Vec<OsString>,
}

impl Setup {
    /// The command line has only the user's flags yet.
    pub fn new(
        settings: &Settings,
        environment: &Environment,
        host: &Host,
        (platform, toolkit, program): (HipPlatform, Toolkit, PathBuf),
    ) -> Result<Self> {
        // The -sys crates warn too, but Cargo hides the warnings of a dependency that comes by git.
        static COMPARED: Once = Once::new();
        let api = if platform == HipPlatform::Amd { Api::Hip } else { Api::Cuda };
        COMPARED.call_once(|| cargo::warn(&locate::mixed_releases(api, &toolkit).unwrap_or_default()));
        // An upgraded compiler has the date of its release, so its folder is watched, unless that is the system's.
        cargo::watch(program.parent().filter(|dir| *dir != Path::new("/usr/bin")).unwrap_or(&program))?;
        let variable = format!("CMAKE_{}_COMPILER_LAUNCHER", settings.cpp.api);
        let launcher = match environment.setting(&variable)? {
            Some(list) => {
                list.split(';').map(str::trim).filter(|word| !word.is_empty()).map(OsString::from).collect()
            }
            None if std::env::var_os(&variable).is_some() => vec![],
            None => host.wrapper.iter().cloned().collect(),
        };
        let line = CommandLine {
            program,
            platform,
            common: vec![],
            compiling: vec![],
            flags: settings.flags.clone(),
        };
        Ok(Self { settings: settings.clone(), toolkit, target: environment.target.clone(), line, launcher })
    }
}
