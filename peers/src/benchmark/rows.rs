//! What is measured, and the Rust form of each piece of work in native/calls.cpp.

use crate::fixture::Fixture;
use crate::measure::{Row, Unit, Work};
use std::ffi::c_void;

/// The C++ function of this name.
macro_rules! c {
    ($name:ident) => {{
        unsafe extern "C" {
            fn $name(fixture: *const c_void, times: usize) -> u32;
        }
        ("C++", $name as Work)
    }};
}

#[cfg(feature = "cuda")]
pub(crate) use c;

/// The loop of `WORK` in native/fixture.h, around one call.
macro_rules! work {
    ($name:expr, |$it:pat_param, $out:pat_param| $call:expr) => {{
        unsafe extern "C" fn work(fixture: *const c_void, times: usize) -> u32 {
            let ($it, mut out, mut failed) = (*fixture.cast::<Fixture>(), 0_usize, 0);
            let $out = &raw mut out;
            for _ in 0..times {
                // Each crate has its own type for a status.
                failed |= std::mem::transmute_copy::<_, u32>(&$call);
            }
            failed
        }
        ($name, work as Work)
    }};
}

fn bandwidth(name: &'static str, passes: usize, times: usize, contenders: Vec<(&'static str, Work)>) -> Row {
    Row { name, unit: Unit::Bandwidth(passes), times, threads: 1, contenders }
}

#[cfg(feature = "cuda")]
pub fn all() -> Vec<Row> {
    use cuda_runtime_sys::{cudaGetDevice, cudaLaunchKernel, dim3};
    use std::ptr::null_mut;

    const DRIVER: &str = if cfg!(feature = "linked") { "ours, link" } else { "ours, lazy" };
    const RUNTIME: &str = if cfg!(feature = "linked") { "ours, shared" } else { "ours, static" };

    macro_rules! driver {
        ($c:ident, |$it:pat_param, $out:pat_param| $function:ident $arguments:tt) => {
            vec![
                c!($c),
                work!(DRIVER, |$it, $out| cuda_driver_sys::$function $arguments),
                work!("cudarc", |$it, $out| cudarc::driver::sys::$function $arguments),
                work!("cuda-bindings", |$it, $out| cuda_bindings::$function $arguments),
            ]
        };
    }

    let mut rows = vec![];
    for threads in [1, 16] {
        let mut calls = |name, times, contenders| {
            rows.push(Row { name, unit: Unit::Nanoseconds, times, threads, contenders })
        };
        calls("cuCtxGetCurrent", 500_000, driver!(c_get_context, |_, out| cuCtxGetCurrent(out.cast())));
        let mut get_device = vec![c!(c_get_device), work!(RUNTIME, |_, out| cudaGetDevice(out.cast()))];
        if unsafe { cudarc::runtime::sys::is_culib_present() } {
            get_device
                .push(work!("cudarc, shared", |_, out| cudarc::runtime::sys::cudaGetDevice(out.cast())));
        }
        calls("cudaGetDevice", 100_000, get_device);
        let launches = 1000 / threads;
        calls(
            "empty launch, driver",
            launches,
            driver!(c_driver_launch, |it, _| cuLaunchKernel(
                it.function.cast(),
                1,
                1,
                1,
                1,
                1,
                1,
                0,
                it.stream.cast(),
                null_mut(),
                null_mut()
            )),
        );
        let by_runtime = work!(RUNTIME, |it, _| cudaLaunchKernel(
            it.kernel,
            dim3::default(),
            dim3::default(),
            null_mut(),
            0,
            it.stream
        ));
        calls("empty launch, runtime", launches, vec![c!(c_runtime_launch), by_runtime]);
        // One graph may not be launched from several threads at once.
        if threads == 1 {
            calls(
                "graph launch",
                launches,
                driver!(c_graph_launch, |it, _| cuGraphLaunch(it.graph.cast(), it.stream.cast())),
            );
        }
    }
    rows.extend(crate::launches::rows());
    rows.extend([
        bandwidth(
            "1 GiB memset",
            1,
            8,
            driver!(c_memset, |it, _| cuMemsetD32Async(
                it.destination as _,
                1,
                it.bytes / 4,
                it.stream.cast()
            )),
        ),
        bandwidth(
            "1 GiB pinned copy",
            1,
            1,
            driver!(c_pinned_copy, |it, _| cuMemcpyHtoDAsync_v2(
                it.destination as _,
                it.pinned,
                it.bytes,
                it.stream.cast()
            )),
        ),
        bandwidth(
            "1 GiB device copy",
            1,
            8,
            driver!(c_device_copy, |it, _| cuMemcpyDtoDAsync_v2(
                it.destination as _,
                it.source as _,
                it.bytes,
                it.stream.cast()
            )),
        ),
        bandwidth(
            "saxpy on 1 GiB vectors",
            3,
            4,
            vec![("nvcc -O3", c!(c_saxpy).1), ("Kernels, debug profile", debug_kernel::debug_saxpy)],
        ),
    ]);
    rows
}

/// The baseline is the CUDA call that HIP's inline function makes.
#[cfg(not(feature = "cuda"))]
pub fn all() -> Vec<Row> {
    use hip_runtime_sys::*;

    const HIP: &str = "ours, HIP on NVIDIA";
    vec![
        bandwidth(
            "1 GiB memset",
            1,
            8,
            vec![
                c!(c_memset),
                work!(HIP, |it, _| hipMemsetD32Async(it.destination as _, 1, it.bytes / 4, it.stream)),
            ],
        ),
        bandwidth(
            "1 GiB pinned copy",
            1,
            1,
            vec![
                c!(c_pinned_copy),
                work!(HIP, |it, _| hipMemcpyHtoDAsync(it.destination as _, it.pinned, it.bytes, it.stream)),
            ],
        ),
        bandwidth(
            "1 GiB device copy",
            1,
            8,
            vec![
                c!(c_device_copy),
                work!(HIP, |it, _| hipMemcpyDtoDAsync(
                    it.destination as _,
                    it.source as _,
                    it.bytes,
                    it.stream
                )),
            ],
        ),
    ]
}
