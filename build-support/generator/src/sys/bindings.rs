//! The bindings of one of a toolkit's APIs.

use crate::contents::Contents;
use crate::input::{Context, Includes, ToolkitHeader};
use crate::names::Names;
use crate::output::{Forward, Frame, Loading, Support, Writer};
use cuda_hip_toolkit::{Result, cargo};

/// Bindings that have been generated or read from a saved file, and are still to be written.
pub struct SysBindings {
    writer: Writer,
    pub context: Context,
    pub includes: Includes,
    pub contents: Contents,
}

impl SysBindings {
    pub fn of(name: &str, header: &ToolkitHeader) -> Result<Self> {
        cargo::watch(&header.file)?;
        let writer = Writer::for_sys_crate(name, &header.toolkits, &header.features)?;
        let context = header.context(&writer.target, writer.scratch()?);
        let contents = writer.saved()?.map_or_else(|| generate(header, &context), Ok)?;
        Ok(Self { writer, context, includes: header.includes(), contents })
    }

    /// Returns what they define.
    pub fn write(self, loading: Loading, forwards: Vec<Forward>) -> Result<Names> {
        let frame =
            Frame { support: Support::Dependency, loading, statuses: self.context.statuses, forwards };
        self.writer.write(&self.contents, &frame)?;
        Ok(self.contents.names)
    }
}

#[cfg(feature = "bindgen")]
fn generate(header: &ToolkitHeader, context: &Context) -> Result<Contents> {
    let model = crate::import::toolkit_header::import(header, context)?;
    crate::emit::emit(context, &model)
}

#[cfg(not(feature = "bindgen"))]
fn generate(header: &ToolkitHeader, _: &Context) -> Result<Contents> {
    cuda_hip_toolkit::bail!(
        "the feature `bindgen` is off and CUDA_HIP_BINDINGS is not set to saved {} bindings. Turn the feature on, or \
         set the variable to a folder that a build with CUDA_HIP_SAVE_BINDINGS wrote.",
        header.toolkits.api()
    )
}
