fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .header("cudnn.h")
        .library("cudnn")
        .status("cudnnStatus_t", "CUDNN_STATUS_NOT_INITIALIZED", "CUDNN_STATUS_NOT_SUPPORTED")
        .write("cudnn");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
