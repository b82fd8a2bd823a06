//! The searches for a block size, against the C++ templates that they stand for.

use cuda_hip_tests::check;
use cuda_runtime_sys::*;
use std::ffi::c_void;

unsafe extern "C" {
    fn add_one_address() -> *const c_void;
    /// Gives the grid and the block, for dynamic shared memory of `fixed + per_thread * block` bytes.
    fn add_one_occupancy(
        sizes: *mut [i32; 2],
        fixed: usize,
        per_thread: usize,
        limit: i32,
        flags: u32,
    ) -> cudaError_t;
}

pub unsafe fn same_answers_as_cpp() {
    let (kernel, mut answers) = (add_one_address(), std::collections::BTreeSet::new());
    for (fixed, per_thread) in
        [(0, 0), (20_000, 0), (48_000, 0), (1 << 20, 0), (0, 100), (1000, 150), (0, 1000)]
    {
        for (limit, flags) in
            [0, 1, 33, 100, 768, 5000, -1].into_iter().flat_map(|limit| [(limit, 0), (limit, 1)])
        {
            let (mut expected, shared) = ([-1; 2], |block| fixed + per_thread * block as usize);
            check!(add_one_occupancy(&mut expected, fixed, per_thread, limit, flags));
            let (mut grid, mut block) = (-1, -1);
            let (to_grid, to_block) = (&raw mut grid, &raw mut block);
            check!(match (per_thread, flags) {
                (0, 0) => cudaOccupancyMaxPotentialBlockSize(to_grid, to_block, kernel, fixed, limit),
                (0, _) => cudaOccupancyMaxPotentialBlockSizeWithFlags(
                    to_grid, to_block, kernel, fixed, limit, flags
                ),
                (_, 0) =>
                    cudaOccupancyMaxPotentialBlockSizeVariableSMem(to_grid, to_block, kernel, shared, limit),
                _ => cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
                    to_grid, to_block, kernel, shared, limit, flags
                ),
            });
            assert_eq!([grid, block], expected, "{fixed} + {per_thread} bytes, limit {limit}, flags {flags}");
            answers.insert(expected);

            #[cfg(hip_platform = "nvidia")]
            {
                use hip_runtime_sys::hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags as through_hip;
                let (mut grid, mut block) = (-1, -1);
                check!(through_hip(&mut grid, &mut block, kernel, shared, limit, flags));
                assert_eq!([grid, block], expected, "through HIP");
            }
        }
    }
    assert!(answers.len() > 10, "the cases hardly differ: {answers:?}");
    check!(cudaOccupancyMaxPotentialBlockSize(&mut 0, &mut 0, std::ptr::null(), 0, 0), cudaErrorInvalidValue);
}
