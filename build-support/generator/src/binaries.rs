//! Reads what a library exports and which others it needs. A library may be a gigabyte, so only its tables are read.

use cuda_hip_toolkit::{Result, error, files};
use object::read::archive::ArchiveFile;
use object::{NameOrOrdinal, Object, ObjectSymbol, ReadCache};
use std::fs::File;
use std::path::Path;

fn read<T>(file: &Path, read: impl FnOnce(&ReadCache<File>) -> object::Result<T>) -> Result<T> {
    let data = ReadCache::new(File::open(file).map_err(|cause| files::cannot("read", file, cause))?);
    read(&data).map_err(|cause| error!("cannot read the symbols of {}: {cause}", file.display()))
}

fn text(name: &[u8]) -> String {
    String::from_utf8_lossy(name).into()
}

/// The symbols that a shared library or an archive defines.
pub fn exports(library: &Path) -> Result<Vec<String>> {
    read(library, |data| {
        if let Ok(archive) = ArchiveFile::parse(data) {
            return archive.symbols()?.into_iter().flatten().map(|symbol| Ok(text(symbol?.name()))).collect();
        }
        let mut names = vec![];
        for export in object::File::parse(data)?.exports()? {
            if let NameOrOrdinal::Name(name) = export?.name() {
                names.push(text(name));
            }
        }
        Ok(names)
    })
}

/// The file names of the libraries that the system's loader opens with this one.
pub fn needed_by(library: &Path) -> Result<Vec<String>> {
    read(library, |data| {
        object::File::parse(data)?.import_libraries()?.map(|needed| Ok(text(needed?.name()))).collect()
    })
}

/// The symbols that an object file uses and does not define.
pub fn undefined_in(object: &Path) -> Result<Vec<String>> {
    read(object, |data| {
        let file = object::File::parse(data)?;
        file.symbols()
            .filter(ObjectSymbol::is_undefined)
            .map(|symbol| symbol.name_bytes().map(text))
            .collect()
    })
}
