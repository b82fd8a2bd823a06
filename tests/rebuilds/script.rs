//! The build script of every case. The file `calls` has a method of `Kernels` on each line, with its argument.

use cuda_hip_build::{Kernels, Output};
use cuda_hip_generator::sys::Build;

pub fn run() {
    println!("cargo::rerun-if-changed=calls");
    let mut kernels = Kernels::cuda();
    for line in std::fs::read_to_string("calls").unwrap().split(['\n', ';']).map(str::trim) {
        let (method, argument) = line.split_once(' ').unwrap_or((line, ""));
        match (method, argument) {
            ("", _) => {}
            ("cuda", _) => kernels = Kernels::cuda(),
            ("hip", _) => kernels = Kernels::hip(),
            ("file", path) => _ = kernels.file(path),
            ("include", path) => _ = kernels.include(path),
            ("flag", flag) => _ = kernels.flag(flag),
            ("define", pair) => _ = pair.split_once('=').map(|(name, value)| kernels.define(name, value)),
            ("architectures", list) => _ = kernels.architectures(list),
            ("jobs", most) => _ = kernels.jobs(most.parse().unwrap()),
            ("output", "library") => _ = kernels.output(Output::Library),
            ("output", "fatbin") => _ = kernels.output(Output::Fatbin),
            ("output", "ptx") => _ = kernels.output(Output::Ptx),
            ("per_thread_default_stream", _) => _ = kernels.per_thread_default_stream(true),
            ("relocatable_device_code", _) => _ = kernels.relocatable_device_code(true),
            ("device_debug", _) => _ = kernels.device_debug(true),
            ("compile", name) => _ = kernels.compile(name),
            ("compile_each", _) => _ = kernels.compile_each(),
            ("try_compile", name) => println!("cargo::warning=made: {}", kernels.try_compile(name).is_ok()),
            ("try_compile_each", _) => {
                println!("cargo::warning=made: {}", kernels.try_compile_each().is_ok())
            }
            // As the driver crate's own script does.
            ("locate", _) => Build::run(|build| {
                println!("cargo::warning=found {}", build.locate_cuda(vec![])?.version);
                Ok(())
            }),
            _ => panic!("{line:?} is no call"),
        }
    }
}
