fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .header("nvshmem_host.h")
        .library("nvshmem_host")
        .inline("nvshmem*")
        .write("nvshmem");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
