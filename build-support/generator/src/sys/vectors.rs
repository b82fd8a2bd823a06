//! Lists the vector types of a toolkit's bindings, for the feature `bytemuck`.

use crate::names::{NameKind, Names};
use cuda_hip_toolkit::{Result, cargo, files};

/// Writes `OUT_DIR/plain_vectors.rs`, which makes each vector `Pod`. A vector is a type that has a constructor, and a digit
/// in its name for its lanes, as in `float4` and `long4_16a`.
pub fn write_plain_vectors(names: &Names) -> Result<()> {
    let constructors = names.0.iter().filter(|(_, kind)| **kind == NameKind::Constructor);
    let types = constructors.filter_map(|(name, _)| name.strip_prefix("make_")).chain(["dim3"]);
    let with_lanes =
        types.filter_map(|name| Some(format!("{name}: {}, ", name.chars().find(char::is_ascii_digit)?)));
    let text = format!("cuda_hip_support::plain_vectors! {{ {} }}\n", String::from_iter(with_lanes));
    files::write(&cargo::out_dir()?.join("plain_vectors.rs"), &text)
}
