//! What a file holds, and whether it has changed since a given moment.

use std::collections::{BTreeSet, HashMap};
use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

/// Another release of Rust may give other numbers, which only costs a compilation.
pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Of a program's size and both its ends, where a linker puts its build's identity and its section table.
/// Reading all of a toolkit's programs would take longer than a small kernel does.
pub fn digest_of_program(program: &Path) -> Option<u64> {
    const END: u64 = 32 << 10;
    let (mut file, mut ends) = (std::fs::File::open(program).ok()?, vec![]);
    let size = file.metadata().ok()?.len();
    file.by_ref().take(END).read_to_end(&mut ends).ok()?;
    file.seek(SeekFrom::Start(size.saturating_sub(END))).and_then(|_| file.read_to_end(&mut ends)).ok()?;
    Some(digest((size, ends)))
}

/// Of the names of all that is below a folder.
pub fn digest_of_names(folder: &Path) -> u64 {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let each = entries.map(|entry| {
        let has_names = entry.file_type().is_ok_and(|kind| kind.is_dir())
            && !cuda_hip_toolkit::cargo::is_output(&entry.path());
        digest((entry.file_name(), has_names.then(|| digest_of_names(&entry.path()))))
    });
    // A folder lists its entries in any order.
    each.fold(0, u64::wrapping_add)
}

/// A value for each file's contents. CppSettings share most of their headers, so each is read once until it changes.
pub struct Snapshots<T> {
    of_contents: fn(&[u8]) -> T,
    known: Mutex<HashMap<PathBuf, (u64, T)>>,
}

impl<T: Clone> Snapshots<T> {
    pub fn new(of_contents: fn(&[u8]) -> T) -> Self {
        Self { of_contents, known: Mutex::default() }
    }

    pub fn get(&self, file: &Path) -> Option<T> {
        let metadata = file.metadata().ok()?;
        let stamp = digest((metadata.len(), metadata.modified().ok(), last_change(&metadata)));
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = known().get(file).filter(|(known, _)| *known == stamp) {
            return Some(value.clone());
        }
        let value = (self.of_contents)(&std::fs::read(file).ok()?);
        known().insert(file.into(), (stamp, value.clone()));
        Some(value)
    }
}

/// Whether one of these files has been written or replaced since `start`, or a folder or link on the way to it has.
pub fn any_changed_since<'a>(files: impl Iterator<Item = &'a PathBuf>, start: SystemTime) -> bool {
    let paths: BTreeSet<_> = files.flat_map(|file| file.ancestors()).collect();
    let has_changed = |metadata: Metadata| {
        let change = last_change(&metadata);
        // A new entry sets both of a folder's dates, and moving the folder sets only this one.
        let is_only_filled = metadata.is_dir() && change == metadata.modified().ok();
        !is_only_filled && change.is_some_and(|change| (start..=SystemTime::now()).contains(&change))
    };
    paths.iter().flat_map(|path| [path.symlink_metadata(), path.metadata()]).flatten().any(has_changed)
}

/// Unlike the date of its contents, this is also set when a file is renamed, and no program can set it back.
#[cfg(unix)]
fn last_change(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let (seconds, nanoseconds) = (metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds, nanoseconds))
}

#[cfg(not(unix))]
fn last_change(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}
