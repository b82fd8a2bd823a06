//! The numbers that Rust has built in, and its names for C's integers.

use Primitive::*;
use cuda_hip_toolkit::Target;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub enum Primitive {
    Bool,
    F32,
    F64,
    Integer { is_signed: bool, bytes: usize },
    Usize,
    Isize,
    // The rest are those of `core::ffi`.
    Char,
    SChar,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    LongLong,
    ULongLong,
}

const NAMES: [(Primitive, &str); 16] = [
    (Bool, "bool"),
    (F32, "f32"),
    (F64, "f64"),
    (Usize, "usize"),
    (Isize, "isize"),
    (Char, "c_char"),
    (SChar, "c_schar"),
    (UChar, "c_uchar"),
    (Short, "c_short"),
    (UShort, "c_ushort"),
    (Int, "c_int"),
    (UInt, "c_uint"),
    (Long, "c_long"),
    (ULong, "c_ulong"),
    (LongLong, "c_longlong"),
    (ULongLong, "c_ulonglong"),
];

impl Primitive {
    /// The one whose path ends with this word, such as `u32` or `c_int`.
    pub fn named(word: &str) -> Option<Self> {
        let sized = || {
            let (is_signed, bits) =
                word.strip_prefix('i').map_or((false, word.strip_prefix('u')), |bits| (true, Some(bits)));
            let bytes = 1 << ["8", "16", "32", "64", "128"].iter().position(|known| Some(*known) == bits)?;
            Some(Integer { is_signed, bytes })
        };
        NAMES.iter().find(|(_, name)| *name == word).map(|(primitive, _)| *primitive).or_else(sized)
    }

    /// The same number as `Bool`, `F32`, `F64` or an `Integer`, so that equal ones compare equal.
    pub fn sized(self, target: &Target) -> Self {
        let long = if target.is_windows() { 4 } else { 8 };
        let (is_signed, bytes) = match self {
            Bool | F32 | F64 | Integer { .. } => return self,
            Char => (target.has_signed_char(), 1),
            SChar | UChar => (self == SChar, 1),
            Short | UShort => (self == Short, 2),
            Int | UInt => (self == Int, 4),
            Long | ULong => (self == Long, long),
            LongLong | ULongLong => (self == LongLong, 8),
            Isize | Usize => (self == Isize, 8),
        };
        Integer { is_signed, bytes }
    }

    pub fn is_integer(self) -> bool {
        !matches!(self, Bool | F32 | F64)
    }

    /// Whether it is one of `core::ffi`, whose size or sign may depend on the target.
    pub fn is_of_c(self) -> bool {
        !matches!(self, Bool | F32 | F64 | Integer { .. } | Usize | Isize)
    }
}

/// Its path in Rust.
impl fmt::Display for Primitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Integer { is_signed, bytes } = self {
            return write!(f, "{}{}", if *is_signed { 'i' } else { 'u' }, bytes * 8);
        }
        let (_, name) = NAMES.iter().find(|(primitive, _)| primitive == self).ok_or(fmt::Error)?;
        write!(f, "{}{name}", if self.is_of_c() { "::core::ffi::" } else { "" })
    }
}
