//! A crate's kernels as it keeps them: in folders, with shared headers, and with some files for newer GPUs.

use crate::project::*;
use crate::sources::{project, set_build, with_bindings};

const EACH: &str = r#"k.folder("kernels").define("TILE", "8")
    .for_files("kernels/new/marlin*.cu", |files| { files.at_least("80").define("TILE", "16").flag("-DEXTRA=3"); })
    .family("scale", "scale_*").output(Output::Fatbin).compile_each_into("kernels");"#;

const USES: &str = r#"
    let params: Params = scale::Params { by: 2.0 };
    let _ = (scale::scale_f32::Arguments { values: std::ptr::null_mut(), params }, shift::shift::Arguments { params });
    let _: (scale::Arguments<f64>, shift::Arguments) = (From::from((std::ptr::null_mut(), params)), From::from((params,)));
    assert_eq!((scale::Local { small: 1 }.small, shift::Local { large: 1 }.large, scale::TILE_SIZE), (1_i8 as _, 1_i64, 8));
    assert_eq!((scale::KERNELS.len(), shift::KERNELS, scale::common::NAME), (3, &[c"common", c"shift"][..], c"common"));
    assert!(!scale::CODE.is_empty() && scale::CODE != shift::CODE);
    #[cfg(has_kernel = "marlin")]
    println!("marlin {} {}", marlin_gemm::TILE_SIZE, marlin_gemm::marlin::Arguments { params }.params.by + marlin_gemm::MORE as f32);
    #[cfg(not(has_kernel = "marlin"))]
    println!("no marlin {}", marlin_gemm::KERNELS.len());
    #[cfg(has_kernel = "added")]
    println!("{:?}", added::NAME);"#;

fn with_a_folder(body: &str) -> Project {
    let project = project("cuda", &dependency("cuda-runtime-sys", &[]), body);
    let include = "#include \"../common.cuh\"\n";
    project.write("common.cuh", "struct Params { float by; }; constexpr int TILE_SIZE = TILE;");
    project.write(
        "kernels/scale.cu",
        &format!(
            r#"{include}struct Local {{ char small; }};
            extern "C" __global__ void scale_f32(float *values, Params params) {{}}
            extern "C" __global__ void scale_f64(double *values, Params params) {{}}
            extern "C" __global__ void common(Local) {{}}"#
        ),
    );
    project.write(
        "kernels/shift.hip",
        &format!(
            r#"{include}struct Local {{ long long large; }};
            extern "C" __global__ void shift(Params params) {{}}
            extern "C" __global__ void common(Local) {{}}"#
        ),
    );
    project.write(
        "kernels/new/marlin-gemm.cu",
        "#include \"../../common.cuh\"\n#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800\n#error too old\n#endif
        constexpr int MORE = EXTRA; extern \"C\" __global__ void marlin(Params params) {}",
    );
    project.write("kernels/.#scale.cu", "an editor's lock");
    project.write("src/main.rs", &with_bindings("kernels", USES));
    project
}

pub fn a_module_for_each_source_of_a_folder() {
    let mut project = with_a_folder(EACH);
    project.set("CUDAARCHS", "75;90").succeeds("cargo run").with("marlin 16 5").without("warning");
    project.assert_up_to_date();
    project.succeeds("CUDA_HIP_SAVE_BINDINGS=$PWD/saved cargo check");
    project.succeeds("CUDA_HIP_BINDINGS=$PWD/saved cargo run").with("marlin 16 5");
    project.fails("CUDAARCHS=75 CUDA_HIP_BINDINGS=$PWD/saved cargo check").with("leave out other sources");

    project.set("CUDAARCHS", "75").succeeds("cargo run").with("no marlin 0").without("warning");
    project.write("kernels/new/deep/more.cu", "extern \"C\" __global__ void added() {}");
    project.succeeds("touch -d 2001-01-01 kernels/new/deep/more.cu; cargo run").with("\"added\"");
}

pub fn each_mistake_in_a_layout_is_one_message() {
    let project = with_a_folder("");
    project.write("src/main.rs", "fn main() {}");
    project.write("empty/notes.txt", "");
    project.write("twins/a-b.cu", "");
    project.write("twins/a_b.cu", "");
    let cases = [
        (r#"folder("absent").try_compile("x")"#, "cannot read the folder"),
        (r#"folder("empty").try_compile("x")"#, "has no .cu or .hip file"),
        (
            r#"folder("twins").output(Output::Ptx).try_compile_each_into("x")"#,
            "would both make the module `x.a_b`",
        ),
        (
            r#"folder("twins").for_files("*.cuh", |_| {}).try_compile("x")"#,
            "`for_files(\"*.cuh\")` matches none",
        ),
        (r#"folder("twins").for_files("a**", |_| {}).try_compile("x")"#, "`for_files(\"a**\")`: "),
        (
            r#"folder("twins").for_files("twins", |it| { it.at_least("gfx90a"); }).try_compile("x")"#,
            "takes one of NVIDIA's",
        ),
        (
            r#"folder("twins").relocatable_device_code(true).for_files("a_*", |it| { it.architectures("90"); }).try_compile("x")"#,
            "is linked for one list of architectures",
        ),
        (r#"folder("twins").try_compile("cudart_static")"#, "would hide the runtime library"),
        (
            r#"folder("twins").bindings(false).family("f", "f*").try_compile("x")"#,
            "`family` needs `bindings(true)`",
        ),
    ];
    let attempts = cases
        .map(|(calls, _)| format!(r#"println!("cargo::warning={{}}", k.clone().{calls}.unwrap_err());"#));
    set_build(&project, "cuda", &attempts.concat());
    cases.iter().fold(project.succeeds("cargo check"), |outcome, (_, phrase)| outcome.with(phrase));
}

pub fn a_library_with_a_main_and_a_file_for_newer_gpus() {
    let body = r#"k.files(["src/a.cu", "src/b.cu", "src/c.cu"]).for_files("c.cu", |it| { it.at_least("sm_90"); }).compile("k");"#;
    let mut project = project("cuda", &dependency("cuda-runtime-sys", &[]), body);
    for name in ["a", "b", "c"] {
        project.write(
            &format!("src/{name}.cu"),
            &format!("__global__ void {name}() {{}} int main() {{ {name}<<<1, 1>>>(); return 9; }}"),
        );
    }
    let main = r#"assert_ne!(a::address(), b::address()); print!("Rust's main, {}", cfg!(has_kernel = "c"));
        #[cfg(has_kernel = "c")] assert!(!c::address().is_null());"#;
    project.write("src/main.rs", &with_bindings("k", main));
    project.succeeds("cargo run").with("Rust's main, false").without("warning");
    project.set("CUDAARCHS", "80;90").succeeds("cargo run").with("Rust's main, true").without("warning");
}
