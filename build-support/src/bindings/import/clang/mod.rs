//! What the import asks of libclang, behind safe functions.
//!
//! Every call is sound for one reason: a cursor or a type borrows the translation unit that it came from.

/// Defines methods that each make one call on the handle and convert its result.
macro_rules! queries {
    ($($(#[$doc:meta])* $name:ident -> $result:ty = $function:ident $convert:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(self) -> $result {
            // SAFETY: the handle borrows its unit.
            ($convert)(unsafe { $function(self.0) })
        }
    )*};
}

mod cursor;
mod types;

pub use cursor::Cursor;
#[cfg(feature = "kernels")]
pub use cursor::unescaped;
pub use types::Type;

use clang_sys::*;
use cuda_hip_toolkit::{Result, bail, cargo, error, files};
use std::ffi::{CStr, CString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// Loads libclang for this thread. clang-sys panics at any call before that.
pub fn load_library() -> Result<()> {
    // The search for it is slow, so threads share the first one's.
    static FOUND: Mutex<Option<Arc<SharedLibrary>>> = Mutex::new(None);
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    if found.is_some() {
        set_library(found.clone());
        return Ok(());
    }
    cargo::watch_variable("LIBCLANG_PATH");
    load().map_err(|cause| {
        error!(
            "cannot load libclang, which reads the headers: {cause}\nInstall libclang-dev (Debian, Ubuntu), \
             clang-devel (Fedora) or LLVM (Windows), or set LIBCLANG_PATH to its folder. To build without it, \
             set CUDA_HIP_BINDINGS to saved bindings."
        )
    })?;
    *found = get_library();
    Ok(())
}

/// The file that libclang is loaded from.
#[cfg(feature = "kernels")]
pub fn library_file() -> Result<PathBuf> {
    load_library()?;
    Ok(get_library().map(|library| library.path().into()).unwrap_or_default())
}

fn text(string: CXString) -> String {
    // SAFETY: libclang has just returned it, and it is freed once, after the copy.
    unsafe {
        let characters = clang_getCString(string);
        let copy = if characters.is_null() {
            String::new()
        } else {
            CStr::from_ptr(characters).to_string_lossy().into()
        };
        clang_disposeString(string);
        copy
    }
}

fn is_set(flag: u32) -> bool {
    flag != 0
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: PathBuf,
    pub line: usize,
    pub offset: usize,
}

fn place(location: CXSourceLocation) -> Place {
    let (mut file, mut line, mut offset) = (std::ptr::null_mut(), 0, 0);
    // SAFETY: the location is of a live unit, and a null pointer is an output that is not wanted.
    unsafe { clang_getExpansionLocation(location, &mut file, &mut line, std::ptr::null_mut(), &mut offset) };
    // SAFETY: it takes a null file too.
    Place {
        file: text(unsafe { clang_getFileName(file) }).into(),
        line: line as usize,
        offset: offset as usize,
    }
}

/// It has no offset.
fn presumed_place(location: CXSourceLocation) -> Place {
    let (mut file, mut line) = (CXString::default(), 0);
    // SAFETY: the location is of a live unit, and a null pointer is an output that is not wanted.
    unsafe { clang_getPresumedLocation(location, &mut file, &mut line, std::ptr::null_mut()) };
    Place { file: text(file).into(), line: line as usize, offset: 0 }
}

fn start_of(range: CXSourceRange) -> Place {
    // SAFETY: the range is of a live unit.
    place(unsafe { clang_getRangeStart(range) })
}

fn end_of(range: CXSourceRange) -> Place {
    // SAFETY: the range is of a live unit.
    place(unsafe { clang_getRangeEnd(range) })
}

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

pub struct Unit {
    index: CXIndex,
    unit: CXTranslationUnit,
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
