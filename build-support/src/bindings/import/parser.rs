//! Gives libclang the headers, with the settings that every parse of them shares.

use super::clang::{self, Unit};
use super::{marks, stand_ins};
use crate::bindings::quirks::{INLINE_C_FLAGS, Language};
use crate::bindings::request::Request;
use crate::sources;
use clang_sys::CXTranslationUnit_Flags;
use cuda_hip_toolkit::{Result, bail, cargo, files};
use std::path::PathBuf;

const HALF_STAND_INS: &str = include_str!("../../../embed/half_stand_ins.h");

pub struct Parser<'a> {
    pub request: &'a Request<'a>,
    pub arguments: Vec<String>,
    /// bindgen adds these to its own parse by itself.
    from_environment: Vec<String>,
    /// An `#include` line for each of the headers.
    includes: String,
}

impl<'a> Parser<'a> {
    pub fn new(request: &'a Request) -> Result<Self> {
        clang::load_library()?;
        let mut arguments =
            vec![format!("--target={}", request.target.0), "-ferror-limit=0".into(), "-w".into()];
        match request.quirks.language {
            Language::C => {
                // Under C99, CUtensorMap silently loses its alignment.
                arguments.extend(["-xc", "-std=c11", "-nostdinc"].map(String::from));
                arguments.extend(INLINE_C_FLAGS.map(String::from));
                arguments.push(format!("-I{}", cargo::text(&stand_ins::write(&request.scratch)?)?));
            }
            _ => arguments.extend(["-xc++", "-std=c++17"].map(String::from)),
        }
        for dir in &request.include_dirs {
            arguments.push(format!("-I{}", cargo::text(dir)?));
        }
        arguments.extend(request.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
        arguments.extend_from_slice(&request.builder.flags);
        let includes = request.headers.iter().map(|header| sources::include_line(header));
        let parser = Self {
            request,
            arguments,
            from_environment: arguments_from_environment(&request.target.0),
            includes: includes.collect::<Result<_>>()?,
        };
        let marks = if request.has_users_header() { marks::DEFINITIONS } else { "" };
        files::write(&parser.file("wrapper"), &parser.headers_after(marks))?;
        Ok(parser)
    }

    /// For a preprocessor's output, whose macros go in the file `wrapper` and whose text goes in `text`.
    #[cfg(feature = "kernels")]
    pub fn for_source(
        request: &'a Request,
        source: &super::preprocessed::Preprocessed,
        layout_flags: &[String],
    ) -> Result<Self> {
        clang::load_library()?;
        let standard = match source
            .number("_MSVC_LANG")
            .or(source.number("__cplusplus"))
            .map_or(17, |date| date / 100 % 100)
        {
            // clang spells C++23 `2b` before version 17, and still takes that.
            21.. => "2b".into(),
            year => year.to_string(),
        };
        let fixed = ["-xcuda", "--cuda-device-only", "-nocudainc", "-nocudalib", "-ferror-limit=0", "-w"];
        let mut arguments = vec![format!("--target={}", request.target.0), format!("-std=gnu++{standard}")];
        arguments.extend(fixed.map(String::from));
        // clang's own GPU code has a `long double` of 8 bytes, and nvcc's has the host's. `max_align_t` follows it.
        let long_double =
            (source.number("__SIZEOF_LONG_DOUBLE__") == Some(16)).then(|| "-mlong-double-128".into());
        arguments.extend(
            layout_flags.iter().cloned().chain(long_double).flat_map(|flag| ["-Xclang".into(), flag]),
        );
        Ok(Self { request, arguments, from_environment: vec![], includes: String::new() })
    }

    /// The text of a source, and after it its macros and `probes`.
    #[cfg(feature = "kernels")]
    pub fn parse_source(&self, probes: &str) -> Result<Unit> {
        let (text, macros) =
            (sources::include_line(&self.file("text"))?, sources::include_line(&self.file("wrapper"))?);
        self.parse("probes", &format!("{HALF_STAND_INS}{text}{macros}{probes}"), &[], 0)
    }

    /// C++ that includes the headers, with `definitions` between the runtime's header and them.
    pub fn headers_after(&self, definitions: &str) -> String {
        let stand_in = match self.request.quirks.language {
            Language::C => "",
            _ => HALF_STAND_INS,
        };
        format!("{stand_in}{}{definitions}{}", self.request.prelude, self.includes)
    }

    /// The source file of the parse that has this name.
    pub fn file(&self, name: &str) -> PathBuf {
        self.request.scratch.join(format!("{name}.h"))
    }

    /// The header that includes the others.
    pub fn wrapper(&self) -> Result<String> {
        Ok(cargo::text(&self.file("wrapper"))?.into())
    }

    pub fn parse(
        &self,
        name: &str,
        source: &str,
        more_arguments: &[String],
        options: CXTranslationUnit_Flags,
    ) -> Result<Unit> {
        // Rust has a class's private fields too, so probes must be able to read them.
        let access = ["-fno-access-control".into()];
        let arguments = [&self.arguments, more_arguments, &access, &self.from_environment].concat();
        Unit::parse(&self.file(name), source, &arguments, options)
    }

    /// The headers, and after them `probes`: declarations that ask the compiler something, and may fail.
    pub fn parse_headers(&self, probes: &str) -> Result<Unit> {
        let unit = self.parse("probes", &format!("#include \"{}\"\n{probes}", self.wrapper()?), &[], 0)?;
        let errors: Vec<_> = (unit.errors().into_iter())
            .filter(|error| error.place.file != self.file("probes") && !error.is_in_function_body)
            .map(|error| error.message)
            .collect();
        let included = self.included(&unit);
        // Whole toolkits are watched by the search for them.
        if self.request.quirks.bound_folder.is_none() {
            self.request.builder.sources.watch(&included)?;
        }
        match (errors.is_empty(), probes.is_empty()) {
            (true, _) => self.refuse_foreign_headers(&included)?,
            (false, true) => return Err(self.request.cannot_compile(&errors.join("\n"))),
            // A probe that instantiates a template can cause an error inside a sound header.
            (false, false) => drop(self.parse_headers("")?),
        }
        Ok(unit)
    }

    /// The files that a parse read, other than those written for it.
    pub fn included(&self, unit: &Unit) -> Vec<PathBuf> {
        unit.files().into_iter().filter(|file| !file.starts_with(&self.request.scratch)).collect()
    }

    /// With stand-ins for the C library, a file from anywhere else means that the toolkit lacks one.
    fn refuse_foreign_headers(&self, included: &[PathBuf]) -> Result<()> {
        let Request { quirks, headers, vendor_dirs, .. } = self.request;
        let is_expected =
            |file: &&PathBuf| headers.contains(file) || vendor_dirs.iter().any(|dir| file.starts_with(dir));
        match included.iter().find(|file| quirks.language == Language::C && !is_expected(file)) {
            None => Ok(()),
            Some(file) => bail!(
                "the toolkit {} lacks a header, and {} would be read in its place. Complete the toolkit, \
                 and check CPATH and BINDGEN_EXTRA_CLANG_ARGS.",
                self.request.foundation.toolkit,
                file.display()
            ),
        }
    }
}

/// bindgen's variable, which people set to help libclang find a target's headers. It serves every parse.
fn arguments_from_environment(target: &str) -> Vec<String> {
    let suffixes = [format!("_{target}"), format!("_{}", target.replace('-', "_")), String::new()];
    let names = suffixes.map(|suffix| format!("BINDGEN_EXTRA_CLANG_ARGS{suffix}"));
    let value = names.iter().find_map(|name| {
        cargo::watch_variable(name);
        std::env::var(name).ok()
    });
    value.map_or(vec![], |value| shlex::split(&value).unwrap_or(vec![value]))
}
