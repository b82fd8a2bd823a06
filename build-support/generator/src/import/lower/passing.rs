//! Whether C++ and Rust pass a record by value in the same registers.
//!
//! The two lay it out alike, but Rust also sees the fields that were added for that, and compilers differ on some
//! records among themselves.

#![allow(non_upper_case_globals)]

use super::lowering::{Lowered, Lowering};
use super::registers::{Content, LARGEST_IN_REGISTERS};
use crate::import::clang::Type;
use clang_sys::*;

impl<'a> Lowering<'a> {
    /// Refuses a parameter or a result that a call would not carry across whole.
    pub(super) fn refuse_unlike_passing(&mut self, of_type: Type<'a>, is_result: bool) -> Lowered<()> {
        let (canonical, name) = (of_type.canonical(), of_type.name());
        if canonical.kind() != CXType_Record {
            return Ok(());
        }
        let class = self.class_of(canonical);
        if class.is_passed_indirectly && canonical.size().is_some() {
            return Err(format!("C++ passes `{name}` by a hidden pointer, so take a pointer to it"));
        }
        let (traits, target) = (self.shape_of_member(canonical)?, &self.context.target);
        if traits.hides_fields {
            return Err(format!(
                "how C++ passes `{name}` depends on fields that Rust does not have, so take a pointer to it"
            ));
        }
        if is_result && target.is_msvc() && class.is_unlike_c && [1, 2, 4, 8].contains(&traits.size) {
            return Err(format!(
                "MSVC returns the class `{name}` by a hidden pointer, so take a pointer to it"
            ));
        }
        let agree = match target.arch() {
            "x86_64" if class.is_empty && !target.is_msvc() => false,
            _ if traits.size > LARGEST_IN_REGISTERS => true,
            _ if traits.size == 0 || !traits.is_copy => false,
            "x86_64" => target.is_windows() || traits.contents.agree_on_x86_64(traits.size),
            "aarch64" => traits.contents.agree_on_aarch64(traits.size),
            // Other conventions are not known here, so only what needed no additions is trusted.
            _ => !traits.contents.has(Content::Filler),
        };
        match agree {
            true => Ok(()),
            false => {
                Err(format!("C++ and Rust pass `{name}` in different registers, so take a pointer to it"))
            }
        }
    }
}
