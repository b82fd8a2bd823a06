fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .header("nccl.h")
        .library("nccl")
        .status("ncclResult_t", "ncclSystemError", "ncclInvalidUsage")
        .constant("CONFIG", "ncclConfig_t NCCL_CONFIG_INITIALIZER")
        .constant("OLDEST", "NCCL_VERSION(2, 20, 5)")
        .write("nccl");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
