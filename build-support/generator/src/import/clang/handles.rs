//! libclang's handles, which lead to one another, and its strings and places.

use clang_sys::*;
use std::ffi::CStr;
use std::marker::PhantomData;
use std::path::PathBuf;

pub struct Unit {
    pub(super) index: CXIndex,
    pub(super) unit: CXTranslationUnit,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub(super) CXCursor, pub(super) PhantomData<&'a Unit>);

#[derive(Clone, Copy)]
pub struct Type<'a>(pub(super) CXType, pub(super) PhantomData<&'a Unit>);

pub fn text(string: CXString) -> String {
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

pub fn is_set(flag: u32) -> bool {
    flag != 0
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: PathBuf,
    pub line: usize,
    pub offset: usize,
}

pub fn place(location: CXSourceLocation) -> Place {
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
pub fn presumed_place(location: CXSourceLocation) -> Place {
    let (mut file, mut line) = (CXString::default(), 0);
    // SAFETY: the location is of a live unit, and a null pointer is an output that is not wanted.
    unsafe { clang_getPresumedLocation(location, &mut file, &mut line, std::ptr::null_mut()) };
    Place { file: text(file).into(), line: line as usize, offset: 0 }
}

pub fn start_of(range: CXSourceRange) -> Place {
    // SAFETY: the range is of a live unit.
    place(unsafe { clang_getRangeStart(range) })
}

pub fn end_of(range: CXSourceRange) -> Place {
    // SAFETY: the range is of a live unit.
    place(unsafe { clang_getRangeEnd(range) })
}
