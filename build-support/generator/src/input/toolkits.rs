//! The toolkits that bindings are built with.

use cuda_hip_toolkit::{Api, HipPlatform, Target, Toolkit, locate};

#[derive(Clone, Debug)]
pub struct Toolkits {
    /// CUDA, or HIP if there is a platform.
    pub main: Toolkit,
    pub platform: Option<HipPlatform>,
    pub cuda_under_hip: Option<Toolkit>,
}

impl Toolkits {
    pub fn cuda(main: Toolkit) -> Self {
        Self { main, platform: None, cuda_under_hip: None }
    }

    pub fn api(&self) -> Api {
        if self.platform.is_some() { Api::Hip } else { Api::Cuda }
    }

    /// CUDA comes first, because HIP may be in `/usr/include`, with another CUDA beside it.
    pub fn all(&self) -> impl Iterator<Item = &Toolkit> {
        self.cuda_under_hip.iter().chain([&self.main])
    }

    /// The same, each followed by the libraries that are installed beside it.
    pub fn with_libraries(&self, target: &Target) -> Vec<Toolkit> {
        let with_its_own =
            |toolkit: &Toolkit| [vec![toolkit.clone()], locate::library_folders(toolkit, target)].concat();
        self.all().flat_map(with_its_own).collect()
    }

    /// The macro by which a host compiler chooses HIP's platform.
    pub fn defines(&self) -> Vec<(String, String)> {
        Vec::from_iter(self.platform.map(|platform| (platform.define().into(), "1".into())))
    }
}
