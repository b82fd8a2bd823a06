//! Invents and compiles the sources. `INVENTED_ITEMS` is the number of items for each compiler, and `INVENTED_SEED` chooses them.

#[cfg(feature = "sources")]
mod compile;
#[cfg(feature = "sources")]
mod items;
#[cfg(feature = "sources")]
mod numbers;
#[cfg(feature = "sources")]
#[path = "../../invented/random.rs"]
mod random;

fn main() {
    println!("cargo::rerun-if-changed=build");
    #[cfg(feature = "sources")]
    compile::all();
}
