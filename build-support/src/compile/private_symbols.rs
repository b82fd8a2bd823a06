//! Keeps a library's instances of templates apart from another library's.
//!
//! C++ gives an instance a weak symbol, and the linker keeps one for the whole program. But two libraries may compile
//! `fill<int>` under different macros, or for different GPUs. So each such kernel, device variable and host function, which may
//! launch one, gets a name with its library's suffix. The old name stays as a weak alias, for code outside the library.
//!
//! A source's `main` is made weak too, so that the program's own wins.

use cuda_hip_toolkit::{Result, error, files};
use object::elf::{self, FileHeader64, SectionHeader64, Sym64};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex, pod};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

type Header = FileHeader64<LE>;

/// Returns the objects to archive in place of `objects`. One that is not ELF stays as it is.
pub fn apart(objects: &[PathBuf], suffix: &str) -> Result<Vec<PathBuf>> {
    let contents = objects.iter().map(|object| files::read_bytes(object)).collect::<Result<Vec<_>>>()?;
    let unreadable = |cause| error!("cannot read the objects {}: {cause}", files::list(objects));
    let parsed = contents
        .iter()
        .map(|bytes| Object::parse(bytes))
        .collect::<object::Result<Vec<_>>>()
        .map_err(unreadable)?;
    let mut shared = HashSet::new();
    for object in parsed.iter().flatten() {
        shared.extend(object.shared_names().map_err(unreadable)?);
    }
    let renamed = |(path, object): (&PathBuf, &Option<Object>)| {
        let Some(object) = object.as_ref().filter(|object| !shared.is_empty() || object.has_main()) else {
            return Ok(path.clone());
        };
        let own = path.with_extension("own.o");
        files::write(&own, &object.renamed(&shared, suffix).map_err(unreadable)?).map(|()| own)
    };
    objects.iter().zip(&parsed).map(renamed).collect()
}

struct Object<'a> {
    bytes: &'a [u8],
    header: &'a Header,
    sections: SectionTable<'a, Header>,
    symbols: SymbolTable<'a, Header>,
}

impl<'a> Object<'a> {
    fn parse(bytes: &'a [u8]) -> object::Result<Option<Self>> {
        let Ok(header) = Header::parse(bytes) else { return Ok(None) };
        let sections = header.sections(LE, bytes)?;
        Ok(Some(Self { bytes, header, symbols: sections.symbols(LE, bytes, elf::SHT_SYMTAB)?, sections }))
    }

    fn name(&self, symbol: &Sym64<LE>) -> object::Result<&'a [u8]> {
        self.symbols.symbol_name(LE, symbol)
    }

    fn has_main(&self) -> bool {
        self.symbols.iter().any(|symbol| self.is_main(symbol))
    }

    fn is_main(&self, symbol: &Sym64<LE>) -> bool {
        self.name(symbol) == Ok(b"main") && !symbol.is_local() && !symbol.is_undefined(LE)
    }

    /// The names of the instances that it defines, and of the groups of sections that hold them. The linker drops a group
    /// whose name it has met before.
    fn shared_names(&self) -> object::Result<Vec<&'a [u8]>> {
        // Start-up code registers each kernel and device variable by its name, which tells them from the host's variables.
        let mut strings = HashSet::new();
        let mut group_of = HashMap::new();
        for section in self.sections.iter() {
            if self.sections.section_name(LE, section)?.starts_with(b".rodata") {
                strings.extend(section.data(LE, self.bytes)?.split(|byte| *byte == 0));
            }
            if let Some((_, members)) = section.group(LE, self.bytes)? {
                let name = self.name(self.symbols.symbol(SymbolIndex(section.sh_info(LE) as usize))?)?;
                group_of.extend(members.iter().map(|member| (SectionIndex(member.get(LE) as usize), name)));
            }
        }
        let mut names = vec![];
        for (index, symbol) in self.symbols.enumerate().filter(|(_, symbol)| !symbol.is_local()) {
            let (name, section) = (self.name(symbol)?, self.symbols.symbol_section(LE, symbol, index)?);
            let group = section.and_then(|section| group_of.get(&section));
            let is_registered =
                symbol.st_bind() != elf::STB_GLOBAL && section.is_some() && strings.contains(name);
            if name.starts_with(b"_Z")
                && (is_registered || (group.is_some() && symbol.st_type() == elf::STT_FUNC))
            {
                names.extend([name].iter().chain(group));
            }
        }
        Ok(names)
    }

    /// The file with longer tables of symbols and names at its end. Every old symbol keeps its index.
    fn renamed(&self, shared: &HashSet<&[u8]>, suffix: &str) -> object::Result<Vec<u8>> {
        let data = |section| Ok(self.sections.section(section)?.data(LE, self.bytes)?.to_vec());
        let (mut symbols, mut names) =
            (self.symbols.symbols().to_vec(), data(self.symbols.string_section())?);
        // With very many sections, each symbol has its section's index in a table of their own.
        let has_indexes = self.symbols.shndx_section().0 != 0;
        let mut indexes = if has_indexes { data(self.symbols.shndx_section())? } else { vec![] };
        for (SymbolIndex(index), symbol) in self.symbols.enumerate() {
            let name = self.name(symbol)?;
            if self.is_main(symbol) {
                symbols[index].set_st_info(elf::STB_WEAK, symbol.st_type());
            }
            if shared.contains(name) {
                symbols[index].st_name.set(LE, names.len() as u32);
                names.extend([name, b".", suffix.as_bytes(), b"\0"].concat());
                if !symbol.is_local() && !symbol.is_undefined(LE) {
                    let mut alias = *symbol;
                    alias.set_st_info(elf::STB_WEAK, symbol.st_type());
                    symbols.push(alias);
                    indexes.extend_from_within(if has_indexes { 4 * index..4 * index + 4 } else { 0..0 });
                }
            }
        }
        let mut bytes = self.bytes.to_vec();
        let mut replace = |section: SectionIndex, contents: &[u8]| {
            let mut header = *self.sections.section(section)?;
            bytes.resize(bytes.len().next_multiple_of(8), 0);
            header.sh_offset.set(LE, bytes.len() as u64);
            header.sh_size.set(LE, contents.len() as u64);
            bytes.extend_from_slice(contents);
            let start = self.header.e_shoff(LE) as usize + section.0 * size_of::<SectionHeader64<LE>>();
            bytes[start..][..size_of_val(&header)].copy_from_slice(pod::bytes_of(&header));
            object::Result::Ok(())
        };
        replace(self.symbols.section(), pod::bytes_of_slice(&symbols))?;
        replace(self.symbols.string_section(), &names)?;
        if has_indexes {
            replace(self.symbols.shndx_section(), &indexes)?;
        }
        Ok(bytes)
    }
}
