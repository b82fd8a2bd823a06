//! The search for a block size, which the vendors' headers have only as C++ templates.

/// Defines the four `…OccupancyMaxPotentialBlockSize…` functions under these names.
///
/// In scope must be `Error`, `FunctionAttributes`, `SUCCESS` and `INVALID_VALUE`; the functions `get_device`, `get_attribute`,
/// `get_function_attributes` and `active_blocks`; and the attributes `MULTIPROCESSORS`, `THREADS_PER_BLOCK` and `WARP`.
#[macro_export]
macro_rules! occupancy {
    ($plain:ident, $with_flags:ident, $variable:ident, $variable_with_flags:ident) => {
        use ::core::ffi::{c_int, c_uint, c_void};

        /// Suggests the block size that keeps the most threads of a kernel resident, and the fewest blocks that fill the
        /// device. A `limit` of 0 is none.
        ///
        /// # Safety
        /// The two pointers must be writable or null, and `kernel` must be a kernel's address or null.
        #[inline]
        pub unsafe fn $plain(grid: *mut c_int, block: *mut c_int, kernel: *const c_void, shared_bytes: usize, limit: c_int) -> Error {
            // SAFETY: the contract is the same.
            unsafe { $with_flags(grid, block, kernel, shared_bytes, limit, 0) }
        }

        #[doc = concat!("[`", stringify!($variable_with_flags), "`], for dynamic shared memory of a fixed size.")]
        ///
        /// # Safety
        /// As for that function.
        #[inline]
        pub unsafe fn $with_flags(
            grid: *mut c_int, block: *mut c_int, kernel: *const c_void, shared_bytes: usize, limit: c_int, flags: c_uint,
        ) -> Error {
            // SAFETY: the contract is the same.
            unsafe { $variable_with_flags(grid, block, kernel, |_| shared_bytes, limit, flags) }
        }

        #[doc = concat!("[`", stringify!($variable_with_flags), "`], with the default flags.")]
        ///
        /// # Safety
        /// As for that function.
        #[inline]
        pub unsafe fn $variable(
            grid: *mut c_int, block: *mut c_int, kernel: *const c_void, shared_bytes: impl FnMut(c_int) -> usize, limit: c_int,
        ) -> Error {
            // SAFETY: the contract is the same.
            unsafe { $variable_with_flags(grid, block, kernel, shared_bytes, limit, 0) }
        }

        /// Suggests the block size that keeps the most threads of a kernel resident, and the fewest blocks that fill the
        /// device. `shared_bytes` gives the dynamic shared memory for a block size. A `limit` of 0 is none.
        ///
        /// Of two sizes that are as good, it gives the larger. If none can run, both results are 0.
        ///
        /// # Safety
        /// The two pointers must be writable or null, and `kernel` must be a kernel's address or null.
        pub unsafe fn $variable_with_flags(
            grid: *mut c_int, block: *mut c_int, kernel: *const c_void, mut shared_bytes: impl FnMut(c_int) -> usize,
            limit: c_int, flags: c_uint,
        ) -> Error {
            if grid.is_null() || block.is_null() || kernel.is_null() {
                return INVALID_VALUE;
            }
            // SAFETY: each call writes to a local, and the caller vouches for the three pointers.
            let mut search = || unsafe {
                let (mut device, mut of_kernel) = (0, Default::default());
                get_device(&mut device).result()?;
                let attribute = |which| {
                    let mut value = 0;
                    get_attribute(&mut value, which, device).result().map(|()| value)
                };
                let (multiprocessors, warp) = (attribute(MULTIPROCESSORS)?, attribute(WARP)?);
                get_function_attributes(&raw mut of_kernel, kernel).result()?;
                let FunctionAttributes { maxThreadsPerBlock: for_kernel, .. } = of_kernel;
                let mut size = attribute(THREADS_PER_BLOCK)?.min(for_kernel).min(if limit == 0 { c_int::MAX } else { limit });
                let (mut best_size, mut best_count) = (0, 0);
                // The limit itself, and then each smaller number of whole warps.
                while size > 0 {
                    let mut count = 0;
                    active_blocks(&mut count, kernel, size, shared_bytes(size), flags).result()?;
                    if size * count > best_size * best_count {
                        (best_size, best_count) = (size, count);
                    }
                    size = (size - 1) / warp * warp;
                }
                (*grid, *block) = (best_count * multiprocessors, best_size);
                Ok(())
            };
            search().err().unwrap_or(SUCCESS)
        }
    };
}
