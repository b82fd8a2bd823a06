//! The Rust for invented sources must say what their compiled code computes.

// `cases!` calls each function as unsafe.
#![allow(unsafe_op_in_unsafe_fn, unused_unsafe)]

use cuda_hip_tests::Need::{Cuda, Probe};
use cuda_hip_tests::check;
use cuda_runtime_sys::*;
use std::ffi::c_void;
use std::mem::offset_of;
use std::ptr::null_mut;

struct Source {
    name: &'static str,
    items: usize,
    bound: usize,
    facts: &'static [Fact],
    /// The facts as they stand in the code of each architecture.
    tables: &'static [&'static [i64]],
    library: Option<Library>,
}

struct Fact {
    in_cpp: &'static str,
    /// `None` if its item is left out.
    in_rust: Option<fn() -> i64>,
    needs_running: bool,
}

/// Its functions compute the facts.
struct Library {
    on_host: unsafe extern "C" fn(*mut i64),
    on_gpu: fn() -> *const c_void,
}

include!(concat!(env!("OUT_DIR"), "/sources.rs"));

fn zeroed<T>() -> T {
    // SAFETY: the invented types hold only numbers and raw pointers.
    unsafe { std::mem::zeroed() }
}

/// As the sources' own `kind_of`.
fn kind_of<T>(_: *const T) -> i64 {
    let start = match std::any::type_name::<T>().chars().next() {
        Some('f') => 110,
        Some('i') => 10,
        _ => 0,
    };
    start + size_of::<T>() as i64
}

/// As the sources' `BITS`: a digest of a zeroed record's bytes once a bit field is full.
fn bits<T>(fill: fn(&mut T)) -> i64 {
    let mut record = std::mem::MaybeUninit::<T>::zeroed();
    // SAFETY: zeros are a valid record, and a setter writes no padding.
    let bytes = unsafe {
        fill(record.assume_init_mut());
        std::slice::from_raw_parts(record.as_ptr().cast::<u8>(), size_of::<T>())
    };
    bytes.iter().fold(0, |sum: i64, byte| sum.wrapping_mul(257).wrapping_add((*byte).into()))
}

/// Returns the number of facts that it has compared.
fn assert_agrees(source: &Source, computed: &[i64], has_run: bool) -> usize {
    let known = source.facts.iter().zip(computed).filter(|(fact, _)| has_run || !fact.needs_running);
    let pairs: Vec<_> =
        known.filter_map(|(fact, theirs)| Some((fact.in_cpp, fact.in_rust?(), *theirs))).collect();
    let wrong: Vec<_> = pairs.iter().filter(|(_, ours, theirs)| ours != theirs).collect();
    assert!(wrong.is_empty(), "in {}, as (fact, Rust, C++): {wrong:#?}", source.name);
    pairs.len()
}

unsafe fn rust_agrees_with_the_compiled_code() {
    for compiler in ["nvcc", "hipcc"] {
        let (mut items, mut bound, mut compared) = (0, 0, 0);
        for source in sources().iter().filter(|source| source.name.starts_with(compiler)) {
            assert!(!source.tables.is_empty(), "{} has no table of facts", source.name);
            compared += source.tables.iter().map(|table| assert_agrees(source, table, false)).sum::<usize>();
            if let Some(Library { on_host, .. }) = source.library {
                let mut computed = vec![0; source.facts.len()];
                on_host(computed.as_mut_ptr());
                compared += assert_agrees(source, &computed, true);
            }
            (items, bound) = (items + source.items, bound + source.bound);
        }
        if items > 0 {
            println!(
                "\nTYPED with {compiler}: {bound} of {items} items bound, the rest listed; 0 of {compared} facts wrong"
            );
            assert!(100 * bound >= 95 * items, "fewer than 95 % are bound");
        }
    }
}

unsafe fn rust_agrees_with_a_gpu() {
    let mut compared = 0;
    for source in sources() {
        let Some(Library { on_gpu, .. }) = source.library else { continue };
        let (mut computed, mut on_device) = (vec![0_i64; source.facts.len()], null_mut());
        let (size, one) = (size_of_val(&computed[..]), dim3 { x: 1, y: 1, z: 1 });
        check!(cudaMalloc(&mut on_device, size));
        check!(cudaLaunchKernel(
            on_gpu(),
            one,
            one,
            [(&raw mut on_device).cast()].as_mut_ptr(),
            0,
            null_mut()
        ));
        check!(cudaMemcpy(computed.as_mut_ptr().cast(), on_device, size, cudaMemcpyDeviceToHost));
        check!(cudaFree(on_device));
        compared += assert_agrees(&source, &computed, true);
    }
    println!("\nTYPED on a GPU: 0 of {compared} facts wrong");
    assert!(compared > 0);
}

fn why_no_code_for_this_gpu() -> Option<String> {
    let mut major = 0;
    // SAFETY: it writes one number.
    unsafe { cudaDeviceGetAttribute(&mut major, cudaDevAttrComputeCapabilityMajor, 0) }.result().ok();
    (!cfg!(feature = "nvcc") || major != 9)
        .then(|| "needs the feature `nvcc`, and a GPU of capability 9".into())
}

fn main() {
    cuda_hip_tests::run(cuda_hip_tests::cases! {
        rust_agrees_with_the_compiled_code: [];
        rust_agrees_with_a_gpu: [Cuda, Probe(why_no_code_for_this_gpu)];
    });
}
