//! Imports the header of one of a toolkit's APIs, as C. libclang says which items there are, and bindgen gives them their
//! types and signatures.

use super::header_parser::{HeaderParser, Lowered};
use super::marks::Marks;
use super::parser::Parser;
use super::{bindgen, macros, stand_ins};
use crate::input::{Context, INLINE_C_FLAGS, Includes, ToolkitHeader};
use crate::model::{Definition, Model};
use cuda_hip_toolkit::{Result, bail, cargo};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub fn import(header: &ToolkitHeader, context: &Context) -> Result<Model> {
    let (mut model, includes) = (import_without_bindgen(header, context)?, header.includes());
    bindgen::translate(&parser_for(header, context, &includes)?, &mut model)?;
    Ok(model)
}

/// The model with libclang's own types. A test compares the two.
pub fn import_without_bindgen(header: &ToolkitHeader, context: &Context) -> Result<Model> {
    let includes = header.includes();
    let parser = parser_for(header, context, &includes)?;
    let mut lowered = parser.lower(&Marks::default())?;
    if let Some(mode) = &context.quirks.per_thread {
        add_per_thread_names(&parser.parser, mode.define, &mut lowered)?;
    }
    Ok(lowered.model)
}

fn parser_for<'a>(
    header: &'a ToolkitHeader,
    context: &'a Context,
    includes: &'a Includes,
) -> Result<HeaderParser<'a>> {
    let mut arguments =
        Vec::from_iter(["-xc", "-nostdinc"].into_iter().chain(INLINE_C_FLAGS).map(String::from));
    arguments.push(format!("-I{}", cargo::text(&stand_ins::write(&context.scratch)?)?));
    let inspect = Box::new(|read: &[PathBuf]| refuse_foreign_headers(header, context, read));
    HeaderParser::new(context, includes, arguments, &includes.lines()?, inspect)
}

/// With stand-ins for the C library, a file from anywhere else means that the toolkit lacks one.
fn refuse_foreign_headers(header: &ToolkitHeader, context: &Context, read: &[PathBuf]) -> Result<()> {
    let is_expected = |file: &&PathBuf| {
        **file == header.file || context.owners.vendor_dirs.iter().any(|dir| file.starts_with(dir))
    };
    match read.iter().find(|file| !is_expected(file)) {
        None => Ok(()),
        Some(file) => bail!(
            "the toolkit {} lacks a header, and {} would be read in its place. Complete the toolkit, \
             and check CPATH and BINDGEN_EXTRA_CLANG_ARGS.",
            header.toolkits.main,
            file.display()
        ),
    }
}

/// Finds the names that expand differently with `define`, the macro that selects the per-thread default stream.
fn add_per_thread_names(parser: &Parser, define: &str, lowered: &mut Lowered) -> Result<()> {
    let Lowered { model, macros, functions, .. } = lowered;
    let usual: BTreeMap<_, _> = (functions.iter().map(|name| (name.as_str(), name)))
        .chain(macros.iter().filter_map(|(name, found)| Some((name.as_str(), found.expansion.as_ref()?))))
        .collect();
    let names: Vec<_> = usual.keys().copied().filter(|name| model.items.contains_key(*name)).collect();
    for (name, variant) in macros::expand(parser, &names, Some(define))? {
        let usual = usual[name.as_str()];
        if variant == *usual {
            continue;
        }
        // A header that declares the variant beside the usual function describes only the usual one.
        if let Some(docs) = model.items.get(usual).map(|item| item.docs.clone())
            && let Some(item) = model.items.get_mut(&variant)
            && matches!(item.definition, Definition::Function(_))
            && item.docs.text.is_empty()
        {
            item.docs = docs;
        }
        model.per_thread.insert(name, variant);
    }
    Ok(())
}
