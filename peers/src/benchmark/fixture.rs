//! The device objects that every contender works on.

use cuda_driver_sys::*;
use cuda_runtime_sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;

/// The twin of `Fixture` in native/fixture.h.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Fixture {
    pub stream: CUstream,
    pub source: *mut c_void,
    pub destination: *mut c_void,
    pub pinned: *mut c_void,
    pub bytes: usize,
    pub kernel: *const c_void,
    pub function: CUfunction,
    pub eight: CUfunction,
    pub graph: CUgraphExec,
}

// CUDA's handles may be used from any thread.
unsafe impl Sync for Fixture {}

impl Fixture {
    pub unsafe fn new() -> Result<Self, cudaError_t> {
        let mut it = Self { bytes: 1 << 30, ..Self::default() };
        cudaStreamCreateWithFlags(&mut it.stream, cudaStreamNonBlocking).result()?;
        cudaMalloc(&mut it.source, it.bytes).result()?;
        cudaMalloc(&mut it.destination, it.bytes).result()?;
        cudaMallocHost(&mut it.pinned, it.bytes).result()?;
        #[cfg(feature = "cuda")]
        {
            use crate::launches::{eight, empty};

            let (one, mut graph) = (dim3::default(), null_mut());
            it.kernel = empty::address();
            cudaGetFuncBySymbol(&mut it.eight, eight::address()).result()?;
            cudaGetFuncBySymbol(&mut it.function, it.kernel).result()?;
            cudaStreamBeginCapture(it.stream, cudaStreamCaptureModeGlobal).result()?;
            cudaLaunchKernel(it.kernel, one, one, null_mut(), 0, it.stream).result()?;
            cudaStreamEndCapture(it.stream, &mut graph).result()?;
            cudaGraphInstantiateWithFlags(&mut it.graph, graph, 0).result()?;
        }
        // This also makes the context current.
        cudaFree(null_mut()).result()?;
        Ok(it)
    }
}
