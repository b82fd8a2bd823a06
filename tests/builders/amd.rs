//! `Kernels` with AMD's own compilers.

use crate::project::*;
use hip_runtime_sys::HIP_VERSION_MAJOR;

pub fn why_not_for_amd() -> Option<String> {
    if PLATFORM == "amd" { why_no_hip_compiler() } else { Some("needs HIP on AMD".into()) }
}

pub fn why_not_hip_7() -> Option<String> {
    why_not_for_amd().or((HIP_VERSION_MAJOR < 7).then(|| "needs HIP 7".into()))
}

fn project(features: &[&str], build: &str) -> Project {
    let project = Project::new(&dependency("hip-runtime-sys", features), "", "");
    project.set_build(build);
    project.write("device.h", "#define VALUE 1\n");
    project.write(
        "k.hip",
        r#"#include <hip/hip_runtime.h>
        #ifdef __HIP_DEVICE_COMPILE__
        #include "device.h"
        #else
        #define VALUE 0
        #endif
        __global__ void kernel(int *p) { *p = VALUE; }
        extern "C" int launch() { kernel<<<1, 1>>>(nullptr); return hipStreamSynchronize(0); }"#,
    );
    project
}

pub fn launches_and_waits_use_one_stream() {
    let project = project(
        &["link"],
        r#"Kernels::hip().file("k.hip").per_thread_default_stream(true).device_debug(true).compile("option");
        Kernels::hip().file("k.hip").define("HIP_API_PER_THREAD_DEFAULT_STREAM", None).compile("macro");"#,
    );
    for library in ["option", "macro"] {
        let symbols = project.succeeds(&format!("cargo check; nm --undefined-only {OUT}/lib{library}.a"));
        symbols
            .with("hipLaunchKernel_spt\n")
            .with("hipStreamSynchronize_spt\n")
            .without("hipLaunchKernel\n")
            .without("warning");
    }
}

pub fn headers_among_a_c_librarys() {
    let mut project = project(&[], "");
    let sysroot = project.at("sysroot");
    project.succeeds(&format!(
        "mkdir -p sysroot/usr/include; cp -rL {:?}/hip sysroot/usr/include; cp -rn /usr/include sysroot/usr
        ln -s {:?}/lib sysroot/usr; mkdir sysroot/usr/bin; echo '#define FROM_THE_SYSROOT' >> sysroot/usr/include/hip/hip_runtime.h",
        env!("TESTED_HIP_INCLUDE"),
        env!("TESTED_HIP_ROOT")
    ));
    let compiler = format!(
        "#!/bin/sh\nHIP_PATH={:?} exec {:?} \"$@\"\n",
        env!("TESTED_HIP_ROOT"),
        env!("TESTED_HIP_COMPILER")
    );
    project.write("sysroot/usr/bin/hipcc", &compiler);
    project.write(
        "k.hip",
        "#include <hip/hip_runtime.h>\n#include <cmath>\n__global__ void k(float4 *p) { FROM_THE_SYSROOT; }",
    );
    project.write("src/main.rs", r#"include!(concat!(env!("OUT_DIR"), "/k.rs")); fn main() { k::Arguments { p: std::ptr::null_mut::<hip_runtime_sys::float4>() }; }"#);
    project.set_build(r#"Kernels::hip().file("k.hip").output(Output::Fatbin).bindings(true).compile("k");"#);
    project.set("HIP_PATH", sysroot.join("usr")).succeeds("chmod +x sysroot/usr/bin/hipcc; cargo check");
}

pub fn architectures_of_today() {
    let mut project = project(&[], r#"Kernels::hip().file("k.hip").output(Output::Fatbin).compile("k");"#);
    project.set("GPU_TARGETS", "");
    let targets = |setting: &str| {
        project.succeeds(&format!("{setting} cargo check; grep -ao 'amdhsa--[a-z0-9-]*' {OUT}/k.fatbin"))
    };
    targets("").with("--gfx950").with("--gfx1100").with("--gfx11-generic").with("--gfx12-generic");
    targets("AMDGPU_TARGETS='gfx1151;amdgcnspirv'").with("--gfx1151").with("--amdgcnspirv").without("gfx950");
    // The compiler then asks for a GPU, and this machine may have one.
    project.run("GPU_TARGETS=native cargo check").without("is not a list");
}

pub fn relocatable_code_is_linked_by_either_offload_driver() {
    for driver in ["--offload-new-driver", "--no-offload-new-driver"] {
        let project = project(
            &["link"],
            &format!(
                r#"for name in ["k", "other"] {{
                    Kernels::hip().file("k.hip").define("launch", name).define("kernel", &*format!("{{name}}_kernel"))
                        .relocatable_device_code(true).flag("{driver}").compile(name);
                }}"#
            ),
        );
        project.write("src/main.rs", r#"unsafe extern "C" { safe fn k() -> i32; safe fn other() -> i32; } fn main() { if std::env::args().len() > 1 { k(); other(); } }"#);
        project
            .succeeds("cargo run; objcopy -O binary -j .hip_fatbin \"$built/dependent\" code; grep -ao '_Z[a-z0-9_]*Pi.kd' code")
            .with("k_kernelPi.kd")
            .with("other_kernelPi.kd");
    }
}
