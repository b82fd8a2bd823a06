//! What bindings take for granted about a source, as C++ that its compiler can confirm or refute.

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Claim {
    /// What it is about, as in "the offset of `n`".
    pub what: String,
    /// One line of C++, in the forms of `embed/claims.h`. For a bit field, the last arguments of `CUDA_HIP_BITS`.
    pub code: String,
    pub kind: ClaimKind,
    /// Whether the source's macros must be in force for it. For any other claim they must not be.
    pub uses_macros: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub enum ClaimKind {
    /// If it is refuted, the item is left out.
    Item,
    /// If it is refuted, the record only loses its `Default`.
    Default,
    /// Like `Item`, but only an optimiser can confirm it.
    BitField,
    /// It instantiates a template that the build script names, so a failure is an error.
    Instance,
}

impl Claim {
    pub const DEFAULT: &str = "its default value";
}
