//! AMD's code objects and clang's bundles of them, as LLVM's "AMDGPU Backend" and "Offload Bundler" pages describe them.

use super::table::{Table, from_zstd, machine, number, part, variable_sizes};
use cuda_hip_generator::parameters::Parameter;
use object::elf::NoteType;
use object::read::elf::{ElfFile64, SectionHeader};
use object::{LittleEndian, Object};
use rmpv::Value;

pub const MACHINE: usize = 224;
pub const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub const COMPRESSED_BUNDLE: &[u8] = b"CCOB";

/// The type of the note that has the kernels' metadata.
const METADATA: NoteType = NoteType(32);

pub fn decompressed(bundle: &[u8]) -> Option<Vec<u8>> {
    let header_size = match number(bundle, 4, 2)? {
        1 => 20,
        2 => 24,
        3 => 32,
        _ => return None,
    };
    let compressed = bundle.get(header_size..)?;
    // The method is a member of `llvm::compression::Format`.
    match number(bundle, 6, 2)? {
        0 => miniz_oxide::inflate::decompress_to_vec_zlib(compressed).ok(),
        1 => from_zstd(compressed),
        _ => None,
    }
}

pub fn tables(bundle: &[u8]) -> Option<Vec<Table>> {
    let (mut tables, mut at) = (vec![], BUNDLE.len() + 8);
    for _ in 0..number(bundle, BUNDLE.len(), 8)? {
        let field = |index: usize| number(bundle, at + 8 * index, 8);
        let (code, id) = (part(bundle, field(0)?, field(1)?)?, part(bundle, at + 24, field(2)?)?);
        if machine(code) == Some(MACHINE) {
            let id = String::from_utf8_lossy(id);
            tables.push(table(code, format!("the machine code for {}", &id[id.find("gfx")?..]))?);
        }
        at += 24 + id.len();
    }
    Some(tables)
}

pub fn table(code: &[u8], title: String) -> Option<Table> {
    let elf = object::File::parse(code).ok()?;
    let mut table = Table { title, variable_sizes: variable_sizes(&elf), ..Table::default() };
    // A managed variable's own symbol is a pointer, and a second one has its size.
    for (name, size) in table.variable_sizes.clone() {
        table.variable_sizes.extend(name.strip_suffix(".managed").map(|name| (name.into(), size)));
    }
    let file = ElfFile64::<LittleEndian>::parse(code).ok()?;
    let mut notes = file.section_by_name(".note")?.elf_section_header().notes(LittleEndian, code).ok()??;
    while let Some(note) = notes.next().ok()? {
        if note.n_type(LittleEndian) == METADATA {
            let metadata = rmpv::decode::read_value(&mut note.desc()).ok()?;
            for kernel in metadata["amdhsa.kernels"].as_array()? {
                table.kernels.insert(kernel[".name"].as_str()?.into(), parameters(kernel)?);
            }
        }
    }
    Some(table)
}

fn parameters(kernel: &Value) -> Option<Vec<Parameter>> {
    // The runtime fills in the hidden ones.
    let is_given =
        |argument: &&Value| argument[".value_kind"].as_str().is_none_or(|kind| !kind.starts_with("hidden"));
    let arguments = kernel[".args"].as_array().into_iter().flatten().filter(is_given);
    let field = |argument: &Value, name: &str| Some(argument[name].as_u64()? as usize);
    arguments
        .map(|argument| {
            Some(Parameter { offset: Some(field(argument, ".offset")?), size: field(argument, ".size")? })
        })
        .collect()
}

#[test]
fn a_bundle_is_decompressed_by_the_method_that_it_names() {
    let zlib = miniz_oxide::deflate::compress_to_vec_zlib(BUNDLE, 6);
    let zstd = ruzstd::encoding::compress_to_vec(BUNDLE, ruzstd::encoding::CompressionLevel::Fastest);
    for (version, rest_of_header) in [(1, 12), (2, 16), (3, 24)] {
        let read = |method: u8, code: &[u8]| {
            decompressed(
                &[COMPRESSED_BUNDLE, &[version, 0, method, 0], &vec![0; rest_of_header], code].concat(),
            )
        };
        assert_eq!([read(0, &zlib), read(1, &zstd)], [Some(BUNDLE.into()), Some(BUNDLE.into())]);
        assert_eq!([read(1, &zlib), read(0, &zstd), read(2, &zstd)], [None, None, None]);
    }
}
