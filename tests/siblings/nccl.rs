fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .folder(env!("NCCL_FOLDER"))
        .header("nccl.h")
        .library("nccl")
        .status("ncclResult_t", "ncclSystemError", "ncclInvalidUsage")
        .write("nccl");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
