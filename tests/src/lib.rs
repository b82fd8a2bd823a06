//! What the test programs share: a runner that never reports a skip as a pass, and checks that say what failed.

mod checks;
#[cfg(feature = "extras")]
pub mod compile;
mod gate;
mod needs;
mod runner;
pub mod typed;

pub use checks::{assert_all, assert_same};
pub use gate::Gate;
pub use needs::Need;
pub use runner::{Case, run, run_selected};

/// The manual's examples, as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;
    #[doc = include_str!("../../docs/bindings.md")]
    struct Bindings;
    #[doc = include_str!("../../docs/check.md")]
    struct Check;
    #[doc = include_str!("../../docs/from-c.md")]
    struct FromC;
    #[doc = include_str!("../../docs/kernels.md")]
    struct Kernels;
    #[doc = include_str!("../../docs/launching.md")]
    struct Launching;
    #[doc = include_str!("../../docs/linking.md")]
    struct Linking;
    #[doc = include_str!("../../docs/migrating.md")]
    struct Migrating;
    #[doc = include_str!("../../docs/shipping.md")]
    struct Shipping;
    #[doc = include_str!("../../docs/toolkits.md")]
    struct Toolkits;
}
