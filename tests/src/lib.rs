//! What the test programs share: a runner that never reports a skip as a pass, and checks that say what failed.

mod checks;
#[cfg(feature = "extras")]
pub mod compile;
mod gate;
mod needs;
mod runner;

pub use checks::{assert_all, assert_same};
pub use gate::Gate;
pub use needs::Need;
pub use runner::{Case, run};
