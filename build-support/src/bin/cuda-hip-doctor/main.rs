//! Prints what a build would choose and why, and whether the installed driver can run it.

mod driver;

use cuda_hip_generator::saved::{self, Saved};
use cuda_hip_toolkit::locate::{self, Needs, Search};
use cuda_hip_toolkit::{Api, Environment, HipPlatform, Result, Target, Toolkit, Version, libraries};
use std::env::consts;
use std::io::Write;
use std::process::ExitCode;

/// `println!` would panic when a reader such as `head` has had enough.
macro_rules! say {
    ($($text:tt)*) => { drop(writeln!(std::io::stdout(), $($text)*)) };
}

const USAGE: &str = "usage: cuda-hip-doctor [--target TRIPLE] [--root cuda|hip]
Reports the toolkits that a build would choose, and the installed driver. It fails if no toolkit is usable,
or if the CUDA toolkit and the driver cannot work together. With --root it prints only that toolkit's folder.";

fn main() -> ExitCode {
    let system = if cfg!(windows) { "pc-windows-msvc" } else { "unknown-linux-gnu" };
    let (mut target, mut root_of) = (format!("{}-{system}", consts::ARCH), None);
    let arguments: Vec<_> =
        std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    let words: Vec<_> = arguments.iter().flat_map(|argument| argument.splitn(2, '=')).collect();
    for option in words.chunks(2) {
        match *option {
            ["--target", triple] => target = triple.into(),
            ["--root", "cuda"] => root_of = Some(Api::Cuda),
            ["--root", "hip"] => root_of = Some(Api::Hip),
            ["--help" | "-h", ..] => {
                say!("{USAGE}");
                return ExitCode::SUCCESS;
            }
            _ => {
                eprintln!("cannot understand `{}`\n{USAGE}", option.join(" "));
                return ExitCode::from(2);
            }
        }
    }
    let environment = Environment::of_process(Target(target));
    let is_well = match root_of {
        Some(api) => print_root(&environment, api),
        None => report(&environment),
    };
    if is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Saved bindings narrow the search to their major version.
fn needs(environment: &Environment, api: Api, name: &str) -> Result<Needs<'static>> {
    let saved = saved::folder_for(api, environment)?.map(|dir| Saved::read(&dir, name)).transpose()?;
    Ok(Needs { major: saved.map(|saved| saved.configuration.toolkit.major), ..Needs::default() })
}

fn search_cuda(environment: &Environment) -> Result<Search> {
    locate::cuda(environment, &needs(environment, Api::Cuda, "cuda-driver")?)
}

fn search_hip(environment: &Environment) -> Result<Search> {
    let platform = locate::hip_platform(environment)?;
    locate::hip(environment, platform, &needs(environment, Api::Hip, &format!("hip-{}", platform.name()))?)
}

/// Prints a toolkit's folder for a script, and only if the toolkit is complete.
fn print_root(environment: &Environment, api: Api) -> bool {
    let search = if api == Api::Cuda { search_cuda(environment) } else { search_hip(environment) };
    match search.and_then(Search::required).map(|choice| (choice.shortcoming, choice.toolkit.root)) {
        Ok((None, Some(root))) => {
            say!("{}", root.display());
            return true;
        }
        Ok((shortcoming, _)) => eprintln!("{}", shortcoming.unwrap_or_default()),
        Err(error) => eprintln!("{error}"),
    }
    false
}

fn report(environment: &Environment) -> bool {
    let target = &environment.target;
    say!("cuda-hip-doctor {} for {}", env!("CARGO_PKG_VERSION"), target.0);
    if let Ok(Some(dir)) = environment.path("CUDA_HIP_BINDINGS") {
        say!("Saved bindings: {}", dir.display());
    }

    let cuda = describe(Api::Cuda, "nvcc", search_cuda(environment));
    if let Some(Ok(cudart)) = cuda.as_ref().map(|cuda| libraries::cudart(cuda, target, false)) {
        say!("  runtime: {}", cudart.file.display());
    }
    let hip = describe(Api::Hip, "compiler", search_hip(environment));
    if let (Some(hip), Ok(platform)) = (&hip, locate::hip_platform(environment)) {
        say!("  platform: {}", platform.name());
        if platform == HipPlatform::Amd {
            say!(
                "  library: {}",
                driver::open(&libraries::lazy_hip(hip, target))
                    .map_or_else(|reason| reason, |_| "loads".into())
            );
        }
    }

    let installed = driver::cuda_version(&libraries::lazy_driver(target));
    match &installed {
        Ok(version) => say!("\nNVIDIA driver: supports CUDA up to {version}"),
        Err(reason) => say!(
            "\nNVIDIA driver: none that works ({reason}). Programs build and start, and calls return an error."
        ),
    }
    let can_run = match (&cuda, installed) {
        (Some(cuda), Ok(driver)) => judge(cuda.version, driver),
        _ => true,
    };
    can_run && (cuda.is_some() || hip.is_some())
}

fn describe(api: Api, compiler: &str, search: Result<Search>) -> Option<Toolkit> {
    let outcome = search.and_then(|search| Ok((search.rejected.clone(), search.required()?)));
    let (rejected, choice) = outcome.inspect_err(|error| say!("\n{api}: {error}")).ok()?;
    say!("\n{api} {}, from {}", choice.toolkit, choice.source);
    for dir in &choice.toolkit.include_dirs {
        say!("  headers: {}", dir.display());
    }
    say!("  {compiler}: {}", choice.toolkit.compiler.as_deref().unwrap_or("none".as_ref()).display());
    if let Some(shortcoming) = &choice.shortcoming {
        say!("  incomplete: {shortcoming}");
    }
    if let Some(warning) = locate::mixed_releases(api, &choice.toolkit) {
        say!("  warning: {warning}");
    }
    for line in rejected {
        say!("  also tried {line}");
    }
    Some(choice.toolkit)
}

/// A driver runs every older toolkit, and machine code from a newer one of its own major version.
fn judge(toolkit: Version, driver: Version) -> bool {
    if toolkit.major > driver.major {
        say!("They cannot work together: CUDA {toolkit} needs a driver for CUDA {} or later.", toolkit.major);
        say!("Upgrade the driver, or set CUDA_PATH to a CUDA {} toolkit.", driver.major);
    } else if toolkit > driver {
        say!(
            "They work together, except that this driver rejects CUDA {toolkit}'s PTX and lacks its newest functions."
        );
    } else {
        say!("They work together.");
    }
    toolkit.major <= driver.major
}
