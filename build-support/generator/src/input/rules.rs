//! The choices in which the three kinds of input differ.

use cuda_hip_toolkit::Language;
use std::collections::HashSet;

#[derive(Clone, Debug)]
pub struct Rules {
    pub language: Language,
    /// The names that the bindings define whatever the input has.
    pub reserved_names: &'static [&'static str],
    pub inline: Inline,
    /// The bytes of the largest constant to bind that is a struct or an array.
    pub largest_aggregate: usize,
    /// Whether a class whose bases hide its fields is bound as bytes.
    pub binds_bytes: bool,
    /// Whether the members of an enum in a record are reached through the enum's name alone.
    pub scopes_nested_enums: bool,
    /// Whether a type that Rust cannot have is listed. If not, whatever needs it tells its problem.
    pub lists_types: bool,
    /// Whether the user wrote the input, and so should be warned of what is left out.
    pub is_users: bool,
    /// Whether the functions and variables are in a library that the build script names, which may be missing at run time.
    pub has_library: bool,
    /// What that library exports, if it is here to be read.
    pub exports: Option<HashSet<String>>,
}

impl Rules {
    /// For a library's header or the user's.
    pub fn for_header(is_users: bool, has_library: bool, inline: Inline) -> Self {
        Self {
            language: Language::Cpp,
            reserved_names: if has_library { &["left_out", "load_error"] } else { &["left_out"] },
            inline,
            largest_aggregate: usize::MAX,
            binds_bytes: false,
            scopes_nested_enums: true,
            lists_types: true,
            is_users,
            has_library,
            exports: None,
        }
    }

    pub fn for_toolkit_header(inline: Inline) -> Self {
        Self {
            language: Language::C,
            largest_aggregate: 0,
            scopes_nested_enums: false,
            ..Self::for_header(false, false, inline)
        }
    }

    pub fn for_source() -> Self {
        Self {
            reserved_names: &["left_out", "KERNELS"],
            // A larger one is a table for the source's own use, and each of its numbers would cost time in every pass.
            largest_aggregate: 1024,
            binds_bytes: true,
            scopes_nested_enums: false,
            lists_types: false,
            ..Self::for_header(true, false, Inline::LeftOut)
        }
    }
}

/// What becomes of the header's inline functions.
#[derive(Clone, Debug, Default)]
pub enum Inline {
    #[default]
    LeftOut,
    /// Each `make_T` that takes the fields of `T` in order becomes a `const fn`.
    Constructors,
    /// Each gets a compiled C wrapper, whose name ends with one of these: for the usual stream mode, and
    /// for the per-thread one.
    Wrapped([&'static str; 2]),
    /// Each that matches one of the patterns gets a compiled C++ wrapper, whose name ends with the suffix.
    Requested { patterns: Vec<String>, suffix: String },
}

/// Ends the name of each C wrapper, in text that is compiled once for each stream mode.
pub const WRAPPER_MARK: &str = "__WRAPPER";

/// Inline functions in C headers are often C++ that mostly passes for C. Newer compilers refuse the rest unless told so.
pub const INLINE_C_FLAGS: [&str; 4] = [
    "-Wno-implicit-int",
    "-Wno-implicit-function-declaration",
    "-Wno-incompatible-pointer-types",
    "-Wno-int-conversion",
];
