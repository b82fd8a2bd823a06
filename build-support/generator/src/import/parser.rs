//! Gives libclang a text, with the settings that every parse of one input shares.

use super::clang::{self, Unit};
use crate::input::Context;
use clang_sys::CXTranslationUnit_Flags;
use cuda_hip_toolkit::{Result, cargo};
use std::path::PathBuf;

/// C++ to read before any header.
pub const HALF_STAND_INS: &str = include_str!("../../embed/half_stand_ins.h");

pub struct Parser<'a> {
    pub context: &'a Context,
    pub arguments: Vec<String>,
    /// These come last, and bindgen adds them to its own parse by itself.
    from_environment: Vec<String>,
}

impl<'a> Parser<'a> {
    pub fn new(
        context: &'a Context,
        own_arguments: Vec<String>,
        from_environment: Vec<String>,
    ) -> Result<Self> {
        clang::load_library()?;
        let mut arguments =
            vec![format!("--target={}", context.target.0), "-ferror-limit=0".into(), "-w".into()];
        arguments.extend(own_arguments);
        Ok(Self { context, arguments, from_environment })
    }

    /// The source file of the parse that has this name.
    pub fn file(&self, name: &str) -> PathBuf {
        self.context.scratch.join(format!("{name}.h"))
    }

    /// The file that has all of the input's macros, or includes the headers that have them.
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

    /// The files that a parse read, other than those written for it.
    pub fn included(&self, unit: &Unit) -> Vec<PathBuf> {
        unit.files().into_iter().filter(|file| !file.starts_with(&self.context.scratch)).collect()
    }
}
