fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .header("cufile.h")
        .library("cufile")
        .status("CUfileOpError", "CU_FILE_DRIVER_NOT_INITIALIZED", "CU_FILE_IO_NOT_SUPPORTED")
        .write("cufile");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
