//! At least 98 % of each crate's kernels must have `Arguments`, and all of that Rust must compile.

#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Scalar([u32; 8]);

#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Coordinate([u32; 12]);

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Table([u32; 2], *mut std::ffi::c_void);

macro_rules! published {
    ($($name:ident $feature:literal,)*) => {$(
        #[cfg(feature = $feature)]
        #[test]
        fn $name() {
            mod bindings {
                include!(concat!(env!("OUT_DIR"), "/", $feature, ".rs"));
            }
            judge($feature, bindings::KERNELS.len(), include_str!(concat!(env!("OUT_DIR"), "/", $feature, ".items.rs")));
        }
    )*};
}

published! { candle "candle", openvm "openvm", sppark "sppark", }

/// `KERNELS` is made from the compiled code. It has the name of a kernel with no `Arguments` as a literal, and any other by its module.
fn judge(name: &str, compiled: usize, rust: &str) {
    let list = rust.split_once("pub const KERNELS").unwrap().1.split_once("];").unwrap().0;
    let typed = list.matches("::NAME,").count();
    let others = Vec::from_iter(list.lines().filter(|line| line.trim().starts_with("c\"")));
    assert_eq!(typed + others.len(), compiled);
    println!("\nTYPED {name}: {typed} of {compiled} kernels");
    assert!(compiled > 0 && 100 * typed >= 98 * compiled, "these have no `Arguments`: {others:?}");
}
