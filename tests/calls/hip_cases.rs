//! The cases of hip.rs.

use cuda_hip_tests::Need::{self, Hip};
use cuda_hip_tests::{Case, Gate, cases, check};
use hip_runtime_sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;

pub fn all() -> Vec<Case> {
    #[cfg(any(hip_platform = "nvidia", hip_at_least = "5.7"))]
    let mut all = cases! { default_streams: [Hip]; };
    #[cfg(not(any(hip_platform = "nvidia", hip_at_least = "5.7")))]
    let mut all =
        vec![Case::absent("default_streams", Need::Unmet("this libamdhip64 lacks hipEventRecord_spt"))];
    #[cfg(hip_platform = "nvidia")]
    all.extend(cases! { handles_cross_to_and_from_cuda: [Hip]; });
    #[cfg(not(hip_platform = "nvidia"))]
    all.push(Case::absent("handles_cross_to_and_from_cuda", Need::Unmet("needs the NVIDIA platform")));
    #[cfg(feature = "extras")]
    all.extend(cases! { module_from_hiprtc: [Hip, Need::Probe(|| hiprtc::load_error().map(String::from))]; });
    #[cfg(not(feature = "extras"))]
    all.push(Case::absent("module_from_hiprtc", Need::Unmet("built without the feature `extras`")));
    #[cfg(has_hip_compiler)]
    all.extend(cases! { crate::hip_typed::from_a_module: [Hip]; });
    #[cfg(all(has_hip_compiler, hip_platform = "nvidia"))]
    all.extend(cases! { crate::hip_typed::by_address: [Hip]; });
    #[cfg(not(has_hip_compiler))]
    all.push(Case::absent("hip_typed", Need::Unmet("needs hipcc on AMD, or nvcc on NVIDIA")));
    all
}

/// While another stream is held up, an event on the legacy stream waits for it and a per-thread one does not.
#[cfg_attr(not(any(hip_platform = "nvidia", hip_at_least = "5.7")), expect(dead_code))]
unsafe fn default_streams() {
    unsafe extern "C" fn wait(_: hipStream_t, _: hipError_t, gate: *mut c_void) {
        Gate::wait(gate);
    }

    let (mut other, mut event, gate) = (null_mut(), null_mut(), Gate::closed());
    check!(hipStreamCreate(&mut other));
    check!(hipEventCreate(&mut event));
    check!(per_thread::hipStreamSynchronize(null_mut()));
    check!(hipStreamAddCallback(other, Some(wait), gate.as_user_data(), 0));
    check!(per_thread::hipEventRecord(event, null_mut()));
    check!(hipEventSynchronize(event));
    check!(hipEventRecord(event, null_mut()));
    check!(hipEventQuery(event), hipErrorNotReady);
    gate.open();
    check!(hipEventSynchronize(event));
    check!(hipEventDestroy(event));
    check!(hipStreamDestroy(other));
}

#[cfg(any(hip_platform = "nvidia", feature = "extras"))]
unsafe fn verify_and_free(device: *mut c_void, expected: [i32; 4]) {
    let mut host = [0; 4];
    check!(hipMemcpy(host.as_mut_ptr().cast(), device, 16, hipMemcpyDeviceToHost));
    cuda_hip_tests::assert_same("device memory", &host, &expected);
    check!(hipFree(device));
}

#[cfg(hip_platform = "nvidia")]
unsafe fn handles_cross_to_and_from_cuda() {
    use cuda_driver_sys::{cuEventRecord, cuMemsetD32Async};
    use cuda_runtime_sys::*;

    let (mut values, mut hip_stream, mut cuda_stream) = (null_mut(), null_mut(), null_mut());
    let (mut hip_event, mut cuda_event) = (null_mut(), null_mut());
    check!(hipMalloc(&mut values, 16));
    check!(hipStreamCreateWithFlags(&mut hip_stream, hipStreamNonBlocking));
    check!(hipEventCreate(&mut hip_event));
    check!(cudaStreamCreateWithFlags(&mut cuda_stream, cudaStreamNonBlocking));
    check!(cudaEventCreate(&mut cuda_event));

    check!(cuMemsetD32Async(values as hipDeviceptr_t, 1, 4, hip_stream));
    check!(cuEventRecord(hip_event, hip_stream));
    check!(cudaStreamWaitEvent(cuda_stream, hip_event, 0));
    check!(hipMemsetD32Async(values as hipDeviceptr_t, 2, 2, cuda_stream));
    check!(hipEventRecord(cuda_event, cuda_stream));
    check!(cudaEventSynchronize(cuda_event));
    verify_and_free(values, [2, 2, 1, 1]);

    check!(cudaEventDestroy(hip_event));
    check!(cudaStreamDestroy(hip_stream));
    check!(hipEventDestroy(cuda_event));
    check!(hipStreamDestroy(cuda_stream));
}

#[cfg(feature = "extras")]
unsafe fn module_from_hiprtc() {
    use cuda_hip_tests::compile;

    #[repr(C)]
    struct Arguments(*mut c_void, i32, i32);

    let (mut values, mut module, mut add) = (null_mut(), null_mut(), null_mut());
    check!(hipMalloc(&mut values, 16));
    check!(hipMemcpy(values, [1, 2, 3, 4].as_ptr().cast(), 16, hipMemcpyHostToDevice));
    let code = compile::with_hiprtc(compile::ADD, &[]).unwrap();
    check!(hipModuleLoadData(&mut module, code.as_ptr().cast()));
    check!(hipModuleGetFunction(&mut add, module, c"add".as_ptr()));
    let (mut buffer, mut size) = (Arguments(values, 3, 10), size_of::<Arguments>());
    let mut extra = [
        HIP_LAUNCH_PARAM_BUFFER_POINTER,
        (&raw mut buffer).cast(),
        HIP_LAUNCH_PARAM_BUFFER_SIZE,
        (&raw mut size).cast(),
        HIP_LAUNCH_PARAM_END,
    ];
    check!(hipModuleLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, null_mut(), null_mut(), extra.as_mut_ptr()));
    verify_and_free(values, [11, 12, 13, 4]);
    check!(hipModuleUnload(module));
}
