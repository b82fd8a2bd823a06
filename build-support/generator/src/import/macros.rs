//! The macros of the bound files, and what each expands to. Only the preprocessor runs for these.

use super::clang::{Cursor, Place};
use super::owners::Owners;
use super::parser::Parser;
use crate::input::Owner;
use clang_sys::{CXCursor_MacroDefinition, CXTranslationUnit_DetailedPreprocessingRecord};
use cuda_hip_toolkit::{Result, bail};
use std::collections::BTreeMap;

pub struct Macro {
    pub place: Place,
    pub owner: Owner,
    /// `None` if it takes arguments or is skipped.
    pub expansion: Option<String>,
    /// The one name that it stands for, if it is to be another name of that.
    pub target: Option<String>,
}

/// The one name that an expansion is, in any number of brackets.
fn only_name_in(mut text: &str) -> Option<String> {
    while let Some(inside) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        text = inside.trim();
    }
    let name = ["struct ", "union ", "enum "].iter().find_map(|tag| text.strip_prefix(tag)).unwrap_or(text);
    name.chars().all(|c| c.is_alphanumeric() || c == '_').then(|| name.into())
}

/// Each by its name. An include guard or a switch has nothing to bind; nor has a macro that was undefined again.
pub fn list(parser: &Parser, owners: &Owners) -> Result<BTreeMap<String, Macro>> {
    let only_macros = ["-imacros".into(), parser.wrapper()?];
    let unit = parser.parse("macros", "", &only_macros, CXTranslationUnit_DetailedPreprocessingRecord)?;
    let mut definitions = BTreeMap::new();
    for cursor in unit.children().into_iter().filter(|cursor| cursor.kind() == CXCursor_MacroDefinition) {
        if owners.of(cursor).is_bound() {
            definitions.insert(cursor.name(), cursor);
        }
    }
    let is_skipped = |name: &str| parser.context.choices.skip_reason(name).is_some();
    let names: Vec<_> = definitions.keys().map(String::as_str).filter(|name| !is_skipped(name)).collect();
    let mut expansions = expand(parser, &names, None)?;
    let macros = definitions.into_iter().filter_map(|(name, cursor)| {
        let expansion = match expansions.remove(&name) {
            Some(same) if same == name && cursor.takes_arguments() => None,
            Some(nothing) if nothing == name || nothing.is_empty() => return None,
            expansion => expansion,
        };
        let target = expansion.as_deref().and_then(only_name_in);
        Some((name, Macro { place: owners.place(cursor), owner: owners.of(cursor), expansion, target }))
    });
    Ok(macros.collect())
}

/// What each name becomes in code that includes the header, with `define` in force.
pub fn expand(parser: &Parser, names: &[&str], define: Option<&str>) -> Result<BTreeMap<String, String>> {
    if names.is_empty() {
        return Ok(BTreeMap::new());
    }
    let lines: String = names.iter().map(|name| format!("CUDA_HIP_TEXT({name}) \"\\n\"\n")).collect();
    let source = format!(
        "#define CUDA_HIP_QUOTE(...) #__VA_ARGS__\n#define CUDA_HIP_TEXT(...) CUDA_HIP_QUOTE(__VA_ARGS__)\n\
         static const char *const cuda_hip_expansions = \"\" {lines};\n"
    );
    let mut arguments = vec!["-imacros".into(), parser.wrapper()?];
    arguments.extend(define.map(|name| format!("-D{name}")));
    let unit = parser.parse("expansions", &source, &arguments, 0)?;
    let bytes = unit.children().pop().and_then(Cursor::string).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    if text.lines().count() != names.len() {
        bail!("cannot expand the header's macros, as when one has an unmatched bracket: `skip` that one")
    }
    Ok(names.iter().map(|name| name.to_string()).zip(text.lines().map(String::from)).collect())
}

/// The words of an expansion that are no numbers.
pub fn names_in(expansion: &str) -> Vec<&str> {
    let words = expansion.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with(|c: char| !c.is_numeric())).collect()
}
