//! What Cargo tells rustc of a crate and does not tell its build script, read from the manifest.

use cuda_hip_toolkit::{Result, cargo, error, files};
use std::path::{Path, PathBuf};
use toml_span::Value;

fn parse<'a>(file: &Path, text: &'a str) -> Result<Value<'a>> {
    toml_span::parse(text).map_err(|cause| error!("cannot read {}: {cause}", file.display()))
}

fn get<'a, 'b>(value: &'a Value<'b>, key: &str) -> Option<&'a Value<'b>> {
    value.as_table()?.get(key)
}

/// The name in Rust of the dependency on `package`, if the manifest renames it.
pub fn renamed(package: &str) -> Result<Option<String>> {
    let folder = PathBuf::from(cargo::variable("CARGO_MANIFEST_DIR")?);
    let file = folder.join("Cargo.toml");
    let text = files::read(&file)?;
    let manifest = parse(&file, &text)?;
    let targets =
        get(&manifest, "target").and_then(Value::as_table).into_iter().flat_map(|table| table.values());
    let tables =
        [&manifest].into_iter().chain(targets).filter_map(|table| get(table, "dependencies")?.as_table());
    for (key, dependency) in tables.flatten() {
        let named = match get(dependency, "workspace") {
            Some(_) => in_workspace(&folder, &manifest, &key.name)?,
            None => get(dependency, "package").and_then(Value::as_str).map(String::from),
        };
        if named.as_deref() == Some(package) {
            cargo::watch(&file)?;
            return Ok(Some(key.name.replace('-', "_")));
        }
    }
    Ok(None)
}

/// Whether the crate is built as a Rust `dylib`.
#[cfg(feature = "kernels")]
pub fn is_dylib() -> Result<bool> {
    let file = Path::new(&cargo::variable("CARGO_MANIFEST_DIR")?).join("Cargo.toml");
    let text = files::read(&file)?;
    let manifest = parse(&file, &text)?;
    cargo::watch(&file)?;
    let types = ["/lib/crate-type", "/lib/crate_type"]
        .into_iter()
        .filter_map(|key| manifest.pointer(key)?.as_array());
    Ok(types.flatten().any(|crate_type| crate_type.as_str() == Some("dylib")))
}

/// The `package` of a dependency that the manifest inherits.
fn in_workspace(folder: &Path, manifest: &Value, key: &str) -> Result<Option<String>> {
    let named = manifest.pointer("/package/workspace").and_then(Value::as_str).map(|path| folder.join(path));
    for file in named.as_deref().unwrap_or(folder).ancestors().map(|folder| folder.join("Cargo.toml")) {
        let Ok(text) = files::read(&file) else { continue };
        if let Some(workspace) = get(&parse(&file, &text)?, "workspace") {
            let package =
                get(workspace, "dependencies").and_then(|all| get(get(all, key)?, "package")?.as_str());
            return Ok(package.map(String::from));
        }
    }
    Ok(None)
}
