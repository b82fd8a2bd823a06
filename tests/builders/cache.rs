//! Each option of `Kernels` reaches every stage of the real compilers.

use crate::project::*;

/// `a.cu` and `b.cu` include `both.h`, and `a.cu` also `one.h`. A launcher logs each source that is compiled.
fn project(dependencies: &str, build: &str) -> Project {
    let mut project = Project::new(dependencies, "", "");
    project.set_build(build);
    project
        .write("my headers/both.h", "#ifdef __HIP__\n#include <hip/hip_runtime.h>\n#endif\n#define BOTH 1\n");
    project.write("one.h", "#define ONE 1\n");
    project.write("a.cu", "#include <both.h>\n#include \"one.h\"\nextern \"C\" __global__ void a(int *p) { *p = BOTH + ONE; }\n");
    project.write("b.cu", "#include <both.h>\nextern \"C\" __global__ void b(int *p) { *p = BOTH; }\n");
    project.write(
        "c.cu",
        "#ifdef __HIP__\n#include <hip/hip_runtime.h>\n#endif\nextern \"C\" __global__ void c() {}\n",
    );
    project.write("logger", "#!/bin/sh\nfor last; do :; done\nbasename \"$last\" >> log\nexec \"$@\"\n");
    project.succeeds("chmod +x logger");
    let logger = project.at("logger");
    project.set("CMAKE_CUDA_COMPILER_LAUNCHER", &logger).set("CMAKE_HIP_COMPILER_LAUNCHER", &logger);
    project
}

fn with_cuda(build: &str) -> Project {
    project(&dependency("cuda-runtime-sys", &[]), build)
}

/// Runs `change` and then a build, which must compile exactly `sources`.
#[track_caller]
fn assert_compiles(project: &Project, change: &str, sources: &str) {
    let script = format!(": > log; {change}\ncargo build; echo \"compiled [$(sort log | xargs)]\"");
    project.succeeds(&script).with(&format!("compiled [{sources}]"));
}

const THREE: &str = r#"files(["a.cu", "b.cu", "c.cu"]).include("my headers")"#;

pub fn defines_act_as_the_flag_does() {
    let project = with_cuda(
        r#"let mut kernels = Kernels::cuda();
        kernels.file("c.cu").define("NDEBUG", None).define("CUDA_API_PER_THREAD_DEFAULT_STREAM", None).define("GONE", "1 2");
        kernels.compile("k");
        kernels.output(Output::Ptx).compile("c");"#,
    );
    project.write("c.cu", "#include <cassert>\n#undef GONE\n__global__ void c(int *GONE) { assert(GONE); }\nvoid clear(void *p) { cudaMemset(p, 0, 1); }\n");
    project
        .succeeds(&format!("cargo build; cat {OUT}/c.ptx; nm {OUT}/libk.a"))
        .with(".entry")
        .without("__assertfail")
        .with("cudaMemset_ptds");
}

pub fn device_code_is_linked_with_the_flags() {
    let project = with_cuda(
        r#"let mut kernels = Kernels::cuda();
        kernels.files(["a.cu", "b.cu"]).architectures("OFF").flag("-arch=sm_90").flag("-x").flag("cu").relocatable_device_code(true).compile("both");
        kernels.output(Output::Fatbin).compile("both");
        Kernels::cuda().files(["a.cu", "b.cu"]).relocatable_device_code(true).architectures("90").output(Output::Cubin).compile("both");"#,
    );
    project.write("a.cu", "__device__ int elsewhere(); extern \"C\" __global__ void linked_kernel(int *p) { *p = elsewhere(); }");
    project.write("b.cu", "__device__ int elsewhere() { return 1; }");
    project.succeeds(&format!("cargo build; readelf -h {OUT}/both.cubin")).with("EXEC (Executable file)");
    // Only the device link's object has a section of this name, and for another architecture it would lack the kernel.
    project.succeeds(&format!(
        "for object in {OUT}/kernels/libboth.a/*/*.o; do objcopy -O binary --only-section .nv_fatbin \"$object\" part; cat part; done > linked"
    ));
    project.succeeds("grep -q linked_kernel linked");
    // A fatbin has its first image's architecture at this offset.
    assert_eq!(std::fs::read(project.at("linked")).unwrap()[44..48], 90_u32.to_le_bytes());
}

pub fn host_settings_as_people_have_them() {
    let mut project = with_cuda(r#"Kernels::cuda().file("c.cu").compile("k");"#);
    project.set("CMAKE_CUDA_COMPILER_LAUNCHER", "");
    project.write("c.cu", "#include <array>\n__global__ void c(int *p) { *p = WANTED; }\nstatic_assert(sizeof TEXT == sizeof \"$a,`b`\");\nbool less(int a, unsigned b) { return a < b; }\n");
    let conda = "-fvisibility-inlines-hidden -fmessage-length=0 -ftree-vectorize -fPIC -fstack-protector-strong -fno-plt -O2 -pipe -isystem /nowhere";
    let own = r#"-DWANTED=1 -DTEXT="$a,`b`""#;
    let distributions = "-g -flto=auto -ffat-lto-objects -Wall -Werror=format-security -Wp,-D_FORTIFY_SOURCE=3,-D_GLIBCXX_ASSERTIONS -pedantic -Werror";
    project.succeeds(&format!("CXXFLAGS='-std=c++20 {conda} {distributions} {own}' cargo build"));
    project.succeeds("sed -i '/TEXT/d; s/WANTED/1/' c.cu");

    for name in ["bin/first-g++", "bin/second-g++", "bin/ccache"] {
        let run = if name.ends_with("ccache") { "" } else { "c++" };
        project.write(name, &format!("#!/bin/sh\necho {name} >> log\nexec {run} \"$@\"\n"));
    }
    let build_with = |settings: &str| {
        project.succeeds(&format!(
            ": > log; chmod +x bin/*; unset CMAKE_CUDA_COMPILER_LAUNCHER; PATH=$PWD/bin:$PATH {settings} cargo build; sort -u log"
        ))
    };
    build_with("NVCC_PREPEND_FLAGS=-ccbin=first-g++ NVCC_CCBIN=second-g++")
        .with("bin/first")
        .without("bin/second");
    build_with("CUDAHOSTCXX='ccache second-g++'").with("bin/ccache\nbin/second");
    build_with("CXX='ccache first-g++'").with("bin/ccache\nbin/first");
    build_with("CMAKE_CUDA_COMPILER_LAUNCHER= CUDAHOSTCXX='ccache second-g++'")
        .with("bin/second")
        .without("bin/ccache");

    project.set_build(r#"Kernels::cuda().file("c.cu").flag("-Xcompiler=-Wall,-Werror").compile("k");"#);
    project.fails("cargo build").with("-Werror=sign-compare");
}

pub fn hip_modules_are_cached_and_defined() {
    let build = format!(
        r#"Kernels::hip().{THREE}.define("NDEBUG", None).relocatable_device_code(true).output(Output::Fatbin).compile_each();"#
    );
    let project = project(&dependency("hip-runtime-sys", HIP_FEATURES), &build);
    project.succeeds("echo '__global__ void checked(int *p) { assert(p && not_declared); }' >> c.cu; sed -i '1i #include <cassert>' c.cu");
    assert_compiles(&project, "", "a.cu b.cu c.cu");
    assert_compiles(&project, "sed -i s/1/2/ one.h; touch *.cu build.rs", "a.cu");
    // Machine code, and not the bitcode of an unlinked module.
    project.succeeds(&format!("grep -a -c ELF {OUT}/a.fatbin"));
}
