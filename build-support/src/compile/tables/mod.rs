//! What compiled device code says of itself: each kernel's parameters, and each variable's size.

mod amd;
mod cubin;
mod fatbin;
mod ptx;
pub mod symbols;
mod table;

pub use table::Table;

use super::objects;
use cuda_hip_toolkit::{Result, error, files};
use object::{Object, ObjectSection};
use std::path::Path;
use table::machine;

/// The sections in which a host's object holds device code. The second of each pair is as Windows cuts the name short.
const SECTIONS: [&str; 6] =
    [".nv_fatbin", ".nv_fatb", "__nv_relfatbin", "__nv_rel", ".hip_fatbin", ".hip_fat"];

/// The tables in a module or an object. Code that only a later compiler turns into a GPU's, such as SPIR-V, has none.
pub fn read(file: &Path) -> Result<Vec<Table>> {
    let bytes = files::read_bytes(file)?;
    tables_in(&bytes).ok_or_else(|| {
        error!("cannot read the kernels' parameters in {}: its format is not a known one", file.display())
    })
}

fn tables_in(bytes: &[u8]) -> Option<Vec<Table>> {
    match () {
        _ if bytes.starts_with(fatbin::MAGIC) => fatbin::tables(bytes),
        _ if bytes.starts_with(amd::BUNDLE) => amd::tables(bytes),
        _ if bytes.starts_with(amd::COMPRESSED_BUNDLE) => amd::tables(&amd::decompressed(bytes)?),
        _ if bytes.starts_with(b"//") => Some(vec![ptx::table(&String::from_utf8_lossy(bytes))?]),
        _ if bytes.starts_with(b"BC\xc0\xde") => Some(vec![]),
        _ if machine(bytes) == Some(cubin::MACHINE) => Some(vec![cubin::table(bytes, "the cubin".into())?]),
        _ if machine(bytes) == Some(amd::MACHINE) => Some(vec![amd::table(bytes, "the code object".into())?]),
        _ => {
            let mut tables = vec![];
            for member in objects::members(bytes).ok()? {
                for section in object::File::parse(member).ok()?.sections() {
                    if section.size() > 0 && section.name().is_ok_and(|name| SECTIONS.contains(&name)) {
                        tables.extend(tables_in(section.data().ok()?)?);
                    }
                }
            }
            Some(tables)
        }
    }
}
