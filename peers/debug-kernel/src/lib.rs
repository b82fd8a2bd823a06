//! native/saxpy.cu, as `Kernels` builds it in a debug profile.

unsafe extern "C" {
    /// Takes the benchmark's `Fixture`.
    pub fn debug_saxpy(fixture: *const std::ffi::c_void, times: usize) -> u32;
}
