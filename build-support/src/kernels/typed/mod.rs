//! The Rust for the kernels that a builder compiles, and the rule that compiled code has the last word on it.
//!
//! Each pass of the compiler over a source is preprocessed and read into a model. The passes must agree with one
//! another. The compiler then confirms each number and type as it compiles, and the parameter tables in its code are compared last.

#[cfg(feature = "bindgen")]
mod agreement;
#[cfg(feature = "bindgen")]
mod bit_fields;
#[cfg(feature = "bindgen")]
mod confirmation;
#[cfg(feature = "bindgen")]
mod generated;
mod headers;
mod held;
mod instance;
#[cfg(feature = "bindgen")]
mod proposal;
#[cfg(feature = "bindgen")]
mod reading;
mod saved;

pub use headers::{note_compiled, note_declared};
pub use instance::Instance;

use super::Kernels;
use super::build::{Build, Product};
use super::epilogue::Epilogue;
use super::step::Step;
use crate::bindings::Bindings;
use crate::bindings::saved::{Contents, setting_for};
use crate::bindings::write::Writing;
use cuda_hip_toolkit::Result;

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
    /// A proposal for each source, once they are read. Whatever was read of a source that does not compile is in doubt, so
    /// an error in one waits until the compiler has spoken.
    Sources(Vec<Result<proposal::Proposal>>),
}

impl<'a> Typing<'a> {
    pub fn start(build: &'a Build, product: &'a Product, builder: &'a Bindings) -> Result<Self> {
        let writing = Writing::start(builder, &product.name)?;
        let origin = match writing.saved()? {
            Some(contents) => Origin::Saved(contents),
            #[cfg(feature = "bindgen")]
            None => Origin::Sources(vec![]),
            #[cfg(not(feature = "bindgen"))]
            None => return Err(crate::bindings::write::cannot_generate(&writing.request)),
        };
        Ok(Self { build, product, writing, origin })
    }

    /// The steps that read the sources.
    pub fn reading_steps(&self) -> Result<Vec<Step>> {
        match self.origin {
            Origin::Saved(_) => Ok(vec![]),
            #[cfg(feature = "bindgen")]
            Origin::Sources(_) => {
                let each = self
                    .product
                    .sources
                    .iter()
                    .map(|source| reading::steps(self.build, self.product, source));
                Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
            }
        }
    }

    /// Returns the C++ that follows each source.
    pub fn propose(&mut self) -> Result<Vec<String>> {
        match &mut self.origin {
            Origin::Saved(contents) => saved::epilogues(self.build, self.product, contents),
            #[cfg(feature = "bindgen")]
            Origin::Sources(proposals) => {
                *proposals = generated::proposals(self.build, self.product)?;
                let passes = reading::passes(self.build)?;
                let epilogue = |proposal: &_| confirmation::epilogue(proposal, passes);
                Ok(proposals
                    .iter()
                    .map(|proposal| proposal.as_ref().map(epilogue).unwrap_or_default())
                    .collect())
            }
        }
    }

    /// The steps that confirm what no epilogue can.
    pub fn confirming_steps(&self) -> Result<Vec<Step>> {
        match &self.origin {
            Origin::Saved(_) => Ok(vec![]),
            #[cfg(feature = "bindgen")]
            Origin::Sources(proposals) => {
                let each = self.product.sources.iter().zip(proposals).filter_map(|(source, proposal)| {
                    bit_fields::step(self.build, self.product, source, proposal.as_ref().ok()?).transpose()
                });
                each.collect()
            }
        }
    }

    /// An instance that none of these products has is a mistake in the build script.
    pub fn require_instances(typings: &[Self]) -> Result<()> {
        match typings {
            #[cfg(feature = "bindgen")]
            [Self { build, origin: Origin::Sources(_), .. }, ..] => {
                generated::require_instances(build, typings.iter().map(|typing| typing.product))
            }
            _ => Ok(()),
        }
    }

    /// Holds the bindings to the compiled code, and writes them.
    pub fn finish(self) -> Result<()> {
        let tables = held::tables(self.build, self.product)?;
        let contents = match self.origin {
            Origin::Saved(contents) => saved::confirmed(self.build, self.product, &tables, contents)?,
            #[cfg(feature = "bindgen")]
            Origin::Sources(proposals) => {
                generated::contents(self.build, self.product, &self.writing.request, proposals, &tables)?
            }
        };
        let confirmed =
            |source: &std::path::PathBuf| Epilogue::accepted(&self.build.compiled(self.product, source)?);
        let epilogues = self.product.sources.iter().map(confirmed).collect::<Result<Vec<_>>>()?;
        let wrappers = saved::text_of(self.build.passes()?, &epilogues);
        self.writing.finish(&Contents { wrappers, ..contents }).map(drop)
    }
}
