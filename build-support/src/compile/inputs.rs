//! Everything on the disk that decides a step's output, and how Cargo is told to watch it.
//!
//! A compiler lists the headers that it read, but not the places where it looked in vain. A new file in one of those
//! hides a header or satisfies `__has_include`, so the user's own files are scanned for the names that they seek.

use super::named::Named;
use super::snapshots::{Snapshots, digest_of_names};
use cuda_hip_toolkit::{Result, cargo, files};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Inputs {
    /// The files that the compiler read.
    pub read: BTreeSet<PathBuf>,
    /// The other files that it could reach by a name that it may have sought.
    pub within_reach: BTreeSet<PathBuf>,
    /// A digest of the names below each folder in which it may have sought any name at all.
    pub listings: BTreeMap<PathBuf, u64>,
    /// The folders of the user's own sources, headers and libraries.
    own_folders: BTreeSet<PathBuf>,
    /// The missing files that `__has_include` would find, and whether it asks for each in quotes.
    awaited: BTreeSet<(PathBuf, bool)>,
}

/// A name in quotes or angle brackets, in a directive.
pub struct Mention {
    name: String,
    is_quoted: bool,
    /// Whether `__has_include` may ask for it.
    is_optional: bool,
}

/// What a file's directives seek.
pub struct Mentions {
    names: Vec<Mention>,
    /// An `#include` takes its name from a macro, which may paste it together from parts.
    includes_by_macro: bool,
    /// The same for `__has_include`.
    asks_by_macro: bool,
}

pub struct Scanner {
    /// The toolkit's headers are watched by its -sys crate, and are not scanned.
    vendor_folders: Vec<PathBuf>,
    mentions: Snapshots<Arc<Mentions>>,
}

impl Scanner {
    pub fn new(vendor_folders: Vec<PathBuf>) -> Self {
        Self {
            vendor_folders,
            mentions: Snapshots::new(|text| mentions(&String::from_utf8_lossy(text)).into()),
        }
    }

    pub fn is_vendors(&self, path: &Path) -> bool {
        self.vendor_folders.iter().any(|folder| path.starts_with(folder))
    }

    pub fn inputs(&self, source: &Path, mut read: BTreeSet<PathBuf>, named: Named) -> Result<Inputs> {
        read.extend(named.files);
        let (source_folder, out_dir) = (source.parent().unwrap_or(source), cargo::out_dir()?);
        let search_path: Vec<_> = named.folders.iter().filter(|folder| !self.is_vendors(folder)).collect();
        let is_own = |file: &Path| {
            let mut roots =
                search_path.iter().map(|folder| folder.as_path()).chain([source_folder, &out_dir]);
            (file.is_relative() || roots.any(|root| file.starts_with(root))) && !self.is_vendors(file)
        };
        let mut inputs = Inputs::default();
        let mut sought = BTreeSet::new();
        for file in &read {
            sought.extend(search_path.iter().map(|folder| folder.join(files::name(file))));
            let Some(mentions) = is_own(file).then(|| self.mentions.get(file)).flatten() else { continue };
            let own_folder = file.parent().unwrap_or(file);
            let places = files::link_chain(&files::absolute(file)?);
            inputs.own_folders.extend(places.iter().filter_map(|place| Some(place.parent()?.to_owned())));
            let folders = || {
                named
                    .folders
                    .iter()
                    .map(AsRef::as_ref)
                    .chain([own_folder, source_folder])
                    .filter(|folder| !self.is_vendors(folder))
            };
            if mentions.includes_by_macro {
                // The name is the end of some path that was read.
                let ends = read.iter().flat_map(|file| {
                    file.ancestors().skip(1).filter_map(|folder| file.strip_prefix(folder).ok())
                });
                sought.extend(ends.flat_map(|end| folders().map(move |folder| folder.join(end))));
            }
            if mentions.asks_by_macro {
                inputs.listings.extend(folders().map(|folder| (folder.into(), digest_of_names(folder))));
            }
            for Mention { name, is_quoted, is_optional } in &mentions.names {
                let beside = [own_folder, source_folder].into_iter().filter(|_| *is_quoted);
                let places: Vec<_> =
                    beside.chain(named.folders.iter().map(AsRef::as_ref)).map(|dir| dir.join(name)).collect();
                if *is_optional
                    && !places.iter().any(|place| place.is_file())
                    && !read.iter().any(|file| file.ends_with(name))
                {
                    let own_places = places.iter().filter(|place| !self.is_vendors(place));
                    inputs.awaited.extend(own_places.map(|place| (place.clone(), *is_quoted)));
                }
                sought.extend(places);
            }
        }
        inputs.within_reach =
            sought.into_iter().filter(|file| !read.contains(file) && file.is_file()).collect();
        inputs.own_folders.extend(search_path.into_iter().cloned());
        Ok(Inputs { read, ..inputs })
    }
}

impl Inputs {
    pub fn of_link(mut objects: BTreeSet<PathBuf>, named: Named) -> Self {
        objects.extend(named.archives());
        Self { read: &objects | &named.files, own_folders: named.library_folders, ..Self::default() }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.read.iter().chain(&self.within_reach)
    }

    /// Cargo compares dates, so only a folder tells it of a new file, or of an old one that was moved over a header.
    pub fn watch(&self) -> Result<()> {
        self.files().try_for_each(|file| cargo::watch(file))?;
        self.own_folders.iter().try_for_each(|folder| cargo::watch_folder(folder))?;
        for (file, is_quoted) in &self.awaited {
            let file = files::absolute(file)?;
            match file.ancestors().find(|folder| folder.is_dir() && !cargo::holds_output(folder)) {
                Some(folder) => cargo::watch(folder)?,
                // This runs the script in every build, which is too much for a library's probe of the system.
                _ if *is_quoted => cargo::watch(&file)?,
                _ => {}
            }
        }
        Ok(())
    }
}

fn mentions(text: &str) -> Mentions {
    let text = text.replace("\\\r\n", "").replace("\\\n", "");
    let directives = text.lines().filter_map(|line| line.trim_start().strip_prefix('#')).map(str::trim_start);
    let is_macro =
        |argument: &str| argument.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '_');
    let asks_by_macro = directives.clone().any(|line| {
        let mut arguments = line.split("__has_include(").skip(1);
        arguments.any(is_macro)
    });
    let includes_by_macro =
        directives.clone().any(|line| line.strip_prefix("include ").is_some_and(is_macro));
    let mut names = vec![];
    for line in directives {
        let is_optional = line.contains("__has_include") || (asks_by_macro && line.starts_with("define"));
        let quoted = line.split('"').skip(1).step_by(2).map(|name| (name, true));
        let bracketed = line.split('<').skip(1).filter_map(|rest| Some((rest.split_once('>')?.0, false)));
        for (name, is_quoted) in quoted.chain(bracketed).filter(|(name, _)| !name.is_empty()) {
            names.push(Mention { name: name.into(), is_quoted, is_optional });
        }
    }
    Mentions { names, includes_by_macro, asks_by_macro }
}
