//! NVIDIA's machine code: an ELF file with a section of attributes for each function.

use super::table::{Table, number, variable_sizes};
use cuda_hip_generator::parameters::Parameter;
use object::{Object, ObjectSection, ObjectSymbol, SymbolFlags};
use std::collections::{BTreeMap, HashMap};

pub const MACHINE: usize = 190;

/// In a symbol's `st_other`.
const IS_KERNEL: u8 = 0x10;

/// The format of an attribute whose value follows its four bytes. The others have it inside them.
const SIZED: usize = 4;

// The attribute of one parameter. A kernel whose parameters take more than 4 KiB has the second kind.
const PARAMETER: usize = 0x17;
const LARGE_PARAMETER: usize = 0x45;

pub fn table(cubin: &[u8], title: String) -> Option<Table> {
    let elf = object::File::parse(cubin).ok()?;
    let attributes: HashMap<_, _> = (elf.sections())
        .filter_map(|section| Some((section.name().ok()?.strip_prefix(".nv.info.")?, section.data().ok()?)))
        .collect();
    let mut kernels = BTreeMap::new();
    for symbol in elf.symbols().filter(|symbol| symbol.kind() == object::SymbolKind::Text) {
        if matches!(symbol.flags(), SymbolFlags::Elf { st_other, .. } if st_other.0 & IS_KERNEL != 0)
            && !symbol.is_undefined()
        {
            let name = symbol.name().ok()?;
            kernels.insert(name.into(), parameters(attributes.get(name)?)?);
        }
    }
    Some(Table { title, kernels, variable_sizes: variable_sizes(&elf) })
}

fn parameters(mut attributes: &[u8]) -> Option<Vec<Parameter>> {
    let mut by_position = BTreeMap::new();
    while !attributes.is_empty() {
        let field = |offset, size| number(attributes, offset, size);
        let is_sized = field(0, 1)? == SIZED;
        let size = match field(1, 1)? {
            PARAMETER if is_sized => Some(field(12, 4)? >> 18),
            LARGE_PARAMETER if is_sized => Some(field(12, 2)?),
            _ => None,
        };
        if let Some(size) = size {
            by_position.insert(field(8, 2)?, Parameter { offset: Some(field(10, 2)?), size });
        }
        attributes = attributes.get(4 + if is_sized { field(2, 2)? } else { 0 }..)?;
    }
    Some(by_position.into_values().collect())
}
