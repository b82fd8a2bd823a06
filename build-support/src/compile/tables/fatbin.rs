//! NVIDIA's container of PTX and cubins. NVIDIA does not publish its layout; this is what nvcc 12 and 13 write.

use super::table::{Table, from_zstd, number, part};
use super::{cubin, ptx};

pub const MAGIC: &[u8] = &0xba55_ed50_u32.to_le_bytes();

// The kinds of entry. The others hold intermediate code for link-time optimisation.
const PTX: usize = 1;
const CUBIN: usize = 2;

// An entry's flags.
const LZ4: usize = 0x2000;
const ZSTD: usize = 0x8000;

pub fn tables(fatbin: &[u8]) -> Option<Vec<Table>> {
    let mut entries = part(fatbin, number(fatbin, 6, 2)?, number(fatbin, 8, 8)?)?;
    let mut tables = vec![];
    while !entries.is_empty() {
        let field = |offset, size| number(entries, offset, size);
        let (kind, header_size, stored_size) = (field(0, 2)?, field(4, 4)?, field(8, 8)?);
        let stored = part(entries, header_size, stored_size).filter(|_| header_size > 0)?;
        if [PTX, CUBIN].contains(&kind) {
            let (compressed, flags) = (stored.get(..field(16, 4)?), field(40, 8)?);
            let code = match () {
                _ if flags & LZ4 != 0 => lz4_flex::block::decompress(compressed?, field(56, 8)?).ok()?,
                _ if flags & ZSTD != 0 => from_zstd(compressed?)?,
                _ => stored.to_vec(),
            };
            tables.push(match kind {
                PTX => ptx::table(&String::from_utf8_lossy(&code))?,
                _ => cubin::table(&code, format!("the machine code for sm_{}", field(28, 4)?))?,
            });
        }
        entries = &entries[header_size + stored_size..];
    }
    Some(tables)
}
