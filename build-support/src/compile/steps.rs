//! The steps that compile a source and link device code.

use super::arguments::{header, shell_safe};
use super::command_line::CommandLine;
use super::compiler::Compiler;
use super::epilogue::Epilogue;
use super::portable;
use super::settings::Output;
use super::step::{Draft, Step, Work};
use cuda_hip_toolkit::Result;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Under a launcher, this macro holds a digest of everything that the compilation reads.
pub const INPUTS_MACRO: &str = "CUDA_HIP_BUILD_INPUTS";

/// `output` must have a folder to itself.
pub fn compile(
    compiler: &dyn Compiler,
    source: &Path,
    epilogue: Option<&str>,
    stage: Output,
    output: PathBuf,
) -> Result<Step> {
    compile_with(compiler, &compiler.setup().line, source, epilogue, stage, output)
}

/// Compiles `source` and then `epilogue` for every pass into one object, optimised whatever the settings, with its symbols
/// readable and its calls unresolved.
pub fn optimise(compiler: &dyn Compiler, source: &Path, epilogue: &str, output: PathBuf) -> Result<Step> {
    const DROPPED: [&str; 7] =
        ["-G", "--device-debug", "-g", "-O0", "-lineinfo", "-gline-tables-only", "-rdc=true"];
    let mut line = compiler.setup().line.clone();
    for flags in [&mut line.common, &mut line.compiling, &mut line.flags] {
        flags.retain(|flag| !DROPPED.iter().any(|dropped| flag == dropped));
    }
    line.flags.extend(compiler.optimising_flags().iter().chain(&["-w"]).map(OsString::from));
    compile_with(compiler, &line, source, Some(epilogue), Output::Library, output)
}

fn compile_with(
    compiler: &dyn Compiler,
    line: &CommandLine,
    source: &Path,
    epilogue: Option<&str>,
    stage: Output,
    output: PathBuf,
) -> Result<Step> {
    let (epilogue, file) = epilogue.map(|text| Epilogue::after(source, text, &output)).transpose()?.unzip();
    let inputs = [source.into()].into_iter().chain(file.clone()).collect();
    let source = shell_safe(file.as_deref().unwrap_or(source))?;
    let draft = Draft::of(output);
    let stage_flags = compiler.stage_flags(stage, portable::identity(portable::path(&draft.output)?)?);
    let mut command = line.for_source(&Vec::from_iter(stage_flags.iter().map(String::as_str)));
    command.args(["-o", shell_safe(&draft.file())?]);

    let is_launched = !compiler.setup().launcher.is_empty()
        && compiler.prepare_for_launcher(&mut command, stage, &draft)?;
    let mut listing = is_launched.then(|| compiler.listing(stage, &draft)).transpose()?;
    if let Some(listing) = &mut listing {
        listing.arg(source);
        // A compiler cache may ignore a macro that nothing uses, so a declaration uses it.
        command.args(["-include", shell_safe(&header(&format!("struct {INPUTS_MACRO};\n"))?)?]);
    } else {
        command.args(compiler.list_headers(&draft, matches!(stage, Output::Ptx | Output::Cubin))?);
    }
    command.arg(source);
    Ok(Step { command, draft, inputs, work: Work::Compile { listing: listing.map(Box::new), epilogue } })
}

/// Resolves the device calls between objects.
pub fn link(compiler: &dyn Compiler, objects: &[PathBuf], output: PathBuf) -> Result<Step> {
    let ((mut command, libraries), draft) = (compiler.device_link()?, Draft::of(output));
    command.args(objects).arg("-o").arg(draft.file());
    Ok(Step { command, draft, inputs: [objects, &libraries].concat(), work: Work::Link })
}
