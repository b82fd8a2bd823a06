//! Saved bindings: one self-checking text file for each API.
//!
//! ```text
//! cuda-hip-bindings 1
//! checksum <FNV-1a, 64 bits, of everything after this line but white space at the ends of lines>
//! target x86_64-unknown-linux-gnu
//! toolkit 5.7
//! cuda 12.9
//! features gl profiler
//! --- names
//! --- wrappers
//! --- rust
//! ```

use super::Names;
use super::api::{Api, Bindings};
use crate::error::{Result, bail, error};
use crate::target::Target;
use crate::{Version, files};
use std::path::{Path, PathBuf};

const SIGNATURE: &str = "cuda-hip-bindings";
const FORMAT: u32 = 1;

#[derive(Debug)]
pub struct Saved {
    pub file: PathBuf,
    pub toolkit: Version,
    target: String,
    /// Under HIP on NVIDIA; otherwise empty.
    cuda: String,
    features: Vec<String>,
    bindings: Bindings,
}

fn file_in(dir: &Path, name: &str) -> PathBuf {
    dir.join(format!("{name}.bindings"))
}

fn cuda_of(api: &Api) -> String {
    api.cuda.map_or(String::new(), |cuda| cuda.version.to_string())
}

pub fn write(dir: &Path, api: &Api, target: &Target, bindings: &Bindings) -> Result<PathBuf> {
    let Bindings { rust, names, wrappers } = bindings;
    let body = without_trailing_space(&format!(
        "target {}\ntoolkit {}\ncuda {}\nfeatures {}\n--- names\n{names}\n--- wrappers\n{wrappers}\n--- rust\n{rust}",
        target.0,
        api.toolkit.version,
        cuda_of(api),
        api.features.join(" "),
    ));
    let file = file_in(dir, &api.full_name());
    // Renamed into place, so that an interrupted build leaves the earlier file whole.
    let partial = file.with_extension(format!("partial-{}", std::process::id()));
    files::write(&partial, &format!("{SIGNATURE} {FORMAT}\nchecksum {}\n{body}\n", checksum(&body)))?;
    std::fs::rename(&partial, &file).map_err(|cause| files::cannot("write", &file, cause))?;
    Ok(file)
}

/// git and editors change the white space at the ends of lines.
fn without_trailing_space(text: &str) -> String {
    text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

fn checksum(text: &str) -> String {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for &byte in text.as_bytes() {
        hash = (hash ^ byte as u64).wrapping_mul(0x100_0000_01b3);
    }
    format!("{hash:016x}")
}

impl Saved {
    pub fn read(dir: &Path, name: &str) -> Result<Self> {
        let file = file_in(dir, name);
        let saved = files::read(&file).and_then(|text| Self::parse(&file, &without_trailing_space(&text)));
        saved.map_err(|cause| refusal(&file, &cause.0))
    }

    fn parse(file: &Path, text: &str) -> Result<Self> {
        let damaged = || error!("it is damaged or half-written");
        let mut rest = text.trim_start_matches('\u{feff}');
        let mut field = |key: &str| {
            let (line, after) = rest.split_once('\n').ok_or_else(damaged)?;
            rest = after;
            line.strip_prefix(key).map(|value| (value.trim(), after)).ok_or_else(damaged)
        };
        let (format, _) = field(SIGNATURE)?;
        if format != FORMAT.to_string() {
            bail!("it has format {format}, and this release reads format {FORMAT}");
        }
        let (expected, body) = field("checksum")?;
        if expected != checksum(body) {
            return Err(damaged());
        }
        let target = field("target")?.0.into();
        let toolkit = field("toolkit")?.0.parse()?;
        let cuda = field("cuda")?.0.into();
        let features = field("features")?.0.split_whitespace().map(String::from).collect();
        let (_, sections) = field("--- names")?;
        let (names, sections) = sections.split_once("\n--- wrappers\n").ok_or_else(damaged)?;
        let (wrappers, rust) = sections.split_once("\n--- rust\n").ok_or_else(damaged)?;
        let bindings = Bindings { rust: rust.into(), names: Names::parse(names)?, wrappers: wrappers.into() };
        Ok(Self { file: file.into(), toolkit, target, cuda, features, bindings })
    }

    /// The bindings, if they fit this build. Features beyond those asked for do no harm.
    pub fn into_bindings(self, api: &Api, target: &Target) -> Result<Bindings> {
        let cause = if self.target != target.0 {
            format!("it is for the target {}, not {}", self.target, target.0)
        } else if self.toolkit != api.toolkit.version {
            format!(
                "it is for version {}, and the rest of the build for {}",
                self.toolkit, api.toolkit.version
            )
        } else if self.cuda != cuda_of(api) {
            format!("it is for CUDA {}, and the rest of the build for {}", self.cuda, cuda_of(api))
        } else if let Some(feature) =
            api.features.iter().find(|name| !self.features.iter().any(|saved| saved == *name))
        {
            format!("it was saved without the feature `{feature}`")
        } else {
            return Ok(self.bindings);
        };
        Err(refusal(&self.file, &cause))
    }
}

fn refusal(file: &Path, cause: &str) -> crate::Error {
    error!(
        "CUDA_HIP_BINDINGS: cannot use {}: {cause}.\nSave the bindings again: build with CUDA_HIP_SAVE_BINDINGS \
         set to that folder, with the same target, features and HIP_PLATFORM.",
        file.display()
    )
}
