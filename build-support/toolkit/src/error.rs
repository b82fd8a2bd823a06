//! The one error type: a message for the person who runs the build.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitStatus;

/// Why a build step cannot go on, and what mends it.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Kind);

#[derive(Clone, PartialEq, Eq)]
enum Kind {
    Message(String),
    Program(FailedProgram),
}

/// A program that ran and did not succeed.
#[derive(Clone, PartialEq, Eq)]
pub struct FailedProgram {
    pub program: PathBuf,
    pub status: ExitStatus,
    /// Its messages.
    pub printed: String,
}

/// The result of a build step.
pub type Result<T> = std::result::Result<T, Error>;

#[doc(hidden)]
impl Error {
    pub fn message(text: String) -> Self {
        Self(Kind::Message(text))
    }

    pub fn of_program(failure: FailedProgram) -> Self {
        Self(Kind::Program(failure))
    }

    pub fn failed_program(&self) -> Option<&FailedProgram> {
        if let Kind::Program(failure) = &self.0 { Some(failure) } else { None }
    }

    /// What the failed program printed. It is empty for any other error.
    pub fn printed(&self) -> &str {
        self.failed_program().map_or("", |failure| &failure.printed)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Message(text) => f.write_str(text),
            Kind::Program(FailedProgram { program, status, printed }) => {
                write!(f, "{} failed ({status}):\n{}", program.display(), printed.trim_end())
            }
        }
    }
}

// A `main` that returns an error prints it with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// An [`Error`] with a formatted message.
#[macro_export]
macro_rules! error {
    ($($message:tt)*) => { $crate::Error::message(format!($($message)*)) };
}

/// Returns such an error.
#[macro_export]
macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::error!($($message)*)) };
}
