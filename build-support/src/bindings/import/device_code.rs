//! Lets a user's header define device functions, whose bodies only a device compiler can read.

use super::Parser;
use super::clang::Cursor;
use crate::bindings::request::Origin;
use crate::error::Result;
use crate::{cargo, files};
use clang_sys::*;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

/// After the runtime's header, which makes these empty outside a device compiler.
pub fn marks() -> String {
    let mark = |(name, word)| {
        format!("#undef __{name}__\n#define __{name}__ __attribute__((annotate(\"cuda_hip_{word}\")))\n")
    };
    let marks = [
        ("global", "global"),
        ("host", "host"),
        ("device", "device"),
        ("constant", "device"),
        ("managed", "device"),
        ("shared", "device"),
    ];
    marks.map(mark).concat() + "#undef __launch_bounds__\n#define __launch_bounds__(...)\n"
}

/// The arguments that make libclang read the user's files without the function bodies that it finds errors in.
pub fn hide_bodies(parser: &Parser) -> Result<Vec<String>> {
    let unit = parser.parse_with("bodies", &format!("#include \"{}\"\n", parser.wrapper()?), &[], 0)?;
    let mut errors: BTreeMap<PathBuf, Vec<usize>> = BTreeMap::new();
    for (place, _) in unit.errors() {
        if parser.request.origin(&place.file, false) == Origin::Users {
            errors.entry(place.file).or_insert_with(Vec::new).push(place.offset);
        }
    }
    let mut arguments = vec![];
    for (index, (file, offsets)) in errors.iter().enumerate() {
        let mut text = std::fs::read(file).map_err(|cause| files::cannot("read", file, cause))?;
        let mut bodies = vec![];
        find_bodies(unit.children(), file, &mut bodies);
        for body in bodies {
            if offsets.iter().any(|offset| body.contains(offset))
                && let Some([b'{', inside @ .., b'}']) = text.get_mut(body)
            {
                hide(inside);
            }
        }
        let copy = parser.file(&format!("without-bodies-{index}"));
        std::fs::write(&copy, text).map_err(|cause| files::cannot("write", &copy, cause))?;
        let pair = format!("{};{}", cargo::text(file)?, cargo::text(&copy)?);
        arguments.append(&mut vec!["-Xclang".into(), "-remap-file".into(), "-Xclang".into(), pair]);
    }
    Ok(arguments)
}

/// Line breaks stay, for messages, and so do directives, which may pair with one outside the body.
fn hide(body: &mut [u8]) {
    let mut is_directive = false;
    for line in body.split_mut(|byte| *byte == b'\n') {
        is_directive |= line.trim_ascii_start().starts_with(b"#");
        let goes_on = is_directive && line.trim_ascii_end().ends_with(b"\\");
        if !is_directive {
            line.fill(b' ');
        }
        is_directive = goes_on;
    }
}

fn find_bodies(cursors: Vec<Cursor>, file: &PathBuf, bodies: &mut Vec<Range<usize>>) {
    for cursor in cursors.into_iter().filter(|cursor| cursor.place().file == *file) {
        match cursor.kind() == CXCursor_CompoundStmt {
            true => bodies.push(cursor.extent()),
            false => find_bodies(cursor.children(), file, bodies),
        }
    }
}
