//! Typed launches on cudarc's slices, views, streams and modules. Copy this file into your own crate.

use cuda_driver_sys::Kernel;
use cuda_driver_sys::launch::{Function, Launch};
use cudarc::driver::{CudaModule, CudaStream, DevicePtr, DevicePtrMut, SyncOnDrop};
use std::sync::Arc;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The buffers of one launch. cudarc records each one's use when its guard is dropped, so that must come after the launch.
pub struct Buffers<'a> {
    stream: &'a CudaStream,
    guards: Vec<SyncOnDrop<'a>>,
}

impl<'a> Buffers<'a> {
    pub fn read<T>(&mut self, buffer: &'a impl DevicePtr<T>) -> *const T {
        let (address, guard) = buffer.device_ptr(self.stream);
        self.guards.push(guard);
        address as *const T
    }

    pub fn write<T>(&mut self, buffer: &'a mut impl DevicePtrMut<T>) -> *mut T {
        let (address, guard) = buffer.device_ptr_mut(self.stream);
        self.guards.push(guard);
        address as *mut T
    }
}

/// A stream, with the module whose kernels it runs.
pub struct Gpu {
    pub stream: Arc<CudaStream>,
    pub module: Arc<CudaModule>,
}

impl Gpu {
    /// Queues the kernel whose arguments `arguments` makes.
    ///
    /// # Safety
    /// The kernel must be sound with those arguments and this many threads.
    pub unsafe fn run<'a, K: Kernel>(
        &'a self,
        launch: Launch,
        arguments: impl FnOnce(&mut Buffers<'a>) -> K,
    ) -> Result {
        self.stream.context().bind_to_thread()?;
        let loaded = self.module.load_function(K::NAME.to_str()?)?;
        let mut buffers = Buffers { stream: &self.stream, guards: vec![] };
        let (launch, arguments) = (launch.stream(self.stream.cu_stream().cast()), arguments(&mut buffers));
        // SAFETY: cudarc keeps the module and the stream alive, and the caller vouches for the kernel.
        Ok(unsafe { Function::from_raw(loaded.cu_function().cast())?.run(&launch, arguments) }?)
    }
}
