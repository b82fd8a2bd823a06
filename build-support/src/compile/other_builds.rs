//! Takes a step's output from another `OUT_DIR`, as when `cargo clippy` or another set of features follows `cargo build`.
//!
//! Each build keeps its own copy and only reads the others'. So there is no store to lock or to bound, and `cargo clean` leaves nothing.

use super::epilogue;
use cuda_hip_toolkit::{cargo, files};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Cargo makes each `OUT_DIR` in a folder of its own, beside those of the package's other builds.
static OUT_DIRS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let own = cargo::out_dir().unwrap_or_default();
    let builds = own.ancestors().nth(2).map_or(vec![], |all| files::starting_with(all, ""));
    let out_dirs = builds.iter().map(|build| build.join(files::name(&own)));
    out_dirs.filter(|other| *other != own && other.join("kernels").is_dir()).collect()
});

/// Copies from each other build whose `record` is `promising`, until `check` finds that the copy is current.
pub fn adopt<T>(
    (output, warnings, record): (&Path, &Path, &Path),
    promising: impl Fn(&str) -> bool,
    check: impl Fn() -> Option<T>,
) -> Option<T> {
    let (out_dir, epilogue) = (cargo::out_dir().ok()?, epilogue::file_beside(output));
    OUT_DIRS.iter().find_map(|other| {
        let theirs = |own: &Path| other.join(own.strip_prefix(&out_dir).unwrap_or(own));
        let text = files::read(&theirs(record)).ok().filter(|text| promising(text))?;
        let mut present = [output, warnings, &epilogue].into_iter().filter(|own| theirs(own).exists());
        files::remove(record).ok()?;
        present.try_for_each(|own| files::copy(&theirs(own), own)).ok()?;
        // A build removes its record before it changes the other files.
        (files::read(&theirs(record)).ok()? == text).then(|| files::write(record, &text))?.ok()?;
        check()
    })
}
