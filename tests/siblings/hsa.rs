fn main() {
    let bindings = cuda_hip_build::Bindings::hip()
        .header("hsa/hsa.h")
        .header("hsa/hsa_ext_amd.h")
        .library("hsa-runtime64")
        .status("hsa_status_t", "HSA_STATUS_ERROR_NOT_INITIALIZED", "HSA_STATUS_ERROR")
        .write("hsa");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
