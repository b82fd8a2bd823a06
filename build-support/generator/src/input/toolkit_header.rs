//! The input of a -sys crate: the header of one of the toolkit's APIs, which bindgen reads as C.

use super::choices::Choices;
use super::context::{Context, FileOwners, Owner, Status};
use super::includes::Includes;
use super::quirks::Quirks;
use super::rules::{Inline, Rules};
use super::toolkits::Toolkits;
use crate::upstream::{Upstream, UpstreamModule};
use cuda_hip_toolkit::Target;
use std::path::PathBuf;

#[derive(Clone)]
pub struct ToolkitHeader {
    /// A header in `wrapper/`.
    pub file: PathBuf,
    pub toolkits: Toolkits,
    /// Every file in this folder, below the toolkit's include folders, is bound.
    pub folder: &'static str,
    /// The Cargo features that add headers. The wrapper sees `gl` as the macro `FEATURE_GL`.
    pub features: Vec<&'static str>,
    pub upstream: Vec<UpstreamModule>,
    pub statuses: Vec<Status>,
    pub skips: Vec<(&'static str, &'static str)>,
    pub inline: Inline,
    pub quirks: Quirks,
}

impl ToolkitHeader {
    pub fn new(file: PathBuf, toolkits: Toolkits) -> Self {
        let (folder, features, upstream, statuses, skips, inline, quirks) = Default::default();
        Self { file, toolkits, folder, features, upstream, statuses, skips, inline, quirks }
    }

    pub fn context(&self, target: &Target, scratch: PathBuf) -> Context {
        let Toolkits { main, platform, cuda_under_hip } = &self.toolkits;
        let library: Vec<_> = main.include_dirs.iter().map(|dir| dir.join(self.folder)).collect();
        let vendor_dirs =
            cuda_under_hip.iter().flat_map(|cuda| &cuda.include_dirs).chain(&library).cloned().collect();
        Context {
            target: target.clone(),
            platform: *platform,
            scratch,
            upstream: Upstream { sys_crates: self.upstream.clone(), others: vec![] },
            owners: FileOwners { library, vendor_dirs, otherwise: Owner::System },
            choices: Choices {
                skips: self.skips.iter().map(|&(pattern, reason)| (pattern.into(), reason.into())).collect(),
                ..Choices::default()
            },
            statuses: self.statuses.clone(),
            rules: Rules::for_toolkit_header(self.inline.clone()),
            quirks: self.quirks.clone(),
        }
    }

    pub fn includes(&self) -> Includes {
        let Toolkits { main, cuda_under_hip, .. } = &self.toolkits;
        let (fault, remedy) = match cuda_under_hip {
            None => (format!("the headers of the toolkit {main} do not compile"), "Reinstall it."),
            Some(cuda) => (
                format!("HIP {main} does not compile with CUDA {cuda}"),
                "Set CUDA_PATH to a release that this HIP supports (HIP 5 and 6 need 11.8 to 12.9), or HIP_PATH to a newer HIP.",
            ),
        };
        let features =
            self.features.iter().map(|name| (format!("FEATURE_{}", name.to_uppercase()), "1".into()));
        Includes {
            files: vec![self.file.clone()],
            dirs: self.toolkits.all().flat_map(|toolkit| toolkit.include_dirs.clone()).collect(),
            defines: self.toolkits.defines().into_iter().chain(features).collect(),
            flags: vec![],
            prelude: String::new(),
            fault,
            remedy: remedy.into(),
        }
    }
}
