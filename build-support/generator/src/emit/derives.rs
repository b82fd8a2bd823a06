//! The traits that the build script adds to types.

use crate::input::Choices;
use crate::model::{Definition, Item, Model};
use crate::patterns::matches;
use cuda_hip_toolkit::{Result, bail};

/// bytemuck's traits that let any byte of a value be read.
const NEED_EVERY_BYTE: [&str; 2] = ["Pod", "NoUninit"];

fn last_word(path: &str) -> &str {
    path.rsplit(':').next().unwrap_or(path)
}

fn applies(pattern: &str, item: &Item) -> bool {
    let names = [item.name.as_str(), item.docs.name_in_cpp(&item.name)];
    matches!(item.definition, Definition::Record(_) | Definition::Enum(_))
        && names.iter().any(|name| matches(pattern, name))
}

/// The traits for `item`, apart from those that it has `already`.
pub fn of<'a>(choices: &'a Choices, item: &Item, already: &[&str]) -> Vec<&'a str> {
    let mut traits: Vec<&str> = vec![];
    for (_, path) in choices.derives.iter().filter(|(pattern, _)| applies(pattern, item)) {
        if !already.contains(&last_word(path)) && !traits.contains(&path.as_str()) {
            traits.push(path);
        }
    }
    traits
}

/// bytemuck would take a field that stands for padding for data, though C++ leaves it unwritten.
pub fn refuse_padding(choices: &Choices, model: &Model) -> Result<()> {
    let has_padding =
        |item: &&Item| matches!(&item.definition, Definition::Record(record) if record.has_padding);
    for item in model.items.values().filter(has_padding) {
        if let Some(path) =
            of(choices, item, &[]).into_iter().find(|path| NEED_EVERY_BYTE.contains(&last_word(path)))
        {
            bail!(
                "`{}` cannot derive `{path}`, because it has padding. Fill that with a field in C++.",
                item.name
            );
        }
    }
    Ok(())
}

/// A pattern that matches no type of these models is a misspelling.
pub fn refuse_idle(choices: &Choices, models: &[&Model]) -> Result<()> {
    for (pattern, _) in &choices.derives {
        if !models.iter().flat_map(|model| model.items.values()).any(|item| applies(pattern, item)) {
            bail!("`derive({pattern:?}, …)` matches no struct, union or enum that these bindings define");
        }
    }
    Ok(())
}
