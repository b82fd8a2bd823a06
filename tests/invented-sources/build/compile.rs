//! Compiles the invented sources, and writes for the test what the compiled code and the Rust say of each fact.

use crate::items::{Fact, Inventor, Item};
use crate::numbers::PRELUDE;
use crate::random::Random;
use cuda_hip_build::{Kernels, Output};
use std::fs;
use std::path::{Path, PathBuf};

const MOST_IN_A_SOURCE: usize = 250;

/// It stands before the table of facts in each architecture's code.
const MARK: i64 = 0x7374_6361_6672_756f;

const MEASURES: &str = r#"
template <class T> constexpr int kind_of = 100 * std::is_floating_point_v<T> + 10 * std::is_signed_v<T> + sizeof(T);
__host__ __device__ inline long long digest(const unsigned char *bytes, std::size_t count) {
    unsigned long long sum = 0;
    for (std::size_t at = 0; at < count; at++) sum = sum * 257 + bytes[at];
    return sum;
}
#define BITS(Record, field) [] { Record r; memset(&r, 0, sizeof r); r.field = ~0; return digest((unsigned char *)&r, sizeof r); }()
"#;

fn setting(name: &str, default: usize) -> usize {
    println!("cargo::rerun-if-env-changed={name}");
    std::env::var(name)
        .map_or(default, |text| text.trim().parse().unwrap_or_else(|_| panic!("{name} is no number")))
}

/// Each with whether it makes a library, whose code the test can run.
fn builders(compiler: &str) -> Vec<(Kernels, bool)> {
    let with = |mut kernels: Kernels, output, flags: &[&str]| {
        flags
            .iter()
            .fold(kernels.output(output).bindings(true).flag("-w"), |kernels, flag| kernels.flag(flag));
        (kernels, output == Output::Library)
    };
    let nvcc = || Kernels::cuda().architectures("90-real").flag("--no-compress").clone();
    let hipcc = || Kernels::hip().architectures("gfx90a").clone();
    match compiler {
        "nvcc" => vec![
            with(nvcc(), Output::Library, &["-DFROM_FLAG=3"]),
            with(nvcc(), Output::Cubin, &["-DFROM_FLAG=9", "-std=c++20", "-Xcompiler=-fshort-enums"]),
            with(nvcc(), Output::Library, &["-DFROM_FLAG=5", "-std=c++20", "-Xcompiler=-fshort-enums"]),
        ],
        _ => vec![
            with(hipcc(), Output::Fatbin, &["-DFROM_FLAG=3", "-std=c++17"]),
            with(
                hipcc(),
                Output::Fatbin,
                &["-DFROM_FLAG=9", "-std=c++20", "-fshort-enums", "-funsigned-char"],
            ),
        ],
    }
}

pub fn all() {
    let (wanted, mut random) = (setting("INVENTED_ITEMS", 300), Random(setting("INVENTED_SEED", 1) as u64));
    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    let (mut modules, mut list) = (String::new(), String::new());
    for (compiler, is_on) in [("nvcc", cfg!(feature = "nvcc")), ("hipcc", cfg!(feature = "hipcc"))] {
        let builders = if is_on { builders(compiler) } else { continue };
        let sources = wanted.div_ceil(MOST_IN_A_SOURCE).max(builders.len());
        for (number, (kernels, is_library)) in builders.iter().cycle().take(sources).enumerate() {
            let (name, each) = (format!("{compiler}_{number}"), wanted.div_ceil(sources));
            let mut inventor = Inventor { random: &mut random, earlier: vec![] };
            let items: Vec<_> = (0..each).map(|index| inventor.item(number * each + index)).collect();
            let file = out_dir.join(format!("{name}.cu"));
            fs::write(&file, source(&name, &items, *is_library)).unwrap();
            let compiled = kernels.clone().file(file).compile(&name);
            modules += &module(&name, &items, &compiled, *is_library);
            list += &format!("{name}::source(), ");
        }
    }
    fs::write(out_dir.join("sources.rs"), format!("{modules}fn sources() -> Vec<Source> {{ vec![{list}] }}"))
        .unwrap();
}

fn facts(items: &[Item]) -> impl Iterator<Item = &Fact> {
    items.iter().flat_map(|item| &item.facts)
}

/// The items, a table of their facts, and in a library a function that computes them on the host and on the GPU.
fn source(name: &str, items: &[Item], is_library: bool) -> String {
    let code: String = items.iter().map(|item| format!("{}\n", item.code)).collect();
    let constant =
        |fact: &Fact| format!("(long long)({}),\n", if fact.needs_running { "0" } else { &fact.in_cpp });
    let table: String = facts(items).map(constant).collect();
    let mut text = format!(
        "{PRELUDE}{MEASURES}{code}__device__ long long {name}_table[] = {{{MARK},\n{table}}};\n\
         __global__ void {name}_keep(long long **p) {{ *p = {name}_table; }}\n"
    );
    if is_library {
        let statements: String = facts(items).map(|fact| format!("*out++ = {};\n", fact.in_cpp)).collect();
        text += &format!(
            "static __host__ __device__ void compute(long long *out) {{\n{statements}}}\n\
             extern \"C\" void {name}_on_host(long long *out) {{ compute(out); }}\n\
             __global__ void {name}_on_gpu(long long *out) {{ compute(out); }}\n"
        );
    }
    text
}

/// An item that is not listed as left out is used, so one that has vanished does not compile.
fn module(name: &str, items: &[Item], compiled: &Path, is_library: bool) -> String {
    let rust = fs::read_to_string(compiled.with_file_name(format!("{name}.items.rs"))).unwrap();
    let left_out = rust.split_once("these bindings lack").map_or("", |(_, list)| list);
    let is_listed =
        |item: &Item| [": ", ",\n"].iter().any(|end| left_out.contains(&format!(" `{}`{end}", item.name)));
    let mut rows = String::new();
    for item in items {
        for Fact { in_cpp, in_rust, needs_running } in &item.facts {
            let value = if is_listed(item) { "None".into() } else { format!("Some(|| {in_rust})") };
            rows += &format!(
                "Fact {{ in_cpp: {in_cpp:?}, in_rust: {value}, needs_running: {needs_running} }},\n"
            );
        }
    }
    let bytes = fs::read(compiled).unwrap();
    let starts = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(&MARK.to_le_bytes()));
    let table_at = |start: usize| {
        let numbers = bytes[start + 8..].as_chunks().0.iter().map(|number| i64::from_le_bytes(*number));
        format!("&{:?}, ", Vec::from_iter(numbers.take(facts(items).count())))
    };
    let library = match is_library {
        true => format!("Some(Library {{ on_host: {name}_on_host, on_gpu: {name}_on_gpu::address }})"),
        false => "None".into(),
    };
    let (count, bound) = (items.len(), items.iter().filter(|item| !is_listed(item)).count());
    format!(
        "#[allow(warnings, clippy::all)] mod {name} {{
            use super::*;
            include!(concat!(env!(\"OUT_DIR\"), \"/{name}.rs\"));
            static FACTS: &[Fact] = &[{rows}];
            pub fn source() -> Source {{
                Source {{ name: {name:?}, items: {count}, bound: {bound}, facts: FACTS, tables: &[{}], library: {library} }}
            }}
        }}\n",
        String::from_iter(starts.map(table_at))
    )
}
