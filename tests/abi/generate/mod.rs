//! Writes the ABI check: the same questions about each header, once in C++ and once in Rust.

mod inventory;
mod questions;
mod subjects;
mod tokens;

use crate::{Result, out_dir};
use cuda_hip_build::{Kernels, Toolkit};
use inventory::{Inventory, Origin};
use questions::{Expansions, Questions};
use std::fs;
use std::path::{Path, PathBuf};
use subjects::Subject;

pub fn generate(cuda: &Toolkit) -> Result {
    println!("cargo::rerun-if-changed=abi");
    let (mut modules, mut list) = (String::new(), String::new());
    for subject in subjects::all(cuda)? {
        let questions = ask(&subject)?;
        let name = subject.name;
        let facts = write(&format!("{name}_facts.cpp"), &questions.facts_source())?;
        let round_trips = write(&format!("{name}_round_trips.cpp"), &questions.round_trips_source())?;
        let symbols = write(&format!("{name}_symbols.cpp"), &questions.symbols_source())?;
        // Unoptimised code moves a result through the integer registers too, which would hide a mistake.
        let mut objects =
            compiler(&subject).cpp(true).opt_level(2).file(round_trips).try_compile_intermediates()?;
        if name == "sample" {
            objects.extend(
                compiler(&subject).cpp(true).file("abi/sample/sample.cpp").try_compile_intermediates()?,
            );
        }
        let mut build = compiler(&subject);
        build.cpp(true).define("FACTS", &*format!("abi_{name}_host")).files([facts, symbols]);
        build.objects(objects).try_compile(&format!("abi_{name}"))?;
        if subject.is_for_nvcc {
            let mut kernels = Kernels::cuda();
            kernels.file(write(&format!("{name}_facts.cu"), &questions.facts_source())?).architectures("OFF");
            kernels
                .include("abi")
                .include("abi/opengl")
                .flag("-w")
                .flag("-Wno-deprecated-gpu-targets")
                .define("FACTS", &*format!("abi_{name}_nvcc"));
            kernels.try_compile(&format!("abi_{name}_nvcc"))?;
        }
        modules += &questions.rust_source();
        list += &format!("({name:?}, {name}::check),");
    }
    write("abi.rs", &format!("{modules}pub const SUBJECTS: &[(&str, fn() -> Report)] = &[{list}];"))?;
    Ok(())
}

fn write(name: &str, text: &str) -> Result<PathBuf> {
    let path = out_dir().join(name);
    fs::write(&path, text)?;
    Ok(path)
}

fn compiler(subject: &Subject) -> cc::Build {
    let mut build = cc::Build::new();
    build.include("abi").includes(&subject.include_dirs).warnings(false).flag("-w").opt_level(0).debug(false);
    build
}

fn preprocess(mut build: cc::Build, name: &str, source: &str) -> Result<String> {
    Ok(String::from_utf8(build.file(write(name, source)?).try_expand()?)?)
}

fn ask(subject: &Subject) -> Result<Questions<'_>> {
    // As C, which is the part of each header that Rust can call.
    let mut build = compiler(subject);
    build.flag("-dD").std("c11");
    let origin_of = |file: &str| origin(subject, file);
    let inventory = Inventory::scan(&preprocess(build, "inventory.c", &subject.source)?, &origin_of);

    let names: Vec<_> = inventory.own.union(&inventory.macros).collect();
    let expand = |define: Option<&str>| -> Result<Expansions> {
        let probes: String = names.iter().map(|name| format!("PROBE {name}\n")).collect();
        let mut build = compiler(subject);
        build.cpp(true).flag("-P").flags(define.map(|name| format!("-D{name}")));
        let text = preprocess(build, "expansions.cpp", &(subject.source.clone() + &probes))?;
        let expansions = text.split("PROBE").skip(1).map(|expansion| expansion.trim().to_owned());
        Ok(names.iter().map(|name| name.to_string()).zip(expansions).collect())
    };
    let (legacy, per_thread) =
        (expand(None)?, subject.per_thread_define.map(|name| expand(Some(name))).transpose()?);
    let in_rust = fs::read_to_string(&subject.names)?;
    Ok(Questions::new(subject, &inventory, &legacy, per_thread.as_ref(), &in_rust))
}

fn origin(subject: &Subject, file: &str) -> Origin {
    let file = Path::new(file);
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    // A toolkit in /usr/include stands among the C library's headers. They have no vendor's word in their names.
    let is_vendors = ["cu", "nv", "_types", "_defines", "device_", "vector_", "channel_"]
        .iter()
        .any(|word| name.contains(word));
    let is_below = |dirs: &[PathBuf]| {
        dirs.iter().any(|dir| {
            file.starts_with(dir)
                && (dir != Path::new("/usr/include") || (is_vendors && file.parent() == Some(dir)))
        })
    };
    match () {
        _ if file.ends_with("GL/gl.h") => Origin::System,
        _ if is_below(&subject.own_dirs) => Origin::Own,
        _ if is_below(&subject.include_dirs) => Origin::Toolkit,
        _ => Origin::System,
    }
}
