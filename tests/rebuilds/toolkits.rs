//! A build never goes on with a toolkit that has been replaced.

use crate::kernels::scripted;
use crate::project::Project;

/// `first` is CUDA 99.0 and `second` 99.1, both dated long ago. `marker` is a file of each, with `@` for its version.
fn with_two_toolkits(inside: &str, marker: &str) -> Project {
    let project = scripted("locate");
    for (folder, minor) in [("first", 0), ("second", 1)] {
        project.write(
            &format!("{folder}/{inside}/include/cuda.h"),
            &format!("#define CUDA_VERSION 990{minor}0\n"),
        );
        project.write(&format!("{folder}/{inside}/lib/libcudart.so.99"), "");
        project.write(&format!("{folder}/{}", marker.replace('@', &format!("99.{minor}.5"))), "");
    }
    project.succeeds("find first second -exec touch -d 2020-01-01 {} +");
    project
}

pub fn any_link_on_the_way_is_followed() {
    let mut project = with_two_toolkits(".", "unversioned");
    project.succeeds("mkdir alternatives; ln -s ../first alternatives/cuda; ln -s alternatives/cuda cuda");
    let root = project.at("cuda");
    project.set("CUDA_PATH", root).succeeds("cargo check").with("found 99.0");
    project.succeeds("cargo check -v").without("Running");
    project.succeeds("ln -sfn ../second alternatives/cuda; cargo check").with("found 99.1");

    let mut project = with_two_toolkits(".", "lib/libcudart.so.@");
    project.succeeds("mkdir a b; mv first a/cuda; mv second b/cuda; ln -s a current");
    let root = project.at("current/cuda");
    project.set("CUDA_PATH", root).succeeds("cargo check").with("found 99.0");
    project.succeeds("ln -sfn b current; cargo check").with("found 99.1");
}

pub fn another_release_in_the_same_place() {
    for (inside, marker) in [
        (".", "lib/libcudart.so.@"),
        (".", "conda-meta/cuda-cudart-dev-@-0.json"),
        ("nvidia/cu99", "nvidia_cuda_runtime-@.dist-info/METADATA"),
        ("nvidia/cuda_runtime", "nvidia_cuda_runtime_cu99-@.dist-info/METADATA"),
    ] {
        let mut project = with_two_toolkits(inside, marker);
        let root = project.at("first");
        project.set("CUDA_PATH", root).succeeds("cargo check").with("found 99.0");
        project.succeeds("cargo check -v").without("Running");
        project.succeeds("mv first old; mv second first; cargo check").with("found 99.1");
    }
}

pub fn a_wrapper_script_on_the_path() {
    let project = with_two_toolkits(".", "bin/nvcc");
    project.write("first/bin/nvcc", "#!/bin/sh\necho \"#$ _HERE_=${0%/*}\" >&2; exit 1\n");
    project.write(
        "tools/bin/nvcc",
        &format!("#!/bin/sh\nexec '{}' \"$@\"\n", project.at("first/bin/nvcc").display()),
    );
    let build = "env -u CUDA_PATH PATH=\"$PWD/tools/bin:$PATH\" cargo check";
    project
        .succeeds(&format!("cp first/bin/nvcc second/bin; chmod +x */bin/nvcc; {build}"))
        .with("found 99.0");
    project.succeeds(&format!("sed -i s/first/second/ tools/bin/nvcc; {build}")).with("found 99.1");
}

const BY_PATH: &str =
    "env -u CUDA_PATH -u CUDAToolkit_ROOT PATH=\"$PWD/earlier/bin:$PWD/tools/bin:$PATH\" cargo check -v";

fn with_a_link_to_nvcc() -> Project {
    let project = with_two_toolkits(".", "bin/nvcc");
    let link = "chmod +x */bin/nvcc; mkdir -p tools/bin; ln -s ../../first/bin/nvcc tools/bin";
    project.succeeds(&format!("{link}; {BY_PATH}")).with("found 99.0");
    project.succeeds(BY_PATH).without("Running");
    project
}

pub fn a_link_on_the_path() {
    let repoint = "ln -sf ../../second/bin/nvcc tools/bin";
    with_a_link_to_nvcc().succeeds(&format!("{repoint}; {BY_PATH}")).with("found 99.1");
}

pub fn one_that_is_installed_where_it_wins() {
    with_a_link_to_nvcc().succeeds(&format!("mv second earlier; {BY_PATH}")).with("found 99.1");
}
