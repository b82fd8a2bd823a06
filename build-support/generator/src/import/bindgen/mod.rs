//! bindgen, which gives the three crates their types and signatures.
//!
//! It drops or guesses at what it does not understand, and reports no attribute or macro's value. So the lowering says
//! which items there are and how records lie, and each item then takes its types from bindgen's.

mod syntax;

use super::header_parser::HeaderParser;
use crate::input::{Inline, WRAPPER_MARK};
use crate::model::{Definition, Function, Linkage, Model, Role};
use bindgen::callbacks::{MacroParsingBehavior, ParseCallbacks};
use cuda_hip_toolkit::{Result, error, files};
use std::collections::{HashMap, HashSet};
use syntax::Output;

pub fn translate(header: &HeaderParser, model: &mut Model) -> Result<()> {
    let (source, wrappers) = run(header, model)?;
    let (output, wrappers) = (Output::read(&source)?, wrappers_by_name(&wrappers));
    let items: HashSet<_> = model.items.keys().cloned().collect();
    for (name, item) in &mut model.items {
        take_types(name, &mut item.definition, &output, &wrappers)
            .filter(|()| item.definition.names().iter().all(|used| items.contains(*used)))
            .ok_or_else(|| {
                error!("bindgen and libclang disagree on `{name}`.\nPin bindgen to an earlier version, and report it.")
            })?;
    }
    Ok(())
}

/// `None` if bindgen lacks a part of the item.
fn take_types(
    name: &str,
    definition: &mut Definition,
    output: &Output,
    wrappers: &HashMap<&str, &str>,
) -> Option<()> {
    match definition {
        Definition::Alias(target) => *target = output.alias(name)?,
        Definition::Record(record) => {
            for field in &mut record.fields {
                if matches!(field.role, Role::Member { .. } | Role::Anonymous { .. }) {
                    field.of_type = output.field(name, &field.name)?;
                }
            }
        }
        Definition::Enum(enumeration) => {
            for member in &mut enumeration.members {
                member.value = output.enumerator(&member.name)?;
            }
        }
        Definition::Function(Function { signature, linkage: Linkage::Symbol(symbol), .. }) => {
            *signature = output.function(symbol)?
        }
        Definition::Function(Function { signature, linkage, .. }) => {
            *signature = output.function(&format!("{name}{WRAPPER_MARK}"))?;
            if let Linkage::Wrapper(text) = linkage {
                *text = wrappers.get(name)?.to_string();
            }
        }
        Definition::Variable { of_type, symbol, .. } => *of_type = output.variable(symbol)?,
        Definition::Opaque { .. }
        | Definition::Mapped(_)
        | Definition::Family(_)
        | Definition::DeviceVariable { .. }
        | Definition::Constant { .. }
        | Definition::Synonym(_)
        | Definition::Upstream { .. } => {}
    }
    Some(())
}

/// bindgen's Rust, and its C wrappers of the inline functions.
fn run(header: &HeaderParser, model: &Model) -> Result<(String, String)> {
    let parser = &header.parser;
    let wrappers_file = parser.context.scratch.join("wrappers.c");
    // bindgen writes it only if there are inline functions.
    files::write(&wrappers_file, "")?;
    let mut builder = bindgen::builder();
    if matches!(parser.context.rules.inline, Inline::Wrapped(_)) {
        // bindgen fails as a whole at a function that it cannot wrap, so it is kept from those that are left out.
        let left_out = model.omissions.iter().map(|omission| omission.name.as_str());
        builder = builder.blocklist_function(Vec::from_iter(left_out).join("|"));
    }
    let bindings = builder
        .clang_args(&parser.arguments)
        .header(parser.wrapper()?)
        .detect_include_paths(false)
        .use_core()
        .formatter(bindgen::Formatter::None)
        .parse_callbacks(Box::new(NoMacros))
        .generate_comments(false)
        .layout_tests(false)
        .derive_debug(false)
        .default_enum_style(bindgen::EnumVariation::NewType { is_bitfield: false, is_global: true })
        .prepend_enum_name(false)
        // With no allowlist there is nothing more to reach, and bindgen would be slow to find that out.
        .allowlist_recursively(false)
        .wrap_static_fns(!matches!(parser.context.rules.inline, Inline::LeftOut))
        .wrap_static_fns_path(&wrappers_file)
        .wrap_static_fns_suffix(WRAPPER_MARK)
        .generate()
        .map_err(|cause| header.includes.cannot_compile(&cause.to_string()))?;
    Ok((bindings.to_string(), files::read(&wrappers_file)?))
}

/// bindgen writes each C wrapper on a line of its own.
fn wrappers_by_name(source: &str) -> HashMap<&str, &str> {
    let name_in = |line| str::split_once(line, WRAPPER_MARK)?.0.rsplit([' ', '*']).next();
    source.lines().filter_map(|line| Some((name_in(line)?, line))).collect()
}

/// The compiler evaluates the macros.
#[derive(Debug)]
struct NoMacros;

impl ParseCallbacks for NoMacros {
    fn will_parse_macro(&self, _: &str) -> MacroParsingBehavior {
        MacroParsingBehavior::Ignore
    }
}
