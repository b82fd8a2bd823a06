//! What compiled device code says of itself: each kernel's parameters, and each variable's size.

mod amd;
mod cubin;
mod fatbin;
mod ptx;
pub mod symbols;

use crate::bindings::parameters::Parameter;
use cuda_hip_toolkit::{Result, error, files};
use object::{Object, ObjectSection};
use std::collections::BTreeMap;
use std::path::Path;

/// The code for one architecture. Its kernels and variables are keyed by their names in a module.
#[derive(Debug, Default, PartialEq)]
pub struct Table {
    /// As a message calls it, such as "the PTX for sm_80".
    pub title: String,
    pub kernels: BTreeMap<String, Vec<Parameter>>,
    pub variable_sizes: BTreeMap<String, usize>,
}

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
            for member in super::objects::members(bytes).ok()? {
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

/// The processor that an ELF file is for.
fn machine(bytes: &[u8]) -> Option<usize> {
    number(bytes, 18, 2).filter(|_| bytes.starts_with(b"\x7fELF"))
}

/// The little-endian integer of `size` bytes at `offset`.
fn number(bytes: &[u8], offset: usize, size: usize) -> Option<usize> {
    Some(part(bytes, offset, size)?.iter().rfold(0, |value, byte| value << 8 | usize::from(*byte)))
}

fn part(bytes: &[u8], offset: usize, size: usize) -> Option<&[u8]> {
    bytes.get(offset..)?.get(..size)
}

fn from_zstd(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut plain = vec![];
    std::io::copy(&mut ruzstd::decoding::StreamingDecoder::new(bytes).ok()?, &mut plain).ok()?;
    Some(plain)
}

/// The variables that an ELF file defines, with their sizes.
fn variable_sizes(elf: &object::File) -> BTreeMap<String, usize> {
    use object::ObjectSymbol;
    // A relocatable cubin gives its variables a type of NVIDIA's own, which has no `SymbolKind`.
    let is_variable = |kind| matches!(kind, object::SymbolKind::Data | object::SymbolKind::Unknown);
    (elf.symbols().filter(|symbol| is_variable(symbol.kind()) && !symbol.is_undefined()))
        .filter_map(|symbol| Some((symbol.name().ok()?.into(), symbol.size() as usize)))
        .collect()
}
