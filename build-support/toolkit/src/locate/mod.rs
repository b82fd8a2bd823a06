//! Chooses a toolkit. It reads an `Environment` and the file system, and prints nothing.

mod cuda;
mod hip;
mod layout;
mod releases;
mod search;

pub use cuda::{check_runtime, cuda};
pub use hip::{hip, hip_platform};
pub use layout::{library_folder, library_folders};
pub use releases::{mixed_releases, older_than_bindings};
pub use search::{Choice, Needs, Search, require_headers};
