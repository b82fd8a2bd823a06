//! What `Bindings` hands to `Check`.

use super::settings::Settings;
use std::path::PathBuf;

/// Bindings that have been written. `Check::generated` proves them.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "check"), expect(dead_code))]
pub struct Generated {
    /// The file of generated items.
    pub(crate) items: PathBuf,
    /// The builder's settings, with the vendors' folders added to the include folders.
    pub(crate) settings: Settings,
    /// The paths of the bound files start with one of these. It is empty if a header is the user's.
    pub(crate) bound: Vec<PathBuf>,
}
