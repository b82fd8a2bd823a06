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

pub fn a_header_of_the_device_pass_is_watched() {
    for finish in ["output(Output::Fatbin).compile", "compile"] {
        let project = project(&["link"], &format!(r#"Kernels::hip().file("k.hip").{finish}("k");"#));
        project.succeeds("cargo build").without("warning");
        project.assert_up_to_date();
        project.fails("echo '#include \"later.h\"' >> device.h; cargo build").with("later.h");
        project.succeeds("touch later.h; cargo build");
    }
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
