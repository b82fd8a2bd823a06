// Whether a record that has C++'s layout also goes in C++'s registers. Rust counts a field that is only filler, and C++
// counts neither padding nor an empty member.

use super::native::{Native, NativeKind};
use super::types::Types;

impl Types<'_> {
    pub fn changes_registers(&self, rust: &str, native: &Native) -> bool {
        // Windows goes by the size alone, and no convention has registers for more than four `double`s.
        if cfg!(all(windows, target_arch = "x86_64"))
            || native.size > 32
            || !matches!(native.kind, NativeKind::Record { .. })
        {
            return false;
        }
        let scalars = self.scalars(rust, 0, native.size, native.is_empty());
        if cfg!(target_arch = "aarch64") {
            // A record of nothing but floats has registers of its own.
            return scalars.iter().any(|scalar| scalar.is_filler)
                && scalars.iter().all(|scalar| scalar.is_float == Some(true));
        }
        // System V gives each eight bytes an integer register if any of them is an integer, and none if all are padding.
        let is_changed = |start: usize| {
            let inside = || {
                scalars
                    .iter()
                    .filter(|scalar| scalar.offset < start + 8 && scalar.offset + scalar.size > start)
            };
            let has =
                |is_float| inside().any(|scalar| !scalar.is_filler && scalar.is_float == Some(is_float));
            !has(false)
                && inside().any(|scalar| scalar.is_filler && !(has(true) && scalar.is_float == Some(true)))
        };
        native.size <= 16 && (0..native.size).step_by(8).any(is_changed)
    }
}
