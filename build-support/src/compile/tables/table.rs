//! One architecture's table, and what the readers of all formats share.

use cuda_hip_generator::parameters::Parameter;
use object::Object;
use std::collections::BTreeMap;

/// The code for one architecture. Its kernels and variables are keyed by their names in a module.
#[derive(Debug, Default, PartialEq)]
pub struct Table {
    /// As a message calls it, such as "the PTX for sm_80".
    pub title: String,
    pub kernels: BTreeMap<String, Vec<Parameter>>,
    pub variable_sizes: BTreeMap<String, usize>,
}

/// The processor that an ELF file is for.
pub fn machine(bytes: &[u8]) -> Option<usize> {
    number(bytes, 18, 2).filter(|_| bytes.starts_with(b"\x7fELF"))
}

/// The little-endian integer of `size` bytes at `offset`.
pub fn number(bytes: &[u8], offset: usize, size: usize) -> Option<usize> {
    Some(part(bytes, offset, size)?.iter().rfold(0, |value, byte| value << 8 | usize::from(*byte)))
}

pub fn part(bytes: &[u8], offset: usize, size: usize) -> Option<&[u8]> {
    bytes.get(offset..)?.get(..size)
}

pub fn from_zstd(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut plain = vec![];
    std::io::copy(&mut ruzstd::decoding::StreamingDecoder::new(bytes).ok()?, &mut plain).ok()?;
    Some(plain)
}

/// The variables that an ELF file defines, with their sizes.
pub fn variable_sizes(elf: &object::File) -> BTreeMap<String, usize> {
    use object::ObjectSymbol;
    // A relocatable cubin gives its variables a type of NVIDIA's own, which has no `SymbolKind`.
    let is_variable = |kind| matches!(kind, object::SymbolKind::Data | object::SymbolKind::Unknown);
    (elf.symbols().filter(|symbol| is_variable(symbol.kind()) && !symbol.is_undefined()))
        .filter_map(|symbol| Some((symbol.name().ok()?.into(), symbol.size() as usize)))
        .collect()
}
