//! Finds the headers that belong to a library, by what it exports.

use super::clang::Cursor;
use super::header::parser_for;
use crate::input::{Header, Owner};
use clang_sys::{CXCursor_FunctionDecl, CXCursor_LinkageSpec, CXCursor_Namespace, CXCursor_UnexposedDecl};
use cuda_hip_toolkit::{Result, files};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

fn functions_in(cursors: Vec<Cursor>) -> Vec<Cursor> {
    let inside = |cursor: Cursor<'_>| {
        [CXCursor_Namespace, CXCursor_LinkageSpec, CXCursor_UnexposedDecl].contains(&cursor.kind())
    };
    let (scopes, mut functions): (Vec<_>, Vec<_>) = cursors.into_iter().partition(|cursor| inside(*cursor));
    functions.retain(|cursor| {
        cursor.kind() == CXCursor_FunctionDecl && cursor.is_external() && !cursor.is_inline()
    });
    functions.extend(scopes.into_iter().flat_map(|scope| functions_in(scope.children())));
    functions
}

/// The included headers that are not bound by their names and should be.
pub fn headers_of_library(header: &Header, exports: &HashSet<String>) -> Result<Vec<PathBuf>> {
    let (context, parser) = (&header.context, parser_for(header)?);
    let unit = parser.parse("")?;
    // For each file, how many functions it declares and how many of them are exported.
    let mut counts: HashMap<PathBuf, (usize, usize)> = HashMap::new();
    for function in functions_in(unit.children()) {
        let (declared, exported) = counts.entry(function.place().file).or_default();
        *declared += 1;
        *exported += usize::from(
            context.upstream.kind(&function.name()).is_none() && exports.contains(&function.symbol()),
        );
    }
    let stems: Vec<_> = header
        .includes
        .files
        .iter()
        .filter(|file| context.owner(file, false) == Owner::Library)
        .filter_map(|file| Header::stem_of(file))
        .collect();
    let mut headers = parser.parser.included(&unit);
    headers.retain(|file| match (context.owner(file, true), counts.get(file)) {
        (Owner::Library, _) => false,
        // A header of types and constants alone has only its name to go by.
        (_, None) => stems.iter().any(|stem| files::starts_with(file, stem)),
        (Owner::Vendor, Some((_, exported))) => *exported > 0,
        // A library may replace a few of the C library's functions.
        (_, Some((declared, exported))) => {
            2 * exported > *declared && context.owners.vendor_dirs.iter().any(|dir| file.starts_with(dir))
        }
    });
    headers.sort();
    headers.dedup();
    Ok(headers)
}
