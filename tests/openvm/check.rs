//! The build script that checks openvm-cuda-backend, with the sources and flags of its default features.

use std::path::{Path, PathBuf};

fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { sources_in(&path) } else { vec![path] });
    all.filter(|path| path.extension().unwrap() == "cu" && !path.to_str().unwrap().contains("bn254_"))
        .collect()
}

fn main() {
    let common = PathBuf::from(std::env::var_os("OPENVM_CUDA_COMMON").unwrap());
    let mut check = cuda_hip_build::Check::cuda();
    check.include(common.join("include")).include("cuda/include").include("cuda/supra/include");
    check.flag("--expt-relaxed-constexpr");
    for source in sources_in("cuda".as_ref()) {
        check.header(source);
    }
    check.rust("src/cuda/mod.rs", "crate::cuda");
    for module in ["monomial", "sponge", "stacked_reduction", "whir"] {
        check.rust(format!("src/{module}.rs"), &format!("crate::{module}"));
    }
    check.same_type("F", "Fp").same_type("EF", "FpExt").same_type("Frac<EF>", "FracExt");
    check.same_type("Frac<EF>", "std::pair<FpExt, FpExt>").same_type("Digest", "digest_t");
    for constant in ["MAX_*", "STACKED_REDUCTION_S_DEG"] {
        check.skip(constant, "C++ has no such constant");
    }
    check.write("ffi");
}
