//! The one error type: a message for the person who runs the build.

use std::fmt;

/// Why a build step cannot go on, and what mends it.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(pub(crate) String);

/// The result of a build step.
pub type Result<T> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

// A `main` that returns an error prints it with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

macro_rules! error {
    ($($message:tt)*) => { $crate::Error(format!($($message)*)) };
}

macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::error::error!($($message)*)) };
}

pub(crate) use {bail, error};

#[cfg(feature = "cc")]
impl From<cc::Error> for Error {
    fn from(cause: cc::Error) -> Self {
        Self(cause.to_string())
    }
}
