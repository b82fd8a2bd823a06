//! What the build is for, which need not be the machine that it runs on.

/// A Rust target triple.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target(pub String);

impl Target {
    pub fn arch(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    pub fn is_windows(&self) -> bool {
        self.0.contains("-windows")
    }

    pub fn is_msvc(&self) -> bool {
        self.0.ends_with("-msvc")
    }

    /// Whether C's plain `char` has a sign, which on Linux only x86 gives it.
    pub fn has_signed_char(&self) -> bool {
        self.is_windows() || self.arch() == "x86_64"
    }

    /// The file name of the static library `name`, or of an import library on Windows.
    pub fn archive(&self, name: &str) -> String {
        if self.is_windows() { format!("{name}.lib") } else { format!("lib{name}.a") }
    }
}
