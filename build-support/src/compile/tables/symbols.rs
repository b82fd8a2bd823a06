//! Symbols as C++ would write them. nvcc and clang mangle differently what is private to a file, and agree on this.

use cpp_demangle::{DemangleOptions, Symbol};

/// Such as `ops::sum<float>(float*, int)`. A name with C's linkage stays as it is.
pub fn signature(symbol: &str) -> String {
    demangled(symbol, DemangleOptions::new().no_return_type())
}

/// Such as `ops::sum<float>`.
pub fn name(symbol: &str) -> String {
    demangled(symbol, DemangleOptions::new().no_return_type().no_params())
}

/// The symbol without the runs of eight hexadecimal digits that nvcc makes of its source's path. The source's name stays.
pub fn without_path_digest(symbol: &str) -> Vec<&str> {
    symbol.split('_').filter(|word| word.len() != 8 || !word.chars().all(|c| c.is_ascii_hexdigit())).collect()
}

fn demangled(symbol: &str, options: DemangleOptions) -> String {
    let symbol = without_file_prefix(symbol).unwrap_or(symbol);
    // In relocatable code, clang ends a private symbol with a dot and a digest.
    let symbol = symbol.split('.').next().unwrap_or_default();
    // Any short name, such as `f`, would pass for a mangled type.
    let parsed = symbol.starts_with("_Z").then(|| Symbol::new(symbol).ok()).flatten();
    let text = parsed.and_then(|parsed| parsed.demangle_with_options(&options).ok());
    let text = text.as_deref().unwrap_or(symbol);
    // nvcc puts a file's static variables in a namespace of its own making.
    let inside = text.strip_prefix("_INTERNAL_").and_then(|rest| Some(rest.split_once("::")?.1));
    inside.unwrap_or(text).replace("(anonymous namespace)::", "")
}

/// In relocatable code, nvcc starts a private symbol with `__nv_static_N_`, N characters for its file, and `_`.
fn without_file_prefix(symbol: &str) -> Option<&str> {
    let (length, rest) = symbol.strip_prefix("__nv_static_")?.split_once('_')?;
    rest.get(length.parse::<usize>().ok()? + 1..)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_compilers_symbols_give_one_signature() {
        for symbol in [
            "_ZL4fillPf",
            "_Z4fillPf",
            "_ZN12_GLOBAL__N_14fillEPf",
            "_ZN32_GLOBAL__N__8b0d2f1c_4_a_cu_main4fillEPf",
            "__nv_static_5__a_cu__Z4fillPf",
            "_ZL4fillPf.intern.a9e50a02",
        ] {
            assert_eq!(signature(symbol), "fill(float*)", "{symbol}");
        }
        assert_eq!(signature("_ZN15_INTERNAL_8b0d27weightsE"), "weights");
        assert_eq!([signature("f"), name("_ZN3ops3sumIfLi256EEEvPT_")], ["f", "ops::sum<float, 256>"]);
    }
}
