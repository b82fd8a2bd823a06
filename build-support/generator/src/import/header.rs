//! Imports a library's header or the user's, as C++.

use super::header_parser::HeaderParser;
use super::marks::{self, Marks};
use super::parser::HALF_STAND_INS;
use crate::input::{Header, Inline};
use crate::model::{Definition, Function, Item, Linkage, Model, Omission};
use crate::patterns::matches;
use cuda_hip_toolkit::{Result, bail, cargo, files};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The model, and the files of the user's own that it was made from.
pub fn import(header: &Header) -> Result<(Model, BTreeSet<PathBuf>)> {
    let parser = parser_for(header)?;
    let mut lowered = parser.lower(&read_marks(header, &parser)?)?;
    refuse_idle_requests(header, &lowered.model)?;
    // A library's header may include others whose functions a user would look for.
    if !header.context.rules.is_users {
        lowered.model.omissions.extend(lowered.unbound.iter().map(|(file, count)| Omission {
            name: format!("{} ({count} functions)", files::name(file)),
            reason: Omission::UNBOUND_HEADER.into(),
            warns: false,
        }));
    }
    Ok((lowered.model, lowered.users_files))
}

pub(super) fn parser_for(header: &Header) -> Result<HeaderParser<'_>> {
    let wrapper =
        includes_after(header, if header.context.rules.is_users { marks::DEFINITIONS } else { "" })?;
    let watch = Box::new(|read: &[PathBuf]| cargo::watch_read(read));
    HeaderParser::new(&header.context, &header.includes, vec!["-xc++".into()], &wrapper, watch)
}

/// C++ that includes the headers, with `definitions` between the runtime's header and them.
fn includes_after(header: &Header, definitions: &str) -> Result<String> {
    Ok(format!("{HALF_STAND_INS}{}{definitions}{}", header.includes.prelude, header.includes.lines()?))
}

/// A user's header is parsed once more, as a device compiler sees it. Only its marks are read, so errors do not matter.
fn read_marks(header: &Header, parser: &HeaderParser) -> Result<Marks> {
    if !header.context.rules.is_users {
        return Ok(Marks::default());
    }
    let source = includes_after(header, &format!("{}{}", marks::AS_DEVICE_COMPILER, marks::DEFINITIONS))?;
    Ok(Marks::of(&parser.parser.parse("marks", &source, &[], 0)?))
}

/// What the build script has asked for by name must not vanish into `left_out`.
fn refuse_idle_requests(header: &Header, model: &Model) -> Result<()> {
    if let Some((name, _)) =
        header.context.choices.constants.iter().find(|(name, _)| !model.items.contains_key(name))
    {
        bail!("the constant `{name}` is too large, or holds more than constant numbers and strings");
    }
    let is_wrapped = |item: &&Item| {
        matches!(&item.definition, Definition::Function(Function { linkage: Linkage::Wrapper(_), .. }))
    };
    let Inline::Requested { patterns, .. } = &header.context.rules.inline else { return Ok(()) };
    for pattern in patterns {
        let mut names = model
            .items
            .values()
            .filter(is_wrapped)
            .flat_map(|item| item.docs.cpp_name.iter().chain([&item.name]));
        if !names.any(|name| matches(pattern, name)) {
            let omitted = model.omissions.iter().find(|omission| matches(pattern, &omission.name));
            let reason =
                omitted.map(|Omission { name, reason, .. }| format!(". `{name}` is left out: {reason}"));
            bail!(
                "`inline({pattern:?})` binds no inline function of the header{}",
                reason.unwrap_or_default()
            );
        }
    }
    Ok(())
}
