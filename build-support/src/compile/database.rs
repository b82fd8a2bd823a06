//! The compilation database that `CUDA_HIP_COMPILE_COMMANDS` names. Its commands are clang's, since clangd knows few of nvcc's flags.

// clippy takes the code that nanoserde derives for ours.
#![allow(clippy::question_mark)]

use super::arguments::header;
use super::variant::Variant;
use cuda_hip_toolkit::{Api, Environment, HipPlatform, Result, Toolkit, Version, cargo, error, files};
use nanoserde::{DeJson, SerJson};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

/// It has every key of the format, because the file may also hold another tool's entries.
#[derive(Default, DeJson, SerJson)]
struct Entry {
    directory: String,
    file: String,
    arguments: Option<Vec<String>>,
    command: Option<String>,
    output: Option<String>,
}

/// Adds these sources to the database, if the build is told to keep one.
pub fn add<'a>(sources: impl Iterator<Item = (&'a PathBuf, &'a Variant)>) -> Result<()> {
    let environment = Environment::of_build_script()?;
    let file = environment.path("CUDA_HIP_COMPILE_COMMANDS");
    environment.watch_consulted();
    let Some(file) = file? else { return Ok(()) };
    let file = if file.is_dir() { file.join("compile_commands.json") } else { file };
    let directory = cargo::text(&files::absolute(".".as_ref())?)?.to_owned();
    let mut entries = vec![];
    for (source, variant) in sources {
        let file = cargo::text(source)?.to_owned();
        let arguments = Some([arguments(variant)?, vec!["-c".into(), file.clone()]].concat());
        entries.push(Entry { directory: directory.clone(), file, arguments, ..Entry::default() });
    }
    file.parent().map_or(Ok(()), files::create_dir)?;
    cargo::watch(&file)?;
    update(&file, entries)
        .map_err(|cause| error!("CUDA_HIP_COMPILE_COMMANDS: cannot update {}: {cause}", file.display()))
}

/// Several packages' build scripts may do this at once.
fn update(path: &Path, new: Vec<Entry>) -> std::result::Result<(), Box<dyn std::error::Error>> {
    let mut file = std::fs::File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    let (mut file, mut old) =
        (file_guard::lock(&mut file, file_guard::Lock::Exclusive, 0, 1)?, String::new());
    file.read_to_string(&mut old)?;
    let mut entries = if old.trim().is_empty() { vec![] } else { Vec::<Entry>::deserialize_json(&old)? };
    let is_gone =
        |entry: &Entry| entry.output.is_none() && !Path::new(&entry.directory).join(&entry.file).exists();
    entries.retain(|entry| !is_gone(entry) && new.iter().all(|own| own.file != entry.file));
    entries.extend(new);
    entries.sort_by(|one, other| one.file.cmp(&other.file));
    let text = format!("[\n{}\n]\n", Vec::from_iter(entries.iter().map(Entry::serialize_json)).join(",\n"));
    // An unchanged file keeps its date, or the packages would rerun one another's scripts for ever.
    if text != old {
        file.rewind()?;
        file.write_all(text.as_bytes())?;
        file.set_len(text.len() as u64)?;
    }
    Ok(())
}

/// They show a source as the pass for the last of its architectures sees it.
fn arguments(variant: &Variant) -> Result<Vec<String>> {
    let setup = variant.compiler.setup();
    let cpp = &setup.settings.cpp;
    let architecture =
        variant.passes()?.last().and_then(|pass| pass.architecture.as_deref()).unwrap_or_default();
    let mut arguments = Vec::from(["clang++", "-std=c++17"].map(String::from));
    arguments.extend(match setup.line.platform {
        HipPlatform::Nvidia => for_nvidia(&setup.toolkit, architecture)?,
        HipPlatform::Amd => for_amd(&setup.toolkit, architecture)?,
    });
    let mut folders = setup.toolkit.include_dirs.clone();
    if cpp.api == Api::Hip && setup.line.platform == HipPlatform::Nvidia {
        folders.extend(Toolkit::hip()?.include_dirs);
        arguments.extend(["-D__HIP_PLATFORM_NVIDIA__".into(), "-D__HIP_PLATFORM_NVCC__".into()]);
        arguments.push(format!("-include{}", cargo::text(&header(&cpp.hip_prelude()?)?)?));
    }
    for folder in folders.iter().filter(|folder| !folder.starts_with("/usr/include")) {
        arguments.push(format!("-isystem{}", cargo::text(folder)?));
    }
    for folder in cpp.own_include_dirs()? {
        arguments.push(format!("-I{}", cargo::text(&folder)?));
    }
    arguments.extend(cpp.defines()?.iter().map(|(name, value)| format!("-D{name}={value}")));
    arguments.extend(setup.settings.relocatable_device_code.then(|| "-fgpu-rdc".into()));
    let flags = Vec::from_iter(setup.settings.flags.iter().map(|flag| flag.to_string_lossy().into_owned()));
    Ok([arguments, for_reading(&flags)].concat())
}

fn for_nvidia(toolkit: &Toolkit, architecture: &str) -> Result<Vec<String>> {
    // clang's own CUDA header includes this one of cuRAND's, which the wheels and conda have in another package.
    let stand_in = cargo::out_dir()?.join("kernels/for-clangd/curand_mtgp32_kernel.h");
    files::write(&stand_in, "")?;
    // With no such version, clang takes a toolkit that is not laid out as the installer's for one that has no `<<<>>>` of today.
    let mut arguments =
        Vec::from(["-xcuda", "-nocudalib", "-Xclang", "-target-sdk-version=10.1"].map(String::from));
    arguments.extend([
        "-Wno-unknown-cuda-version".into(),
        format!("--cuda-gpu-arch=sm_{architecture}"),
        format!("--cuda-path={}", cargo::text(toolkit.root.as_deref().unwrap_or("".as_ref()))?),
        format!("-idirafter{}", cargo::text(stand_in.parent().unwrap_or(&stand_in))?),
    ]);
    Ok(arguments)
}

fn for_amd(toolkit: &Toolkit, architecture: &str) -> Result<Vec<String>> {
    let root = cargo::text(toolkit.root.as_deref().unwrap_or("".as_ref()))?;
    let mut arguments = vec![
        "-xhip".into(),
        "-nogpulib".into(),
        format!("--offload-arch={architecture}"),
        format!("--rocm-path={root}"),
    ];
    // The headers before HIP 7 need this macro, which newer releases of clang do not define.
    if toolkit.version < Version::new(7, 0) {
        let lanes = if architecture.starts_with("gfx9") { 64 } else { 32 };
        arguments.extend(["-Wno-macro-redefined".into(), format!("-D__AMDGCN_WAVEFRONT_SIZE={lanes}")]);
    }
    Ok(arguments)
}

/// Those of the user's flags that decide how a source reads, as clang spells them.
fn for_reading(flags: &[String]) -> Vec<String> {
    const SPELLINGS: [(&[&str], &str); 6] = [
        (&["--std", "-std"], "-std="),
        (&["--define-macro", "-D"], "-D"),
        (&["--undefine-macro", "-U"], "-U"),
        (&["--include-path", "-I"], "-I"),
        (&["--system-include", "-isystem"], "-isystem"),
        (&["--pre-include", "-include"], "-include"),
    ];
    let (mut kept, mut flags) = (vec![], flags.iter().map(String::as_str));
    while let Some(flag) = flags.next() {
        let split = |(starts, own): &(&[&str], &'static str)| {
            Some((*own, starts.iter().find_map(|start| flag.strip_prefix(start))?))
        };
        if let Some((own, rest)) = SPELLINGS.iter().find_map(split).filter(|_| !flag.starts_with("-stdlib")) {
            let value =
                if rest.is_empty() { flags.next().unwrap_or_default() } else { rest.trim_start_matches('=') };
            kept.push(format!("{own}{value}"));
        }
    }
    kept
}

#[test]
fn each_spelling_of_a_flag_becomes_clangs() {
    let flags = "--std c++20 -O3 -DA=1 -D B --include-path=a -I b -stdlib=libc++ --expt-relaxed-constexpr --pre-include c.h";
    let flags = Vec::from_iter(flags.split(' ').map(String::from));
    assert_eq!(for_reading(&flags).join(" "), "-std=c++20 -DA=1 -DB -Ia -Ib -includec.h");
}
