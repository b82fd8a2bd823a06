//! One run of a compiler, and the files that it writes.

use super::epilogue::Epilogue;
use cuda_hip_toolkit::{Result, files};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Step {
    /// It writes the draft.
    pub command: Command,
    pub draft: Draft,
    /// The source or the objects. The compiler lists the headers, in the draft's folder.
    pub inputs: Vec<PathBuf>,
    pub work: Work,
}

pub enum Work {
    /// Under a launcher, which may never run the compiler, `listing` lists the headers beforehand.
    Compile {
        listing: Option<Box<Command>>,
        epilogue: Option<Epilogue>,
    },
    Link,
    /// The command only lists the headers, for `Check`. `key` is a digest of the questions that it asks about them.
    #[cfg(feature = "check")]
    Ask {
        key: u64,
    },
    /// The command preprocesses or surveys a source, and `read` then writes the draft. `key` is a digest of what else `read` depends on.
    Read {
        key: u64,
        read: Box<dyn Fn() -> Result<()> + Send + Sync>,
    },
}

/// Where a step works, until its file is moved to `output`.
///
/// A compiler outlives a build that is killed, and goes on writing. So a folder that a killed step has left behind is
/// never used again, and the next step takes the next number.
#[derive(Clone)]
pub struct Draft {
    pub output: PathBuf,
    pub folder: PathBuf,
}

impl Draft {
    pub fn of(output: PathBuf) -> Self {
        let mut folders = (0..).map(|number| output.with_file_name(format!("draft-{number}")));
        let folder = folders.find(|folder| !folder.exists()).unwrap_or_default();
        Self { output, folder }
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join(files::name(&self.output))
    }

    /// The make rule that names the headers.
    pub fn rule(&self) -> PathBuf {
        self.file().with_extension("d")
    }

    /// clang's other list of headers, with one path on each line.
    pub fn header_list(&self) -> PathBuf {
        self.file().with_extension("headers")
    }

    /// The headers in either list. It is an error if the compiler wrote neither.
    pub fn listed_headers(&self) -> Result<Vec<PathBuf>> {
        match files::read(&self.header_list()) {
            Ok(list) => Ok(list.lines().map(|line| line.replace("\\\\", "\\").into()).collect()),
            Err(_) => Ok(prerequisites(&files::read(&self.rule())?)),
        }
    }

    pub fn publish(&self) -> Result<()> {
        std::fs::rename(self.file(), &self.output).map_err(|cause| files::cannot("move", &self.file(), cause))
    }

    pub fn discard(&self) -> Result<()> {
        std::fs::remove_dir_all(&self.folder).map_err(|cause| files::cannot("remove", &self.folder, cause))
    }
}

/// The files that a make rule depends on. GCC and clang double each `$` in a name and nvcc does not, so both readings
/// are tried.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule = rule.replace("\\\r\n", " ").replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#");
    // With `-MP`, an empty rule for each header follows on lines of its own.
    let words = rule.lines().next().unwrap_or_default().split_ascii_whitespace();
    let mut paths = vec![];
    for word in words.skip_while(|word| !word.ends_with(':')).skip(1) {
        let written = word.replace('\0', " ");
        let unescaped = written.replace("$$", "$");
        if unescaped != written && Path::new(&unescaped).exists() {
            paths.push(unescaped.into());
            paths.extend(Path::new(&written).exists().then(|| written.into()));
        } else {
            paths.push(written.into());
        }
    }
    paths
}
