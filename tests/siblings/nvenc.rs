fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .folder("/usr/include/ffnvcodec")
        .header("nvEncodeAPI.h")
        .library("libnvidia-encode.so.1")
        .status("NVENCSTATUS", "NV_ENC_ERR_NO_ENCODE_DEVICE", "NV_ENC_ERR_UNIMPLEMENTED")
        .write("nvenc");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
