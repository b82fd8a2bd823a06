//! Holds Rust declarations to the C++ that they stand for.
//!
//! The build script lists the Rust items and has the C++ compiler describe each one. The test that it writes has
//! rustc describe them too, and compares.

mod answers;
mod bodies;
mod candidates;
mod compilation;
mod conditions;
mod copies;
mod declarations;
mod device_layouts;
mod devices;
mod forms;
mod inventory;
mod items;
mod nvcc;
mod plan;
mod questions;
mod reader;
mod records;
mod rust_types;
#[path = "../../embed/check/skips.rs"]
mod skips;
mod spellings;
mod syntax;
mod tokens;
pub mod vendor_header;

use crate::compile::jobs;
use crate::cpp_settings::CppSettings;
use crate::headers::Generated;
use cuda_hip_toolkit::{Result, bail, cargo, files};
use declarations::Construct;
use questions::Questions;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use vendor_header::{Header, Observed, VendorHeader};

/// The test's own code.
const HARNESS: [(&str, &str); 8] = [
    ("declared", include_str!("../../embed/check/declared.rs")),
    ("items", include_str!("../../embed/check/items.rs")),
    ("native", include_str!("../../embed/check/native.rs")),
    ("registers", include_str!("../../embed/check/registers.rs")),
    ("skips", include_str!("../../embed/check/skips.rs")),
    ("report", include_str!("../../embed/check/report.rs")),
    ("shape", include_str!("../../embed/check/shape.rs")),
    ("types", include_str!("../../embed/check/types.rs")),
];

/// What each file of the harness needs in a `no_std` crate.
const PRELUDE: &str = "extern crate std;\nuse std::{format, prelude::rust_2021::*, vec};\n";

/// Writes a test that holds Rust declarations to a C++ header or source. It needs the feature `check`.
///
/// ```no_run
/// // build.rs
/// cuda_hip_build::Check::cuda().header("src/kernels.cu").rust("src/ffi.rs", "crate::ffi").write("ffi_check");
/// ```
///
/// ```text
/// #[cfg(test)]
/// mod check { include!(concat!(env!("OUT_DIR"), "/ffi_check.rs")); }
/// ```
///
/// The test names every item that C++ lacks or declares differently. It needs no GPU and no driver, and
/// nothing of the C++ is linked or run.
#[derive(Clone, Debug, Default)]
pub struct Check {
    sources: CppSettings,
    headers: Vec<PathBuf>,
    flags: Vec<OsString>,
    /// Each file, with its module's path.
    rust: Vec<(PathBuf, String)>,
    is_exact: bool,
    skips: Vec<(String, String)>,
    is_generated: bool,
    /// The C++ for each constant that `Bindings::constant` has named.
    constants: Vec<(String, String)>,
    vendor_header: Option<VendorHeader>,
}

impl Check {
    /// Against CUDA C++. It needs `cuda-runtime-sys` or `cuda-driver-sys` as a direct dependency.
    pub fn cuda() -> Self {
        Self::default()
    }

    /// Against HIP C++. It needs `hip-runtime-sys` as a direct dependency.
    pub fn hip() -> Self {
        Self { sources: CppSettings::hip(), ..Self::default() }
    }

    /// Against the header of bindings that [`Bindings`](crate::Bindings) wrote, which are included in `module`.
    ///
    /// It is exact, and for a vendor's header it also finds what the bindings lack.
    ///
    /// ```no_run
    /// let cublas = cuda_hip_build::Bindings::cuda().header("cublas_v2.h").library("cublas").write("cublas");
    /// cuda_hip_build::Check::generated(&cublas, "crate").write("cublas_check");
    /// ```
    pub fn generated(bindings: &Generated, module: &str) -> Self {
        let Generated { items, settings, bound } = bindings.clone();
        let crate::headers::Settings { cpp: sources, headers, skips, flags, constants, .. } = settings;
        let vendor_header = (!bound.is_empty()).then(|| VendorHeader {
            own: bound,
            exclusions: skips,
            ..VendorHeader::default()
        });
        let flags = flags.into_iter().map(OsString::from).collect();
        let mut check = Self {
            sources,
            headers,
            flags,
            constants,
            vendor_header,
            is_exact: true,
            is_generated: true,
            ..Self::default()
        };
        check.rust(items, module);
        check
    }

    /// Adds a header or a source: the package's file, or else one in an include folder or in the toolkit.
    ///
    /// Headers are read together, in order. Each source is compiled on its own.
    pub fn header(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.headers.push(path.as_ref().into());
        self
    }

    /// Adds a Rust file and the files of its modules. `module` is its own path, such as `crate::ffi`.
    pub fn rust(&mut self, file: impl AsRef<Path>, module: &str) -> &mut Self {
        self.rust.push((file.as_ref().into(), module.trim().into()));
        self
    }

    /// Adds a folder to search for headers.
    pub fn include(&mut self, dir: impl AsRef<Path>) -> &mut Self {
        self.sources.include(dir.as_ref());
        self
    }

    /// Defines a macro, as 1 if the value is `None`.
    pub fn define<'a>(&mut self, name: &str, value: impl Into<Option<&'a str>>) -> &mut Self {
        self.sources.define(name, value.into());
        self
    }

    /// Passes one argument to the compiler, such as the `-std=c++20` or `-arch=sm_90` that a source needs.
    pub fn flag(&mut self, flag: impl AsRef<OsStr>) -> &mut Self {
        self.flags.push(flag.as_ref().into());
        self
    }

    /// Also refuses what cannot change the bytes: `*mut c_void` for a typed pointer, an integer for a handle,
    /// and other signedness or constness.
    pub fn exact(&mut self, on: bool) -> &mut Self {
        self.is_exact = on;
        self
    }

    /// Leaves out an item, a module, a field (`Params.spare`) or a macro's call (`bitflags!`). A name that ends with `*` is
    /// a prefix. The test prints the reason.
    pub fn skip(&mut self, name: &str, reason: &str) -> &mut Self {
        self.skips.push((name.trim().into(), reason.trim().into()));
        self
    }

    /// Marks the Rust as generated bindings of the whole of a header.
    #[doc(hidden)]
    pub fn vendor_header(&mut self, vendor_header: VendorHeader) -> &mut Self {
        (self.vendor_header, self.is_generated) = (Some(vendor_header), true);
        self.exact(true)
    }

    /// Writes the test to `OUT_DIR/NAME.rs`. A source that does not compile ends the build with the compiler's
    /// messages.
    pub fn write(&self, name: &str) {
        cargo::or_exit(self.try_write(name));
    }

    /// Writes the test, or returns the reason why there is none.
    pub fn try_write(&self, name: &str) -> Result<()> {
        self.observe(name).map(drop)
    }

    /// Writes the test, and tells what C++ said of the functions.
    #[doc(hidden)]
    pub fn observe(&self, name: &str) -> Result<Observed> {
        let file = cargo::output_file("a check", name, ".rs")?;
        cargo::once(std::slice::from_ref(&file), || self.write_test(name, &file))
    }

    fn write_test(&self, name: &str, file: &Path) -> Result<Observed> {
        let test = format!(
            "{}_agrees_with_c_plus_plus",
            name.replace(['-', '.'], "_").trim_start_matches(char::is_numeric)
        );
        if self.headers.is_empty() || self.rust.is_empty() {
            bail!("the check `{name}` needs a `header` and a `rust` file");
        }
        if self.sources.toolkits()?.main.root.is_none() {
            let failure = "panic!(\"this build has saved bindings and no toolkit, so nothing is checked\")";
            return files::write(file, &format!("#[test] fn {test}() {{ {failure} }}"))
                .map(|()| Observed::default());
        }
        let given = self.rust.iter().filter_map(|(file, _)| file.canonicalize().ok()).collect();
        let reader = reader::Reader { is_generated: self.is_generated, given };
        let modules = self.rust.iter().map(|(file, _)| reader.read(file)).collect::<Result<Vec<_>>>()?;
        let (mut units, in_c) = self.units(&cargo::out_dir()?.join("check").join(name))?;

        let per_thread = units.get(1).filter(|_| {
            self.vendor_header.as_ref().is_some_and(|vendor_header| vendor_header.per_thread_define.is_some())
        });
        let header = self
            .vendor_header
            .as_ref()
            .map(|vendor_header| Header::new(vendor_header, in_c.as_ref(), &units[0], per_thread));
        let mut questions = Questions {
            header: header.as_ref(),
            is_generated: self.is_generated,
            constants: &self.constants,
            ..Questions::default()
        };
        // Question 0 is empty. Items that ask C++ nothing point at it.
        questions.list.push(Default::default());
        let mut mirrors = String::new();
        for (index, (module, (_, path))) in modules.iter().zip(&self.rust).enumerate() {
            mirrors += &mirror(&mut questions, module, path, &format!("file_{index}"))?;
        }
        let imports = modules
            .iter()
            .flat_map(|module| &module.declarations)
            .filter(|item| matches!(item.kind, Construct::Import(_)));
        let imported = imports.map(|item| item.name.as_str()).collect();
        let absent =
            header.as_ref().map(|header| header.absent(&questions.names, &imported)).unwrap_or_default();
        self.refuse_idle_skips(questions.names.iter().chain(absent.keys()))?;
        let Questions { list, functions, tables, .. } = questions;

        jobs::for_each(units.iter_mut().rev().collect(), usize::MAX, &|unit| unit.ask(&list, self.is_exact))?;
        let answers: Vec<_> = units
            .iter()
            .map(|unit| unit.answers.text(unit.compiler.side, &unit.inventory.spellings))
            .collect();
        let harness: String =
            HARNESS.iter().map(|(name, text)| format!("pub mod {name} {{\n{PRELUDE}{text}}}\n")).collect();
        let (Self { is_exact, is_generated, skips, .. }, absent) = (self, Vec::from_iter(absent));
        let is_whole = self.vendor_header.is_some();
        let source = format!(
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
        );
        files::write(file, &source)?;
        Ok(Observed::of(&functions, &units))
    }

    /// A skip that matches nothing is a misspelling, or has outlived its item.
    fn refuse_idle_skips<'a>(&self, names: impl Iterator<Item = &'a String> + Clone) -> Result<()> {
        for (skip, reason) in &self.skips {
            if reason.is_empty() {
                bail!("give a reason for skipping `{skip}`");
            }
            if skip.is_empty() || !names.clone().any(|name| skips::covers(skip, name)) {
                bail!("`{skip}` is skipped, but the check has no item of that name");
            }
        }
        Ok(())
    }
}

/// A file's table inside a copy of the modules that lead to it, so that `super::` means there what it does in the file.
fn mirror(
    questions: &mut Questions,
    module: &declarations::Module,
    path: &str,
    name: &str,
) -> Result<String> {
    let segments: Vec<_> = path.trim_start_matches("::").split("::").collect();
    if syn::parse_str::<syn::Path>(path).is_err() || ["self", "super"].contains(&segments[0]) {
        bail!("{path:?} is not a module's path, such as `crate::ffi`");
    }
    let inner = [name, "root"].into_iter().chain(segments[1..].iter().copied()).collect::<Vec<_>>();
    let mut source = questions.mirror(module, path, &inner.join("::"), "", "");
    for depth in (1..segments.len()).rev() {
        let outer = segments[..depth].join("::");
        source = format!(
            "pub(crate) use {outer}::*;\nuse super::{{__check, __root}};\npub mod {} {{\n{source}}}\n",
            segments[depth]
        );
    }
    let root = if segments[0] == "crate" { "use self::root as __root;" } else { "use crate as __root;" };
    Ok(format!("{}mod {name} {{\nuse super::__check;\n{root}\npub mod root {{\n{source}}}\n}}\n", module.cfg))
}
