//! What a case needs of the machine and of the build, and whether it is there.

use cuda_driver_sys::{CUdevice, CUdevice_attribute, CUresult};
use cuda_runtime_sys::*;
use std::sync::LazyLock;

type GetAttribute = unsafe extern "C" fn(*mut i32, CUdevice_attribute, CUdevice) -> CUresult;

#[derive(Clone, Copy)]
pub enum Need {
    Cuda,
    Hip,
    Nvcc,
    /// A CUDA device for which this attribute is not zero.
    Attribute(cudaDeviceAttr),
    /// The same, of an attribute that only the driver API has. The case brings the function: named here,
    /// it would make every test need a driver to start under the feature `link`.
    DriverAttribute(GetAttribute, CUdevice_attribute),
    /// Asked once the needs before it are met. It gives the reason if the case cannot run.
    Probe(fn() -> Option<String>),
    Unmet(&'static str),
}

#[derive(Clone)]
pub enum Obstacle {
    /// No device for this API, which `GPU_TESTS_REQUIRE` turns into a failure.
    NoDevice(&'static str, String),
    /// A capability, a tool or a second GPU.
    Lacks(String),
    /// A probe failed in a way that does not mean absence.
    Broken(String),
}

impl Need {
    pub fn obstacle(self) -> Option<Obstacle> {
        static CUDA: LazyLock<Option<Obstacle>> = LazyLock::new(|| probe_cuda("cuda"));
        static HIP: LazyLock<Option<Obstacle>> = LazyLock::new(probe_hip);
        let mut value = 0;
        match self {
            Self::Cuda => CUDA.clone(),
            Self::Hip => HIP.clone(),
            Self::Nvcc => (!cfg!(has_nvcc)).then(|| Obstacle::Lacks("this toolkit has no nvcc".into())),
            Self::Attribute(attribute) => CUDA.clone().or_else(|| {
                let status = unsafe { cudaDeviceGetAttribute(&mut value, attribute, 0) };
                capability(status.result(), value, attribute)
            }),
            Self::DriverAttribute(get, attribute) => CUDA.clone().or_else(|| {
                let status = unsafe { get(&mut value, attribute, 0) };
                capability(status.result(), value, attribute)
            }),
            Self::Probe(probe) => probe().map(Obstacle::Lacks),
            Self::Unmet(reason) => Some(Obstacle::Lacks(reason.into())),
        }
    }
}

fn capability(
    query: Result<(), impl std::fmt::Display>,
    value: i32,
    name: impl std::fmt::Debug,
) -> Option<Obstacle> {
    match query {
        Err(status) => Some(Obstacle::Broken(format!("asking for {name:?} returned {status}"))),
        Ok(()) => (value == 0).then(|| Obstacle::Lacks(format!("the device lacks {name:?}"))),
    }
}

fn probe_cuda(api: &'static str) -> Option<Obstacle> {
    let status = unsafe { cudaGetDeviceCount(&mut 0) }.result().err()?;
    Some(match [cudaErrorNoDevice, cudaErrorInsufficientDriver, cudaErrorStubLibrary].contains(&status) {
        true => Obstacle::NoDevice(api, format!("no NVIDIA GPU: {status}")),
        false => Obstacle::Broken(format!("cudaGetDeviceCount returned {status}")),
    })
}

#[cfg(not(feature = "hip"))]
fn probe_hip() -> Option<Obstacle> {
    Some(Obstacle::NoDevice("hip", "built without the feature `hip`".into()))
}

/// HIP has no name for some of CUDA's statuses.
#[cfg(hip_platform = "nvidia")]
fn probe_hip() -> Option<Obstacle> {
    probe_cuda("hip")
}

#[cfg(hip_platform = "amd")]
fn probe_hip() -> Option<Obstacle> {
    use hip_runtime_sys::*;

    let status = unsafe { hipGetDeviceCount(&mut 0) }.result().err()?;
    // HIP 5.2 says "invalid device" when there is none.
    let is_absence = [hipErrorNoDevice, hipErrorInvalidDevice, hipErrorInsufficientDriver].contains(&status);
    Some(match load_error() {
        Some(reason) => Obstacle::NoDevice("hip", format!("no HIP library: {reason}")),
        None if is_absence => Obstacle::NoDevice("hip", format!("no AMD GPU: {status}")),
        None => Obstacle::Broken(format!("hipGetDeviceCount returned {status}")),
    })
}
