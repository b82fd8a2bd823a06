//! A parsed translation unit, and its errors.

use super::handles::{Cursor, Place, Unit, place, presumed_place, text};
use clang_sys::*;
use cuda_hip_toolkit::{Result, bail, cargo, error, files};
use std::ffi::CString;
use std::path::{Path, PathBuf};

pub struct Diagnostic {
    pub place: Place,
    /// Where line markers say that it is.
    pub presumed_place: Place,
    pub is_in_system_header: bool,
    /// With the place in it.
    pub message: String,
    /// Only a device compiler may be able to read a function's body, and bindings need none of it.
    pub is_in_function_body: bool,
}

impl Unit {
    /// Writes `source` to `file` and parses it, passing over functions' bodies where C++ allows. Errors in it are for
    /// [`Unit::errors`].
    pub fn parse(
        file: &Path,
        source: &str,
        arguments: &[String],
        options: CXTranslationUnit_Flags,
    ) -> Result<Self> {
        files::write(file, source)?;
        let c_string = |text: &str| CString::new(text).map_err(|_| error!("{text:?} has a zero byte in it"));
        let name = c_string(cargo::text(file)?)?;
        let strings = arguments.iter().map(|argument| c_string(argument)).collect::<Result<Vec<_>>>()?;
        let pointers: Vec<_> = strings.iter().map(|string| string.as_ptr()).collect();
        // SAFETY: the strings outlive the call, and `Drop` frees both handles.
        let parsed = unsafe {
            let index = clang_createIndex(0, 0);
            let (count, no_files) = (pointers.len() as i32, std::ptr::null_mut());
            let unit = clang_parseTranslationUnit(
                index,
                name.as_ptr(),
                pointers.as_ptr(),
                count,
                no_files,
                0,
                options | CXTranslationUnit_KeepGoing | CXTranslationUnit_SkipFunctionBodies,
            );
            Self { index, unit }
        };
        if parsed.unit.is_null() {
            bail!(
                "libclang crashed, or refuses the arguments {arguments:?}. Set LIBCLANG_PATH to a newer one."
            );
        }
        Ok(parsed)
    }

    pub fn children(&self) -> Vec<Cursor<'_>> {
        // SAFETY: the unit is live.
        Cursor::new(unsafe { clang_getTranslationUnitCursor(self.unit) }).children()
    }

    pub fn errors(&self) -> Vec<Diagnostic> {
        // SAFETY: the indexes are in range, and each diagnostic is freed once, after its last use.
        unsafe {
            let errors = (0..clang_getNumDiagnostics(self.unit)).filter_map(|index| {
                let diagnostic = clang_getDiagnostic(self.unit, index);
                let error = (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error).then(|| {
                    let message = text(clang_formatDiagnostic(
                        diagnostic,
                        CXDiagnostic_DisplaySourceLocation | CXDiagnostic_DisplayColumn,
                    ));
                    let location = clang_getDiagnosticLocation(diagnostic);
                    let is_in_function_body =
                        Cursor::new(clang_getCursor(self.unit, location)).is_in_function_body();
                    Diagnostic {
                        place: place(location),
                        presumed_place: presumed_place(location),
                        is_in_system_header: clang_Location_isInSystemHeader(location) != 0,
                        message,
                        is_in_function_body,
                    }
                });
                clang_disposeDiagnostic(diagnostic);
                error
            });
            errors.collect()
        }
    }

    /// Every file that was included.
    pub fn files(&self) -> Vec<PathBuf> {
        extern "C" fn add(file: CXFile, _: *mut CXSourceLocation, depth: u32, found: CXClientData) {
            // SAFETY: `found` is the vector below, and the file is of its unit.
            unsafe {
                (*found.cast::<Vec<PathBuf>>())
                    .extend((depth > 0).then(|| text(clang_getFileName(file)).into()))
            }
        }
        let mut found: Vec<PathBuf> = vec![];
        // SAFETY: the callback ends before this call does.
        unsafe { clang_getInclusions(self.unit, add, (&raw mut found).cast()) };
        found
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        // SAFETY: nothing borrows it any more, and a null unit is allowed.
        unsafe {
            clang_disposeTranslationUnit(self.unit);
            clang_disposeIndex(self.index);
        }
    }
}
