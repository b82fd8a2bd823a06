//! Stands in for nvcc and hipcc. It makes their passes with the host's preprocessor, and writes the text as its output.
//!
//! It keeps the habits that mislead a cache: nvcc's `-E` is one pass, nvcc's make rule does not escape `$`, and clang's
//! rule has the host's pass alone.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio, exit};
use std::{env, fs};

const HELP: &str = "--frandom-seed\nAllowed values for this option: 'sm_75','sm_80','sm_90','sm_90a'.";

#[derive(Default)]
struct Invocation {
    /// For the preprocessor, as shell text.
    passed_on: Vec<String>,
    /// The macros of each device pass.
    passes: BTreeSet<String>,
    switches: BTreeSet<String>,
    inputs: Vec<String>,
    output: Option<String>,
    rule: Option<String>,
    for_clang: Vec<String>,
}

impl Invocation {
    fn read(&mut self, arguments: Vec<String>) {
        let mut arguments = arguments.into_iter();
        while let Some(argument) = arguments.next() {
            let (flag, attached) = argument.split_once('=').unwrap_or((&argument, ""));
            let mut value = || if attached.is_empty() { arguments.next().unwrap() } else { attached.into() };
            match flag {
                "-o" => self.output = Some(value()),
                "-MF" => self.rule = Some(value()),
                "-Xclang" => self.for_clang.push(value()),
                "-x" | "-ccbin" | "-L" | "-l" => drop(value()),
                "-I" | "-D" | "-isystem" | "-idirafter" | "-include" | "-imacros" => {
                    self.passed_on.push(format!("{flag} '{}'", value()));
                }
                "-Xcompiler" => self.passed_on.push(value().replace(',', " ").replace("\\\"", "\"")),
                "-gencode" => _ = self.passes.insert(format!("-D__CUDA_ARCH__={}0", &attached[13..15])),
                "--offload-arch" => {
                    _ = self.passes.insert(format!("-D__HIP_DEVICE_COMPILE__ -D__{attached}__"))
                }
                "--options-file" | "-optf" => {
                    value().split(',').for_each(|file| self.read(words(&fs::read_to_string(file).unwrap())));
                }
                _ if flag.starts_with("-D") || flag.starts_with("-I") => {
                    self.passed_on.push(format!("'{argument}'"))
                }
                _ if flag.starts_with('-') => _ = self.switches.insert(flag.into()),
                _ => self.inputs.push(argument),
            }
        }
    }

    fn has(&self, switch: &str) -> bool {
        self.switches.contains(switch)
    }

    fn preprocess(&self, macros: &str) -> String {
        let script = format!("c++ -E -x c++ {macros} {} '{}'", self.passed_on.join(" "), self.inputs[0]);
        let result = Command::new("sh").args(["-c", &script]).stderr(Stdio::inherit()).output().unwrap();
        if !result.status.success() {
            exit(1);
        }
        String::from_utf8(result.stdout).unwrap()
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn files_in(text: &str) -> BTreeSet<&str> {
    let markers = text.lines().filter(|line| line.starts_with("# "));
    markers.filter_map(|line| line.split('"').nth(1)).filter(|name| !name.starts_with('<')).collect()
}

pub fn run(is_hipcc: bool, arguments: &[String]) {
    let variable = |name| words(&env::var(name).unwrap_or_default());
    let mut call = Invocation::default();
    call.read(match is_hipcc {
        true => [arguments, &variable("HIPCC_COMPILE_FLAGS_APPEND")].concat(),
        false => [&variable("NVCC_PREPEND_FLAGS"), arguments, &variable("NVCC_APPEND_FLAGS")].concat(),
    });
    if call.has("--help") || call.has("--version") {
        return println!("{HELP}");
    }
    if call.has("--device-link") || call.has("--hip-link") {
        let objects: Vec<_> = call.inputs.iter().map(|object| fs::read(object).unwrap()).collect();
        return fs::write(call.output.unwrap(), objects.concat()).unwrap();
    }

    let own = if is_hipcc { "-D__HIP__" } else { "-D__NVCC__" };
    let mut passes: Vec<_> = call.passes.iter().map(|macros| format!("{own} {macros}")).collect();
    if call.has("-E") && !is_hipcc && !passes.is_empty() {
        passes.truncate(1);
    } else if !call.has("--ptx") && !call.has("--cuda-device-only") {
        passes.push(own.into());
    }
    let texts: Vec<_> = passes.iter().map(|macros| call.preprocess(macros)).collect();
    let text = texts.concat();
    if let Some(list) = call.for_clang.get(1) {
        let mut list = fs::File::options().append(true).create(true).open(list).unwrap();
        files_in(&text).iter().for_each(|file| writeln!(list, "{file}").unwrap());
    }
    if let Some(rule) = &call.rule {
        let listed = files_in(if is_hipcc { texts.last().unwrap() } else { &text });
        let names: Vec<_> = listed.iter().map(|file| file.replace(' ', "\\ ")).collect();
        fs::write(rule, format!("output.o : {}\n", names.join(" \\\n    "))).unwrap();
    }
    match &call.output {
        Some(output) => fs::write(output, text).unwrap(),
        None if call.has("-E") => print!("{text}"),
        None => {}
    }
}
