fn main() {
    let mut npp = cuda_hip_build::Bindings::cuda();
    for part in ["c", "ial", "icc", "idei", "if", "ig", "im", "ist", "isu", "itc", "s"] {
        npp.library(&format!("npp{part}"));
    }
    npp.header("npp.h").status("NppStatus", "NPP_ERROR", "NPP_NOT_IMPLEMENTED_ERROR");
    cuda_hip_build::Check::generated(&npp.write("npp"), "crate").write("check");
}
