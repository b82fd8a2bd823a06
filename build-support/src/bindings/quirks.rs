//! What the three -sys crates and `Kernels` tell `Bindings` that no user needs to: a toolkit, and a vendor's quirks.

use super::names::Upstream;
use cuda_hip_toolkit::libraries::Lazy;
use cuda_hip_toolkit::{HipPlatform, Toolkit};

/// What bindings stand on. Other crates get it from their dependency on a -sys crate.
#[derive(Clone, Debug)]
pub struct Foundation {
    pub toolkit: Toolkit,
    pub platform: Option<HipPlatform>,
    pub cuda_under_hip: Option<Toolkit>,
    /// Bindings whose items are re-exported, where the header has the same, and not defined again.
    pub upstream: Vec<Upstream>,
    /// The Rust path of the crate `cuda-hip-support`.
    pub support: String,
}

impl Foundation {
    /// For bindings that build on no others.
    pub fn on(toolkit: Toolkit) -> Self {
        Self {
            toolkit,
            platform: None,
            cuda_under_hip: None,
            upstream: vec![],
            support: "::cuda_hip_support".into(),
        }
    }
}

/// How the functions' symbols are reached.
#[derive(Clone, Debug, Default)]
pub enum Loading {
    /// Plain `extern` blocks, and no `load_error`.
    #[default]
    Plain,
    Linked,
    /// A symbol is sought in each of these in turn.
    Lazy(Vec<Lazy>),
}

/// How the header is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// As C++17, by libclang alone.
    #[default]
    Cpp,
    /// As C11, by bindgen too, with stand-ins for the C library so that it needs nothing of the system's.
    C,
    /// As CUDA, from the output of a GPU compiler's preprocessor.
    Preprocessed,
}

#[derive(Clone, Debug, Default)]
pub struct Quirks {
    pub language: Language,
    /// Every file in this folder, below the toolkit's include folders, is bound. The toolkit is then all there is:
    /// no file is a user's, and no library's folder is searched.
    pub bound_folder: Option<&'static str>,
    /// The Cargo features that add headers. The wrapper sees `gl` as the macro `FEATURE_GL`.
    pub features: Vec<&'static str>,
    /// What else saved bindings depend on.
    pub settings: Vec<String>,
    /// The crate's own choice, in place of `library` and `link`.
    pub loading: Loading,
    pub per_thread: Option<PerThread>,
    pub inline: Inline,
    /// An upstream enum comes without its members, because the header has its own names for them.
    pub renames_enumerators: bool,
    /// Upstream items to re-export, though the header does not mention them.
    pub reexported: Vec<String>,
    /// Records that have no reserved fields, and so a meaningful `==`, besides those with a constructor.
    pub comparable: &'static [&'static str],
    /// Records whose `Default` the crate writes itself.
    pub own_default: &'static [&'static str],
    /// Plain fields, with their records, that get the methods of a member of an anonymous union.
    pub in_a_union_elsewhere: &'static [(&'static str, &'static str)],
    /// Given a record's name and its fields' names, whether C++ aligns it to its size though C does not.
    pub is_aligned_to_size: Option<fn(&str, &[&str]) -> bool>,
}

#[derive(Clone, Debug)]
pub struct PerThread {
    /// The macro that selects the per-thread default stream.
    pub define: &'static str,
    /// The starts of the names whose per-thread form is inline in C, each with the Rust statement that it runs first.
    pub inline: &'static [(&'static str, &'static str)],
}

/// What becomes of the header's inline functions.
#[derive(Clone, Copy, Debug, Default)]
pub enum Inline {
    #[default]
    LeftOut,
    /// Each `make_T` that takes the fields of `T` in order becomes a `const fn`.
    Constructors,
    /// Each gets a compiled C wrapper, whose name ends with one of these: for the usual stream mode, and
    /// for the per-thread one.
    Wrapped([&'static str; 2]),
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
