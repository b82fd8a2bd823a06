//! The path of a Rust module.

use cuda_hip_toolkit::{Error, Result, bail};
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModulePath {
    /// Whether it starts with `::`.
    is_global: bool,
    segments: Vec<String>,
}

impl ModulePath {
    pub fn new(segments: &[&str]) -> Self {
        Self { is_global: false, segments: segments.iter().map(|segment| segment.to_string()).collect() }
    }

    pub fn is_in_this_crate(&self) -> bool {
        self.segments[0] == "crate"
    }

    /// The same module, reached through `root`, which re-exports its crate.
    pub fn through(&self, root: &Self) -> Self {
        Self { is_global: root.is_global, segments: [&root.segments[..], &self.segments[1..]].concat() }
    }
}

impl FromStr for ModulePath {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let segments: Vec<_> = text.strip_prefix("::").unwrap_or(text).split("::").map(str::trim).collect();
        let is_identifier = |segment: &&str| {
            let word = segment.strip_prefix("r#").unwrap_or(segment);
            word.starts_with(|c: char| !c.is_numeric())
                && word.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        if !segments.iter().all(is_identifier) {
            bail!("{text:?} is not a module's path, such as `crate::ffi` or `cublas_sys`");
        }
        Ok(Self { is_global: text.starts_with("::"), ..Self::new(&segments) })
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_global { "::" } else { "" }, self.segments.join("::"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_keyword_itself_means_this_crate() {
        let is_own = |text: &str| text.parse::<ModulePath>().unwrap().is_in_this_crate();
        assert!(is_own("crate") && is_own("crate :: ffi"));
        assert!(!is_own("crater_sys") && !is_own("my_crate::ffi") && !is_own("::crates"));
    }

    #[test]
    fn what_is_no_path_is_refused() {
        for text in ["", "a::", "a:b", "a; fn f() {}", "1a"] {
            assert!(text.parse::<ModulePath>().is_err(), "{text}");
        }
    }
}
