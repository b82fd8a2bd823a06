//! Reads what a compiler or a linker put in an object file.

use cuda_hip_toolkit::{Result, error, files};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol};
use std::collections::BTreeSet;
use std::path::Path;

/// The objects in an archive, or else the file itself.
pub fn members(bytes: &[u8]) -> object::Result<Vec<&[u8]>> {
    match ArchiveFile::parse(bytes) {
        Ok(archive) => archive.members().map(|member| member?.data(bytes)).collect(),
        Err(_) => Ok(vec![bytes]),
    }
}

#[derive(Default)]
pub struct Names {
    pub sections: BTreeSet<String>,
    pub symbols: BTreeSet<String>,
}

impl Names {
    /// Those of an object, or of every object in an archive.
    pub fn in_file(file: &Path) -> Result<Self> {
        let bytes = files::read_bytes(file)?;
        Self::in_bytes(&bytes).map_err(|cause| error!("cannot read the object {}: {cause}", file.display()))
    }

    fn in_bytes(bytes: &[u8]) -> object::Result<Self> {
        let mut names = Self::default();
        for member in members(bytes)? {
            let object = object::File::parse(member)?;
            names
                .sections
                .extend(object.sections().filter_map(|section| Some(section.name().ok()?.to_owned())));
            names.symbols.extend(object.symbols().filter_map(|symbol| Some(symbol.name().ok()?.to_owned())));
        }
        Ok(names)
    }
}
