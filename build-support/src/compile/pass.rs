//! One of the passes that a GPU compiler makes over a source: there is one for each architecture, and one for the host.

use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    /// As `Kernels::architectures` takes it. The host's pass has none.
    pub architecture: Option<String>,
    /// The macros that tell the builder's passes apart, each with its value in this one.
    pub macros: BTreeMap<String, Option<String>>,
    /// The flags of clang's front end that change how types lie in this pass, which libclang must have too.
    pub layout_flags: Vec<String>,
}

impl Pass {
    /// As messages and documentation call it.
    pub fn title(&self) -> String {
        match &self.architecture {
            Some(number) if number.starts_with(|c: char| c.is_ascii_digit()) => format!("sm_{number}"),
            Some(name) => name.clone(),
            None => "the host".into(),
        }
    }

    /// A condition for `#if` that holds in this pass alone.
    pub fn condition(&self) -> String {
        let tests = self.macros.iter().map(|(name, value)| match value {
            Some(value) => format!("defined({name}) && {name} == {value}"),
            None => format!("!defined({name})"),
        });
        Vec::from_iter(tests).join(" && ")
    }
}
