//! A library or a module that is to be made, with its sources.

use super::portable;
use super::settings::Output;
use super::snapshots::digest;
use cuda_hip_toolkit::{Result, Target, cargo, files};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Artifact {
    pub name: String,
    pub path: PathBuf,
    pub sources: Vec<PathBuf>,
}

impl Artifact {
    /// The sources' paths must be absolute, so that the compiler cannot take a name that starts with `-` for an option.
    pub fn new(name: &str, output: Output, sources: &[PathBuf]) -> Result<Self> {
        let path = cargo::output_file("kernels", name, "")?.with_file_name(match output {
            Output::Library => Target(cargo::variable("TARGET")?).archive(name),
            Output::Ptx => format!("{name}.ptx"),
            Output::Cubin => format!("{name}.cubin"),
            Output::Fatbin => format!("{name}.fatbin"),
        });
        Ok(Self { name: name.into(), path, sources: sources.into() })
    }

    /// A number that no other output of any crate in the program has.
    pub fn identity(&self) -> Result<u64> {
        portable::identity(&self.name)
    }

    /// A file in a folder of its own. Its name is the same however many other sources there are.
    pub fn scratch(&self, source: &Path, extension: &str) -> Result<PathBuf> {
        let name = format!("{:016x}", digest(portable::path(source)?));
        Ok(cargo::out_dir()?
            .join("kernels")
            .join(files::name(&self.path))
            .join(&name)
            .join(name)
            .with_extension(extension))
    }

    /// Writes the Rust for a module's bytes. `include_bytes!` alone neither aligns machine code nor ends PTX with a zero.
    pub fn write_image_expression(&self) -> Result<()> {
        let name = files::name(&self.path);
        let expression = format!(
            "{{
    const BYTES: &[u8] = include_bytes!(concat!(env!(\"OUT_DIR\"), \"/\", {name:?}));
    #[repr(C, align(16))]
    struct Image([u8; BYTES.len() + 1]);
    static IMAGE: Image = {{
        let mut image = [0; BYTES.len() + 1];
        image.split_at_mut(BYTES.len()).0.copy_from_slice(BYTES);
        Image(image)
    }};
    IMAGE.0.as_slice()
}}
"
        );
        files::write(&self.path.with_file_name(format!("{name}.rs")), &expression)
    }
}
