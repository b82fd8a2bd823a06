//! Links NVIDIA's driver on a machine that has none.

use crate::api::Api;
use crate::error::Result;
use crate::language::Language;
use crate::target::Target;
use crate::toolkit::Toolkit;
use crate::{cargo, files, host_compiler, libraries, link, programs};

/// Wheels have no stub of the driver, so on Linux one is made that defines these `symbols`.
pub fn link<'a>(toolkit: &Toolkit, target: &Target, symbols: impl Iterator<Item = &'a str>) -> Result<()> {
    if target.is_windows() {
        return match toolkit.root {
            Some(_) => link::emit(&libraries::driver_import_library(toolkit, target)?, "static"),
            None => link::impossible(Api::Cuda, toolkit),
        };
    }
    let dir = link::search_dir()?;
    let source = cargo::out_dir()?.join("driver_stub.c");
    files::write(&source, &symbols.map(|symbol| format!("void {symbol}(void) {{}}\n")).collect::<String>())?;
    let mut compiler = host_compiler::find(Language::C, 0)?.to_command();
    compiler.args(["-shared", "-nostdlib", "-Wl,-soname,libcuda.so.1", "-o"]);
    // `cargo run` puts this folder on the loader's path, where a file called libcuda would hide the real driver.
    programs::run(compiler.arg(dir.join("libcuda_driver_stub.so")).arg(source))?;
    println!("cargo::rustc-link-lib=dylib=cuda_driver_stub");
    Ok(())
}
