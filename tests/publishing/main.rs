//! Publishes the packages to a registry in a folder, then a library that has a kernel, and builds a program on that.

#[allow(dead_code)] // shared with the dependents
#[path = "../dependents/project.rs"]
mod project;

use project::*;

/// Adds the packages in a folder to the registry.
const PUBLISH: &str = r#"publish() {
    for file in "$1"/*.crate; do
        tar -xf "$file" -C registry
        echo "{\"files\": {}, \"package\": \"$(sha256sum "$file" | cut -c 1-64)\"}" > "registry/$(basename "$file" .crate)/.cargo-checksum.json"
    done
}"#;

const LIBRARY: &str = r#"[package]
name = "scaling"
version = "1.0.0"
edition = "2024"
description = "A library with a kernel"
license = "MIT"

[dependencies]
cudart.workspace = true
acme-hip-runtime-sys = { version = "0.4", features = ["hiprtc"] }

[build-dependencies]
acme-cuda-hip-build = "0.4"

[workspace.dependencies]
cudart = { package = "acme-cuda-runtime-sys", version = "0.4", features = ["gl"] }
"#;

/// As docs.rs has it, with no toolkit and no libclang.
const ON_DOCS_RS: &str = "env -u CUDA_PATH -u HIP_PATH -u HIP_PLATFORM DOCS_RS=1 LIBCLANG_PATH=/nowhere RUSTDOCFLAGS=--deny=warnings";

#[test]
fn a_program_builds_on_a_published_library() {
    let mut project = Project::empty();
    let target = project.at("target");
    project.set("CUDA_PATH", env!("TESTED_CUDA_ROOT")).set("HIP_PATH", env!("TESTED_HIP_ROOT"));
    project.set("HIP_PLATFORM", "amd").set("CUDAARCHS", "80").set("CARGO_TARGET_DIR", target);
    let status = "git -C \"$CHECKOUT\" status --porcelain --ignored";
    project
        .succeeds(&format!("{status} > before; \"$CHECKOUT/scripts/package\" --docs acme- 'our crates'; {status} | diff before -"))
        .with("licences apply")
        .with("acme-cuda-hip-support-0.4.");
    project.succeeds(&format!(
        "cargo vendor --quiet --respect-source-config --manifest-path \"$CHECKOUT/Cargo.toml\" registry; {PUBLISH}; publish 'our crates'
        for package in registry/acme-*; do ls $package/README.md $package/LICENSE-MIT; grep -x 'keywords = .*' $package/Cargo.toml; grep -x 'categories = .*' $package/Cargo.toml; done"
    ));
    project.write(
        ".cargo/config.toml",
        "source.crates-io.replace-with = \"folder\"\nsource.folder.directory = \"registry\"\n",
    );

    project.write("scaling/Cargo.toml", LIBRARY);
    project.write("scaling/build.rs", r#"fn main() { cuda_hip_build::Kernels::cuda().file("src/scale.cu").bindings(true).compile("scale"); }"#);
    project.write(
        "scaling/src/scale.cu",
        "extern \"C\" __global__ void scale(float4 *values, float by) { values->x *= by; }",
    );
    project.write(
        "scaling/src/lib.rs",
        r#"include!(concat!(env!("OUT_DIR"), "/scale.rs"));
        pub fn attributes() -> cudart::cudaError_t { unsafe { cudart::cudaFuncGetAttributes(&mut Default::default(), scale::address()) } }
        pub use hip_runtime_sys::hipError_t;"#,
    );
    project
        .fails(&format!("cd scaling; {ON_DOCS_RS} cargo doc --no-deps"))
        .with("CUDA_HIP_SAVE_BINDINGS")
        .with("docs-bindings");
    project.succeeds(&format!(
        "cd scaling; CUDA_HIP_SAVE_BINDINGS=$PWD/saved cargo check; mkdir docs-bindings; mv saved/scaling.* docs-bindings; rm -r saved
        cargo package; cd ..; {PUBLISH}; publish target/package; rm -r scaling; chmod -R a-w registry; find registry -type f | sort | xargs cksum > sums"
    ));

    project.write(
        "program/Cargo.toml",
        "[package]\nname = \"program\"\nedition = \"2024\"\n[dependencies]\nscaling = \"1\"\n",
    );
    project.write(
        "program/src/main.rs",
        r#"fn main() { println!("{:?} {}", scaling::scale::NAME, scaling::attributes()) }"#,
    );
    project.succeeds("cd program; cargo run").with("\"scale\" cuda");
    let packages = "-p scaling -p acme-cuda-driver-sys -p acme-cuda-runtime-sys -p acme-hip-runtime-sys";
    project.succeeds(&format!(
        "cd program; {ON_DOCS_RS} cargo doc --no-deps {packages}
        for package in ../registry/acme-cuda-hip-*; do {ON_DOCS_RS} cargo doc --no-deps --lib --manifest-path $package/Cargo.toml; done
        cd ../target/doc; ls cuda_hip_build/struct.Kernels.html cuda_hip_support/trait.Kernel.html
        grep -q structfield.by scaling/scale/type.Arguments.html; ls cuda_runtime_sys/fn.cudaGraphicsGLRegisterBuffer.html hip_runtime_sys/hiprtc/index.html
        cd ../..; find registry -type f | sort | xargs cksum | diff sums -; chmod -R u+w registry"
    ));

    // The saved bindings serve only under DOCS_RS, and without them docs.rs is told what is missing.
    project.fails("cd program; CUDA_PATH=/nowhere cargo check").with("names no usable CUDA");
    let without = format!(
        "rm -r registry/acme-cuda-driver-sys-*/docs-bindings; cd program; cargo clean -p acme-cuda-driver-sys; {ON_DOCS_RS} cargo doc"
    );
    project.fails(&without).with("scripts/package --docs");
}

#[test]
fn what_a_registry_would_refuse_is_refused() {
    let project = Project::empty();
    let package = |arguments: &str| project.fails(&format!("\"$CHECKOUT/scripts/package\" {arguments}"));
    for prefix in ["9lives", "'my crates'", "é", "a/b", "''"] {
        package(&format!("{prefix} out")).with("would refuse the prefix");
    }
    package(&format!("{} out", "a".repeat(46))).with("more than 64");
    package("acme").with("usage");
    project.write("out/.notes", "mine");
    package("acme out").with("holds other files, such as .notes");
    package("acme out/.notes").with("is a file");
    project.succeeds("ls -A out; cat out/.notes").with(".notes\nmine");
}
