//! What only running can prove: the symbol that a call really reaches, and values that pass through real registers.

use crate::loader;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Running {
    pub counts: BTreeMap<&'static str, usize>,
    pub mismatches: Vec<String>,
}

impl Running {
    fn expect(&mut self, what: &'static str, holds: bool, fault: String) {
        *self.counts.entry(what).or_default() += 1;
        self.mismatches.extend((!holds).then_some(fault));
    }

    pub fn looked_up(&mut self, name: &str, symbol: &str) {
        let reached = loader::looked_up();
        self.expect(
            "symbols",
            reached == symbol,
            format!("{name}, call: {reached} in Rust, {symbol} in C++"),
        );
    }

    pub fn linked(&mut self, name: &str, symbol: &str, in_rust: *const (), of_symbol: *const ()) {
        // The optimiser takes two declarations for two addresses.
        let holds = std::hint::black_box(in_rust) == of_symbol;
        self.expect("symbols", holds, format!("{name}, address: Rust does not reach {symbol}"));
    }

    pub unsafe fn constructed<T>(
        &mut self,
        name: &str,
        value: T,
        is_same: unsafe extern "C" fn(*const u8, usize) -> bool,
    ) {
        let holds = unsafe { is_same((&raw const value).cast(), size_of::<T>()) };
        self.expect("constructors", holds, format!("{name}, value: C++ constructs something else"));
    }

    pub unsafe fn round_trip<T: Copy>(
        &mut self,
        name: &str,
        take: unsafe extern "C" fn(*mut T, T, i32) -> i32,
        give: unsafe extern "C" fn(*const T) -> T,
    ) {
        unsafe {
            let (mut original, mut seen) = (zero::<T>(), zero::<T>());
            let bytes = (&raw mut original).cast::<u8>();
            (0..size_of::<T>()).for_each(|index| bytes.add(index).write((index % 100) as u8 + 1));
            let holds = take(&mut seen, original, 0x5eed) == 0x5eed && bytes_of(&seen) == bytes_of(&original);
            self.expect(
                "values passed",
                holds,
                format!("{name}, passed by value: C++ received something else"),
            );
            let holds = bytes_of(&give(&original)) == bytes_of(&original);
            self.expect(
                "values returned",
                holds,
                format!("{name}, returned by value: Rust received something else"),
            );
        }
    }
}

pub unsafe fn zero<T>() -> T {
    unsafe { std::mem::zeroed() }
}

/// The types that this is used on have no padding.
fn bytes_of<T>(value: &T) -> &[u8] {
    unsafe { std::slice::from_raw_parts((&raw const *value).cast(), size_of::<T>()) }
}

/// Defines `$name::check`, which gives the report of `Check` with the faults of these statements added.
macro_rules! subject {
    ($name:ident, $api:path, $check:ident, $parts:expr) => {
        mod $name {
            use crate::loader::watch_loader;
            use crate::running::{Outcome, Running, zero};
            use $api as api;

            include!(concat!(env!("OUT_DIR"), "/abi_", stringify!($name), ".rs"));

            pub fn check() -> Outcome {
                let (mut report, mut running) = ($check::report(), Running::default());
                let parts: &[fn(&mut Running)] = &$parts;
                parts.iter().for_each(|part| part(&mut running));
                report.mismatches.extend(running.mismatches);
                report.counts.extend(running.counts);
                Outcome {
                    summary: report.to_string(),
                    mismatches: report.mismatches,
                    missing: report.missing,
                    counts: report.counts,
                }
            }
        }
    };
}

pub struct Outcome {
    pub summary: String,
    pub mismatches: Vec<String>,
    pub missing: Vec<&'static str>,
    pub counts: BTreeMap<&'static str, usize>,
}

/// The address of a symbol.
macro_rules! symbol {
    ($symbol:expr) => {{
        unsafe extern "C" {
            #[link_name = $symbol]
            fn function();
        }
        function as *const ()
    }};
}

/// Defines a symbol of a library that this machine may lack, so that the program starts without it.
#[allow(unused_macros)]
macro_rules! stand_in {
    ($symbol:literal) => {
        const _: () = {
            #[unsafe(export_name = $symbol)]
            extern "C" fn function() -> *const u8 {
                $symbol.as_ptr()
            }
        };
    };
}
