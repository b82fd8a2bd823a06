//! The source of the test.

use crate::check::settings::{Authorship, Settings};
use std::collections::BTreeMap;

/// The test's own code.
const HARNESS: [(&str, &str); 12] = [
    ("bit_fields", include_str!("../../../embed/check/bit_fields.rs")),
    ("constants", include_str!("../../../embed/check/constants.rs")),
    ("declared", include_str!("../../../embed/check/declared.rs")),
    ("items", include_str!("../../../embed/check/items.rs")),
    ("named", include_str!("../../../embed/check/named.rs")),
    ("native", include_str!("../../../embed/check/native.rs")),
    ("registers", include_str!("../../../embed/check/registers.rs")),
    ("scalars", include_str!("../../../embed/check/scalars.rs")),
    ("skips", include_str!("../../../embed/check/skips.rs")),
    ("report", include_str!("../../../embed/check/report.rs")),
    ("shape", include_str!("../../../embed/check/shape.rs")),
    ("types", include_str!("../../../embed/check/types.rs")),
];

/// What each file of the harness needs in a `no_std` crate.
const PRELUDE: &str = "extern crate std;\nuse std::{format, prelude::rust_2021::*, vec};\n";

pub struct Test<'a> {
    pub name: &'a str,
    pub settings: &'a Settings,
    pub mirrors: String,
    /// The paths of the mirrors' tables.
    pub tables: String,
    /// What each compilation said.
    pub answers: Vec<String>,
    /// The header's names that Rust lacks, each with the reason if that is deliberate.
    pub absent: BTreeMap<String, Option<String>>,
}

fn module_name(name: &str) -> String {
    format!("{}_agrees_with_c_plus_plus", name.replace(['-', '.'], "_").trim_start_matches(char::is_numeric))
}

/// A test that fails, for a build that has no toolkit.
pub fn without_toolkit(name: &str) -> String {
    let failure = "panic!(\"this build has saved bindings and no toolkit, so nothing is checked\")";
    format!("#[test] fn {}() {{ {failure} }}", module_name(name))
}

impl Test<'_> {
    pub fn text(&self) -> String {
        let Self { mirrors, tables, answers, settings: Settings { is_exact, skips, .. }, .. } = self;
        let (test, absent) = (module_name(self.name), Vec::from_iter(&self.absent));
        let (is_generated, is_whole) =
            (self.settings.authorship == Authorship::Generated, self.settings.vendor_header.is_some());
        let harness: String =
            HARNESS.iter().map(|(name, text)| format!("pub mod {name} {{\n{PRELUDE}{text}}}\n")).collect();
        format!(
            "#[allow(warnings, unsafe_code, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
pub mod {test} {{
pub mod __check {{
{harness}
pub use self::{{declared::*, native::*, report::*}};
pub const ANSWERS: &[&str] = &{answers:?};
}}
{mirrors}
pub use self::__check::Report;

pub fn report() -> Report {{
    let items = &[\n{tables}];
    Report::of(&__check::Input {{ items, answers: __check::ANSWERS, is_exact: {is_exact}, is_generated: {is_generated}, is_whole: {is_whole}, skips: &{skips:?}, absent: &{absent:?} }})
}}

#[test]
fn all() {{
    extern crate std;
    let report = report();
    std::println!(\"{{}}\", report);
    report.assert_sound();
}}
}}\n"
        )
    }
}
