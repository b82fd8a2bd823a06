//! What a `Kernels` has been told about its bindings.

use super::instance::Instance;
use cuda_hip_generator::input::Choices;
use cuda_hip_generator::model::identifiers::identifier;
use cuda_hip_toolkit::{Result, bail};

#[derive(Clone, Debug, Default)]
pub struct Requests {
    pub instances: Vec<Instance>,
    /// Each family's name, with a pattern of its members' names.
    pub families: Vec<(String, String)>,
    pub choices: Choices,
}

impl Requests {
    pub fn validate(&self, has_bindings: bool) -> Result<()> {
        for (index, instance @ Instance { name, .. }) in self.instances.iter().enumerate() {
            instance.address()?;
            if !has_bindings {
                bail!("the instance `{name}` needs `bindings(true)`, which gives it its name");
            }
            if self.instances[..index].iter().any(|earlier| earlier.name == *name) {
                bail!("two instances are named `{name}`");
            }
        }
        if let Some((name, _)) =
            self.families.iter().find(|(name, _)| name.is_empty() || identifier(name) != *name)
        {
            bail!("{name:?} cannot name a family, because it is no identifier of Rust's");
        }
        match self.recorded().next() {
            Some(first) if !has_bindings => {
                bail!("`{}` needs `bindings(true)`", first.split(' ').next().unwrap_or_default())
            }
            _ => self.choices.validate(),
        }
    }

    /// As saved bindings record them.
    pub fn recorded(&self) -> impl Iterator<Item = String> {
        let instances =
            self.instances.iter().map(|Instance { name, code }| format!("instance {name} {code}"));
        let families = self.families.iter().map(|(name, pattern)| format!("family {name} {pattern}"));
        instances.chain(families).chain(self.choices.recorded_constants()).chain(self.choices.recorded())
    }
}
