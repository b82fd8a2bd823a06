//! The Rust for the kernels that a builder compiles, and the rule that compiled code has the last word on it.
//!
//! Each pass of the compiler over a source is preprocessed and read into a model. The passes must agree with one
//! another, and then with the parameter tables in the compiled code.

#[cfg(feature = "bindgen")]
mod agreement;
mod epilogue;
#[cfg(feature = "bindgen")]
mod generated;
mod headers;
mod held;
#[cfg(feature = "bindgen")]
mod reading;
mod saved;

pub use epilogue::{Instance, with_epilogue};
pub use headers::{note_compiled, note_declared};

use super::build::{Build, Product};
use super::step::Step;
use super::{Kernels, Output};
use crate::bindings::Bindings;
use crate::bindings::saved::{Contents, setting_for};
use crate::bindings::write::Writing;
use crate::error::Result;

/// What guides the reading of a product's sources, and says what saved bindings of them are for.
pub fn builder(kernels: &Kernels, product: &Product) -> Bindings {
    let mut settings = vec![format!("output {:?}", kernels.output)];
    // The compiled code is still there to catch what a flag that is not recorded changes.
    settings.extend(kernels.flags.iter().filter_map(|flag| setting_for(flag.to_str()?)));
    settings
        .extend(kernels.instances.iter().map(|Instance { name, code }| format!("instance {name} {code}")));
    Bindings::of_sources(&kernels.sources, &product.sources, settings)
}

/// With no toolkit there is no compiled code, so saved bindings are taken as they are.
pub fn write_saved(kernels: &Kernels, product: &Product) -> Result<()> {
    let builder = builder(kernels, product);
    let writing = Writing::start(&builder, &product.name)?;
    writing.saved()?.map_or(Ok(()), |contents| writing.finish(&contents).map(drop))
}

/// The bindings of one product, on their way.
pub struct Typing<'a> {
    build: &'a Build,
    product: &'a Product,
    writing: Writing<'a>,
    origin: Origin,
}

enum Origin {
    Saved(Contents),
    #[cfg(feature = "bindgen")]
    Sources,
}

impl<'a> Typing<'a> {
    pub fn start(build: &'a Build, product: &'a Product, builder: &'a Bindings) -> Result<Self> {
        let writing = Writing::start(builder, &product.name)?;
        let origin = match writing.saved()? {
            Some(contents) => Origin::Saved(contents),
            #[cfg(feature = "bindgen")]
            None => Origin::Sources,
            #[cfg(not(feature = "bindgen"))]
            None => return Err(crate::bindings::write::cannot_generate(&writing.request)),
        };
        Ok(Self { build, product, writing, origin })
    }

    /// The steps that read the sources.
    pub fn steps(&self) -> Result<Vec<Step>> {
        match self.origin {
            Origin::Saved(_) => Ok(vec![]),
            #[cfg(feature = "bindgen")]
            Origin::Sources => {
                let each = self
                    .product
                    .sources
                    .iter()
                    .map(|source| reading::steps(self.build, self.product, source));
                Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
            }
        }
    }

    /// Whether something is compiled after the sources, so that the steps must run before the compiler does.
    pub fn has_epilogues(kernels: &Kernels) -> bool {
        kernels.output == Output::Library || !kernels.instances.is_empty()
    }

    /// The C++ that follows each source.
    pub fn epilogues(&self) -> Result<Vec<String>> {
        match &self.origin {
            Origin::Saved(contents) => saved::epilogues(self.build, self.product, contents),
            #[cfg(feature = "bindgen")]
            Origin::Sources if Self::has_epilogues(&self.build.kernels) => {
                generated::epilogues(self.build, self.product)
            }
            #[cfg(feature = "bindgen")]
            Origin::Sources => Ok(vec![String::new(); self.product.sources.len()]),
        }
    }

    /// An instance that none of these products has is a mistake in the build script.
    pub fn require_instances(typings: &[Self]) -> Result<()> {
        match typings {
            #[cfg(feature = "bindgen")]
            [Self { build, origin: Origin::Sources, .. }, ..] => {
                generated::require_instances(build, typings.iter().map(|typing| typing.product))
            }
            _ => Ok(()),
        }
    }

    /// Holds the bindings to the compiled code, and writes them.
    pub fn finish(&self, epilogues: &[String]) -> Result<()> {
        let tables = held::tables(self.build, self.product)?;
        let contents = match &self.origin {
            Origin::Saved(contents) => saved::held_to(&tables, contents)?,
            #[cfg(feature = "bindgen")]
            Origin::Sources => generated::contents(self.build, self.product, &self.writing.request, &tables)?,
        };
        let wrappers = saved::text_of(self.build.passes()?, epilogues);
        self.writing.finish(&Contents { wrappers, ..contents }).map(drop)
    }
}
