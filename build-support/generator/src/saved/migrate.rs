//! Brings saved bindings of an earlier format up to today's, one format at a time. Nothing else knows of those formats.

use super::document::Document;
use crate::input::WRAPPER_MARK;

pub fn to_current_format(mut document: Document) -> Document {
    let steps = [from_1_to_2, from_2_to_3, from_3_to_4];
    for step in &steps[document.format as usize - 1..] {
        step(&mut document);
        document.format += 1;
    }
    document
}

fn map_lines(text: &str, change: impl FnMut(&str) -> String) -> String {
    Vec::from_iter(text.split('\n').map(change)).join("\n")
}

fn from_1_to_2(document: &mut Document) {
    // The file did not state its name. Only the -sys crates could save, so its status type tells.
    let has =
        |status: &str| document.section("names").lines().any(|line| line.split(' ').nth(1) == Some(status));
    let platform = if document.field("cuda").is_empty() { "amd" } else { "nvidia" };
    let name = match () {
        _ if has("hiprtcResult") => format!("hiprtc-{platform}"),
        _ if has("hipError_t") => format!("hip-{platform}"),
        _ if has("nvrtcResult") => "nvrtc".into(),
        _ if has("cudaError_t") => "cuda-runtime".into(),
        _ => "cuda-driver".into(),
    };
    document.fields.push(("name".into(), name));

    let as_type =
        |line: &str| line.strip_prefix("scalar ").map_or(line.into(), |name| format!("type {name}"));
    document.set_section("names", map_lines(document.section("names"), as_type));
    document.rust =
        map_lines(&document.rust, |line| with_abi_and_symbol(line).unwrap_or_else(|| line.into()));
}

/// A function was one line, `function! { attributes fn name(parameters) -> Type = fallback }`.
fn with_abi_and_symbol(line: &str) -> Option<String> {
    let inside = line.strip_prefix("function! {")?.strip_suffix(" }")?;
    // The documentation before it may have any words, and a callback's `fn` after it has no name.
    let is_named =
        |at: &usize| inside[at + " fn ".len()..].starts_with(|c: char| c.is_alphabetic() || c == '_');
    let (attributes, function) =
        inside.split_at(inside.rmatch_indices(" fn ").map(|(at, _)| at).find(is_named)?);
    let name = function[" fn ".len()..].split('(').next()?.trim();
    Some(format!("function! {{{attributes} extern \"C\"{function}, {name:?} }}"))
}

/// A constructor was listed as a function. Under HIP on NVIDIA, a `make_` that has a wrapper is one.
fn from_2_to_3(document: &mut Document) {
    let is_wrapped = |name: &str| document.section("wrappers").contains(&format!("{name}{WRAPPER_MARK}"));
    let names = map_lines(document.section("names"), |line| match line.strip_prefix("function ") {
        Some(name) if name.starts_with("make_") && !is_wrapped(name) => format!("constructor {name}"),
        _ => line.into(),
    });
    document.set_section("names", names);
}

fn from_3_to_4(document: &mut Document) {
    // Only a dependent's bindings have settings, and only they have changed.
    if document.field("settings").is_empty() {
        return;
    }
    // The file that `Kernels` writes its macros to was among the sources, though no other build has it.
    let sources = document.section("sources").lines().filter(|line| !line.contains("/out/kernels/"));
    document.set_section("sources", Vec::from_iter(sources).join("\n"));
    for sys_crate in ["cuda_driver_sys", "cuda_runtime_sys", "hip_runtime_sys"] {
        for before in ["pub use ", "]("] {
            document.rust =
                document.rust.replace(&format!("{before}::{sys_crate}::"), &format!("{before}{sys_crate}::"));
        }
    }
    split_wrappers(document);
    rewrite_kernels(document);
    name_kernels(document);
}

/// A kernel was listed as a type. In `kernel!`, its name starts the first line that is no attribute or text of one.
fn name_kernels(document: &mut Document) {
    let declares = |name: &str| {
        document.rust.contains(&format!("\n    {name}(")) || document.rust.contains(&format!("\n{name}("))
    };
    let names = map_lines(document.section("names"), |line| match line.strip_prefix("type ") {
        Some(name) if declares(name) => format!("kernel {name}"),
        _ => line.into(),
    });
    document.set_section("names", names);
}

/// The section `wrappers` also had, in comments, the architectures and epilogues of sources, or a header's renamed symbols.
fn split_wrappers(document: &mut Document) {
    let text = document.section("wrappers").to_owned();
    if let Some(rest) = text.strip_prefix("// Architectures:") {
        let mut parts = rest.split("\n// The next source").map(|part| part.trim_start().to_owned());
        document.fields.push(("architectures".into(), parts.next().unwrap_or_default()));
        document.sections.extend(parts.map(|epilogue| ("epilogue".into(), epilogue)));
        document.set_section("wrappers", String::new());
    } else {
        let pairs = text.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(" is "));
        document.set_section("renamed", pairs.map(|(symbol, name)| format!("{symbol} {name}\n")).collect());
    }
}

/// A kernel did not say how its address is found, and a source's symbols stood in its Rust, those of variables only there.
fn rewrite_kernels(document: &mut Document) {
    let is_of_sources = !document.field("architectures").is_empty();
    let mut expectations = Vec::from_iter(document.section("kernels").lines().map(String::from));
    let index_of = |expectations: &[String], symbol: &str| {
        expectations.iter().position(|line| line.split(' ').next() == Some(symbol)).filter(|_| is_of_sources)
    };
    let mut lines = Vec::from_iter(document.rust.split('\n').map(String::from));
    let (mut opening, mut opened_at) = (String::new(), 0);
    for at in 0..lines.len() {
        let line = &lines[at];
        if ["kernel! {", "device_variable! {"].contains(&line.as_str())
            || line.starts_with("pub const KERNELS")
        {
            (opening, opened_at) = (line.clone(), at);
        } else if opening.starts_with("pub const KERNELS") {
            let symbol = line.strip_prefix("    c\"").and_then(|rest| rest.strip_suffix("\","));
            match symbol.map(|symbol| index_of(&expectations, symbol)) {
                Some(Some(index)) => lines[at] = format!("    __SYMBOLS[{index}],"),
                Some(None) => {}
                None => opening.clear(),
            }
        } else if !opening.is_empty()
            && lines.get(at + 1).is_some_and(|next| next == "}")
            && let Some((start, rest)) = line.rsplit_once(" = c\"")
            && let Some((symbol, end)) = rest.split_once('"')
        {
            expectations.extend((opening == "device_variable! {").then(|| symbol.into()));
            let name = index_of(&expectations, symbol)
                .map_or(format!("c{symbol:?}"), |index| format!("super::__SYMBOLS[{index}]"));
            let location = if is_of_sources { "module" } else { "symbol" };
            let end = end.strip_prefix(", \"").map_or(end.into(), |rest| format!(", {location} \"{rest}"));
            lines[at] = format!("{start} = {name}{end}");
            if opening == "kernel! {" {
                share_arguments(&mut lines[opened_at..=at], &format!("__arguments_{at}"));
            }
            opening.clear();
        }
    }
    document.rust = lines.join("\n");
    document.set_section("kernels", expectations.join("\n"));
}

/// Each `kernel!` made its own struct. It now names a `shared_arguments!`, which has the names of the parameters and the bound.
/// `call` has the lines before the closing brace.
fn share_arguments(call: &mut [String], module: &str) {
    let text = call.join("\n");
    let (signature, location) = text.rsplit_once(" = ").unwrap_or((&text, ""));
    let (location, bound) =
        location.strip_suffix(", HasOneLayout").map_or((location, ""), |start| (start, ", HasOneLayout"));
    let names = names_of_parameters(signature).join(", ");
    let last_line = signature.lines().last().unwrap_or_default();
    call[call.len() - 1] = format!("{last_line} in {module}[0] = {location}");
    call[0].insert_str(0, &format!("shared_arguments! {{ {module}({names}){bound} }}\n"));
}

/// It reads back from the closing bracket, because the documentation before the parameters may have any text.
fn names_of_parameters(signature: &str) -> Vec<&str> {
    let (mut names, mut depth) = (vec![], 0);
    for (at, character) in signature.char_indices().rev() {
        depth += i32::from(character == ')') - i32::from(character == '(');
        if depth == 0 {
            break;
        } else if depth == 1 && signature[at..].starts_with(": ") {
            names.extend(signature[..at].rsplit([' ', '(']).next());
        }
    }
    names.into_iter().rev().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kernel_is_migrated_wherever_it_stands_and_whatever_its_documentation_says() {
        let rust = r##"kernel! {
    first() = c"first", "first"
}
kernel! {
    #[doc = r#"Like
if (on: off) {
    x = 1;
}
in C."#]
    second(
        call: Option<fn(inner: i32)>,
        len: usize
    ) = c"second", "second", HasOneLayout
}"##;
        let fields = vec![("settings".into(), "header own.h".into())];
        let migrated = to_current_format(Document { format: 3, fields, sections: vec![], rust: rust.into() });
        let expected = r##"shared_arguments! { __arguments_1() }
kernel! {
    first() in __arguments_1[0] = c"first", symbol "first"
}
shared_arguments! { __arguments_12(call, len), HasOneLayout }
kernel! {
    #[doc = r#"Like
if (on: off) {
    x = 1;
}
in C."#]
    second(
        call: Option<fn(inner: i32)>,
        len: usize
    ) in __arguments_12[0] = c"second", symbol "second"
}"##;
        assert_eq!(migrated.rust, expected);
    }
}
