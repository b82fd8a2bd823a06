//! The little of libclang that the import asks directly, behind safe functions.
//!
//! Every call is sound for one reason: a cursor or a type borrows the translation unit that it came from.

#![allow(non_upper_case_globals)]

use crate::bindings::model::Value;
use crate::error::{Result, bail, error};
use crate::{cargo, files};
use clang_sys::*;
use std::ffi::{CStr, CString};
use std::marker::PhantomData;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// bindgen would panic without it.
pub fn load_library() -> Result<()> {
    if is_loaded() {
        return Ok(());
    }
    cargo::watch_variable("LIBCLANG_PATH");
    load().map_err(|cause| {
        error!(
            "cannot load libclang, which reads the headers: {cause}\nInstall libclang-dev (Debian, Ubuntu), \
             clang-devel (Fedora) or LLVM (Windows), or set LIBCLANG_PATH to its folder. To build without it, \
             set CUDA_HIP_BINDINGS to saved bindings."
        )
    })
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

pub struct Unit {
    index: CXIndex,
    unit: CXTranslationUnit,
}

impl Unit {
    /// Writes `source` to `file` and parses it. Errors in it are for [`Unit::errors`].
    pub fn parse(
        file: &Path,
        source: &str,
        arguments: &[String],
        options: CXTranslationUnit_Flags,
    ) -> Result<Self> {
        files::write(file, source)?;
        let c_string = |text: &str| CString::new(text).map_err(|_| error!("{text:?} has a zero byte in it"));
        let (name, mut strings, mut pointers) = (c_string(cargo::text(file)?)?, vec![], vec![]);
        for argument in arguments {
            strings.push(c_string(argument)?);
        }
        for string in &strings {
            pointers.push(string.as_ptr());
        }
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
                options | CXTranslationUnit_KeepGoing,
            );
            Self { index, unit }
        };
        if parsed.unit.is_null() {
            bail!("libclang refuses the arguments {arguments:?}");
        }
        Ok(parsed)
    }

    pub fn children(&self) -> Vec<Cursor<'_>> {
        // SAFETY: the unit is live.
        Cursor(unsafe { clang_getTranslationUnitCursor(self.unit) }, PhantomData).children()
    }

    /// Each error's place and whole message.
    pub fn errors(&self) -> Vec<(Place, String)> {
        // SAFETY: the indexes are in range, and each diagnostic is freed once, after its last use.
        unsafe {
            let errors = (0..clang_getNumDiagnostics(self.unit)).filter_map(|index| {
                let diagnostic = clang_getDiagnostic(self.unit, index);
                let error = (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error).then(|| {
                    let message = text(clang_formatDiagnostic(
                        diagnostic,
                        CXDiagnostic_DisplaySourceLocation | CXDiagnostic_DisplayColumn,
                    ));
                    (place(clang_getDiagnosticLocation(diagnostic)), message)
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

#[derive(Clone, Copy)]
pub struct Cursor<'a>(CXCursor, PhantomData<&'a Unit>);

#[derive(Clone, Copy)]
pub struct Type<'a>(CXType, PhantomData<&'a Unit>);

/// Defines methods that each make one call on the handle and convert its result.
macro_rules! queries {
    ($($name:ident -> $result:ty = $function:ident $convert:expr;)*) => {$(
        pub fn $name(self) -> $result {
            // SAFETY: see the module's documentation.
            ($convert)(unsafe { $function(self.0) })
        }
    )*};
}

fn is_set(flag: u32) -> bool {
    flag != 0
}

impl<'a> Cursor<'a> {
    queries! {
        kind -> CXCursorKind = clang_getCursorKind (|kind| kind);
        name -> String = clang_getCursorSpelling text;
        symbol -> String = clang_Cursor_getMangling (|name| text(name).trim_start_matches('\u{1}').into());
        place -> Place = clang_getCursorLocation place;
        of_type -> Type<'a> = clang_getCursorType Type::new;
        aliased -> Type<'a> = clang_getTypedefDeclUnderlyingType Type::new;
        parent -> Self = clang_getCursorSemanticParent (|cursor| Self(cursor, PhantomData));
        is_definition -> bool = clang_isCursorDefinition is_set;
        is_external -> bool = clang_getCursorLinkage (|linkage| linkage == CXLinkage_External);
        is_inline -> bool = clang_Cursor_isFunctionInlined is_set;
        is_deprecated -> bool = clang_getCursorAvailability (|state| state == CXAvailability_Deprecated);
        is_deleted -> bool = clang_getCursorAvailability (|state| state == CXAvailability_NotAvailable);
        is_thread_local -> bool = clang_getCursorTLSKind (|kind| kind != CXTLS_None);
        is_scoped -> bool = clang_EnumDecl_isScoped is_set;
        is_virtual -> bool = clang_CXXMethod_isVirtual is_set;
        is_defaulted -> bool = clang_CXXMethod_isDefaulted is_set;
        is_copy_constructor -> bool = clang_CXXConstructor_isCopyConstructor is_set;
        is_move_constructor -> bool = clang_CXXConstructor_isMoveConstructor is_set;
        takes_arguments -> bool = clang_Cursor_isMacroFunctionLike is_set;
        comment -> String = clang_Cursor_getRawCommentText text;
    }

    pub fn is_record(self) -> bool {
        [CXCursor_StructDecl, CXCursor_UnionDecl, CXCursor_ClassDecl].contains(&self.kind())
    }

    pub fn is_in_system_header(self) -> bool {
        // SAFETY: see the module's documentation.
        is_set(unsafe { clang_Location_isInSystemHeader(clang_getCursorLocation(self.0)) } as u32)
    }

    /// The bytes of its file that it covers.
    pub fn extent(self) -> Range<usize> {
        // SAFETY: see the module's documentation.
        let (start, end) = unsafe {
            let range = clang_getCursorExtent(self.0);
            (clang_getRangeStart(range), clang_getRangeEnd(range))
        };
        place(start).offset..place(end).offset
    }

    pub fn children(self) -> Vec<Self> {
        extern "C" fn add(child: CXCursor, _: CXCursor, found: CXClientData) -> CXChildVisitResult {
            // SAFETY: `found` is the vector below.
            unsafe { (*found.cast::<Vec<Cursor>>()).push(Cursor(child, PhantomData)) };
            CXChildVisit_Continue
        }
        let mut found: Vec<Self> = vec![];
        // SAFETY: the callback ends before this call does.
        unsafe { clang_visitChildren(self.0, add, (&raw mut found).cast()) };
        found
    }

    /// The value of a variable's initialiser, if the compiler can work it out.
    pub fn evaluate(self) -> Option<Value> {
        // SAFETY: each getter is called for its own kind, and the result is freed once, after the copy.
        unsafe {
            let result = clang_Cursor_Evaluate(self.0);
            if result.is_null() {
                return None;
            }
            let value = match clang_EvalResult_getKind(result) {
                CXEval_Int if is_set(clang_EvalResult_isUnsignedInt(result)) => {
                    Some(Value::Integer(clang_EvalResult_getAsUnsigned(result).into()))
                }
                CXEval_Int => Some(Value::Integer(clang_EvalResult_getAsLongLong(result).into())),
                CXEval_Float => Some(Value::Float(clang_EvalResult_getAsDouble(result))),
                CXEval_StrLiteral => {
                    Some(Value::Text(CStr::from_ptr(clang_EvalResult_getAsStr(result)).to_bytes().into()))
                }
                _ => None,
            };
            clang_EvalResult_dispose(result);
            value
        }
    }
}

impl<'a> Type<'a> {
    fn new(raw: CXType) -> Self {
        Self(raw, PhantomData)
    }

    queries! {
        name -> String = clang_getTypeSpelling text;
        canonical -> Self = clang_getCanonicalType Self::new;
        declaration -> Cursor<'a> = clang_getTypeDeclaration (|cursor| Cursor(cursor, PhantomData));
        pointee -> Self = clang_getPointeeType Self::new;
        element -> Self = clang_getArrayElementType Self::new;
        result -> Self = clang_getResultType Self::new;
        is_const -> bool = clang_isConstQualifiedType is_set;
        is_template_instance -> bool = clang_Type_getNumTemplateArguments (|count| count > 0);
        convention -> CXCallingConv = clang_getFunctionTypeCallingConv (|convention| convention);
        size -> Option<usize> = clang_Type_getSizeOf (|size: i64| size.try_into().ok());
        alignment -> Option<usize> = clang_Type_getAlignOf (|size: i64| size.try_into().ok());
    }

    pub fn kind(self) -> CXTypeKind {
        self.0.kind
    }

    pub fn parameters(self) -> Vec<Self> {
        // SAFETY: the indexes are in range; the count is negative for what is no function.
        unsafe {
            (0..clang_getNumArgTypes(self.0))
                .map(|index| Self::new(clang_getArgType(self.0, index as u32)))
                .collect()
        }
    }
}
