//! Asks a compiler for its passes, and for the text that each of them sees.

use super::arguments::{header, shell_safe};
use super::compiler::Compiler;
use super::pass::Pass;
use super::step::Draft;
use cuda_hip_toolkit::{Result, bail, files, programs};
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

/// Read before a source that is preprocessed for libclang.
const BUILTINS_OF_LIBCLANG: &str = include_str!("../../embed/builtins_of_libclang.h");

/// The host's comes first. The compiler is asked, because flags, files and variables can all name architectures.
pub fn of(compiler: &dyn Compiler) -> Result<Vec<Pass>> {
    let (line, source) = (&compiler.setup().line, header("")?.with_extension("cu"));
    files::write(&source, "")?;
    let printed =
        programs::run(line.for_source(&[]).args([compiler.dry_run_flag(), "-c", shell_safe(&source)?]))?
            .stderr;
    let printed = String::from_utf8_lossy(&printed);
    let devices = compiler.passes_in(&printed);
    if devices.is_empty() {
        bail!("cannot tell which architectures {} compiles for, from:\n{printed}", line.program.display());
    }
    let mut passes =
        [vec![Pass { architecture: None, macros: BTreeMap::new(), ..devices[0].clone() }], devices].concat();
    let names: Vec<_> = passes.iter().flat_map(|pass| pass.macros.keys().cloned()).collect();
    for pass in &mut passes {
        pass.macros =
            names.iter().map(|name| (name.clone(), pass.macros.get(name).cloned().flatten())).collect();
    }
    Ok(passes)
}

/// Writes to the draft what a pass compiles, with the definitions of its macros left in.
pub fn preprocess(compiler: &dyn Compiler, source: &Path, pass: &Pass, draft: &Draft) -> Result<Command> {
    let mut command = for_libclang(compiler, pass)?;
    command.arg(compiler.keep_macros());
    command.args(["-o", shell_safe(&draft.file())?]).args(compiler.list_headers(draft, true)?);
    command.arg(shell_safe(source)?);
    Ok(command)
}

/// Prints the macros that are in force at the end of a pass, which MSVC cannot. What `preprocess` writes does not show
/// what `#pragma pop_macro` brings back.
pub fn list_macros(compiler: &dyn Compiler, source: &Path, pass: &Pass) -> Result<Option<Command>> {
    let mut command = for_libclang(compiler, pass)?;
    let Some(flag) = compiler.print_macros() else { return Ok(None) };
    command.arg(flag).arg(shell_safe(source)?);
    Ok(Some(command))
}

/// The preprocessor of a pass, for text that libclang is to read.
fn for_libclang(compiler: &dyn Compiler, pass: &Pass) -> Result<Command> {
    let mut command = compiler.in_pass(pass);
    command.arg("-E").args(compiler.read_first(BUILTINS_OF_LIBCLANG)?);
    Ok(command)
}
