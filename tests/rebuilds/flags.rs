//! The command lines that the options and the user's settings lead to.

use crate::kernels::*;

pub fn options_reach_nvcc() {
    let project =
        with_kernels("cuda", "per_thread_default_stream; flag -std=c++17; define OPTION=a b; compile all");
    project.gives("", "option=a b");
    project
        .succeeds("cat commands")
        .with("-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90 ")
        .with(" -O3 ")
        .with("--default-stream=per-thread")
        .with("-std=c++17")
        .without("-lineinfo");
    let commands_with =
        |change: &str| project.succeeds(&format!(": > commands; {change} cargo check; cat commands"));
    commands_with("CARGO_PROFILE_DEV_DEBUG=true").with(" -lineinfo ").without(" -G ");
    commands_with("CUDAARCHS=9.0a").with("code=sm_90a").with("code=compute_90a").without("sm_80");
    commands_with("sed -i 's/compile all/device_debug; output ptx; compile_each/' calls;")
        .with(" -G ")
        .with("--ptx")
        .with("code=compute_80")
        .without("compute_90");
    project.fails("CUDAARCHS='80;21' cargo check").with("`21`").with("75, 80");
}

pub fn options_reach_hipcc() {
    let project =
        with_kernels("hip", "per_thread_default_stream; define OPTION=a b; output fatbin; compile_each");
    project.gives("", "option=a b");
    project
        .succeeds("cat commands")
        .with("--offload-arch=gfx908 --offload-arch=gfx90a")
        .with("-fgpu-default-stream=per-thread")
        .with("--cuda-device-only")
        .with(" -O3 ");
    project.fails("sed -i s/fatbin/ptx/ calls; cargo check").with("NVIDIA's formats");
}

pub fn device_code_is_linked_with_the_flags() {
    let project = with_kernels("cuda", "relocatable_device_code; flag -x; flag cu; flag -DSEEN; compile all");
    project.succeeds("cargo check; grep -v device-link commands").with("-rdc=true").with("-x cu");
    project.succeeds("grep device-link commands").with("-DSEEN").with("code=sm_90").without("-x cu");
    project.compiles("touch calls", "");
    project
        .succeeds(&format!("{}; : > commands; cargo check; cat commands", set("gpu/a.h", 1)))
        .with("--device-link");
}

pub fn the_host_compiler_and_its_flags() {
    let project = with_kernels("cuda", "architectures 80; output ptx; compile_each");
    project.write("bin/ccache", "#!/bin/sh\necho launched >> commands\nexec \"$@\"\n");
    project.succeeds(
        "chmod +x bin/ccache; for name in first second; do ln -s \"$(which c++)\" bin/$name-g++; done",
    );
    let commands_with = |settings: &str| {
        project.succeeds(&format!(": > commands; PATH=$PWD/bin:$PATH {settings} cargo check; cat commands"))
    };
    commands_with("CXXFLAGS='-std=c++20 -O2 -flto=auto -Wall -DOPTION=1 -fno-plt'")
        .with("-DOPTION=1,-fno-plt")
        .without("c++20")
        .without("-flto")
        .without("-Wall");
    commands_with("NVCC_CCBIN=second-g++").with("-ccbin second-g++").without("launched");
    commands_with("NVCC_PREPEND_FLAGS=-ccbin=first-g++ NVCC_CCBIN=second-g++")
        .with("--ptx")
        .without("-ccbin");
    commands_with("CUDAHOSTCXX='ccache second-g++' NVCC_CCBIN=first-g++")
        .with("launched")
        .with("-ccbin second-g++");
    commands_with("CXX='ccache first-g++'").with("launched").with("-ccbin first-g++");
}

pub fn jobs_caps_the_compilers() {
    let mut project = with_kernels("cuda", "file gpu/c.cu; file gpu/d.cu; jobs 2; output ptx; compile_each");
    // Each compiler lingers, so that all those that may run at once do.
    project.succeeds(
        "cp gpu/a.cu gpu/c.cu; cp gpu/a.cu gpu/d.cu; sed -i 's/^rm running/sleep 0.3; &/' toolkit/bin/nvcc",
    );
    project.set("CARGO_BUILD_JOBS", "8");
    let most_at_once = "rm -f at-once; cargo check; echo \"at once: $(sort at-once | tail -n 1)\"";
    project.succeeds(most_at_once).with("at once: 2");
    project
        .succeeds(&format!("sed -i 's/jobs 2/jobs 1; flag -DX/' calls; {most_at_once}"))
        .with("at once: 1");
    project.fails("sed -i 's/jobs 1/jobs 0/' calls; cargo check").with("would run no compiler");
}
