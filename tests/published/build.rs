//! Builds the unchanged sources of published crates, with their own flags and with no `instance`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "sources")]
    published::build();
}

#[cfg(feature = "sources")]
mod published {
    use cuda_hip_build::{Kernels, Output};
    use std::path::PathBuf;

    fn folder(variable: &str) -> PathBuf {
        println!("cargo::rerun-if-env-changed={variable}");
        std::env::var_os(variable).unwrap_or_else(|| panic!("set {variable} to that crate's folder")).into()
    }

    pub fn build() {
        let mut common = Kernels::cuda();
        // PTX has every kernel, and spares the assembler's time.
        common
            .architectures("90-virtual")
            .flag("-std=c++17")
            .flag("--expt-relaxed-constexpr")
            .flag("-w")
            .bindings(true);
        if cfg!(feature = "candle") {
            common
                .clone()
                .folder(folder("CANDLE").join("src"))
                .output(Output::Ptx)
                .compile_each_into("candle");
        }
        if cfg!(feature = "openvm") {
            let (backend, mut kernels) = (folder("OPENVM_CUDA_BACKEND").join("cuda"), common.clone());
            kernels.include(folder("OPENVM_CUDA_COMMON").join("include")).include(backend.join("include"));
            kernels
                .include(backend.join("supra/include"))
                .folder(backend)
                .output(Output::Ptx)
                .compile_each_into("openvm");
        }
        if cfg!(feature = "sppark") {
            let mut kernels = common.clone();
            kernels.include(folder("SPPARK").join("sppark")).include(folder("BLST").join("blst/src"));
            // Its field elements are other classes on the host than on the device.
            kernels.map_type("fr_t", "crate::Scalar").map_type("fp_t", "crate::Coordinate");
            kernels.skip("xyzz_t_*", "its layout differs too").skip("Affine_*", "its layout differs too");
            // On the host, this class owns its memory. A kernel gets only its bytes.
            kernels.map_type("vec2d_t<uint32_t>", "crate::Table").map_type("vec2d_t<uint2>", "crate::Table");
            kernels.define("FEATURE_BLS12_381", None).folder("sppark").compile("sppark");
        }
    }
}
