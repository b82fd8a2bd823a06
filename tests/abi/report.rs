//! The Rust half of the ABI check: compares what rustc compiled with the compilers' answers, and counts.

use crate::loader;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};

pub type Facts = unsafe extern "C" fn(count: *mut usize) -> *const i64;

pub struct Report {
    /// Each compiler's remaining answers.
    answers: Vec<(&'static str, std::slice::Iter<'static, i64>)>,
    /// The next linked symbol's address.
    symbols: *const *const (),
    counts: BTreeMap<&'static str, usize>,
    exclusions: BTreeMap<&'static str, usize>,
    /// The header's public names that Rust has.
    pub names: usize,
    pub mismatches: Vec<String>,
    pub missing: Vec<&'static str>,
}

impl Report {
    pub unsafe fn new(compilers: &[(&'static str, Facts)], symbols: *const *const ()) -> Self {
        let answers = compilers.iter().map(|(compiler, facts)| {
            let mut count = 0;
            let first = unsafe { facts(&mut count) };
            (*compiler, unsafe { std::slice::from_raw_parts(first, count) }.iter())
        });
        let (counts, exclusions) = Default::default();
        Self {
            answers: answers.collect(),
            symbols,
            counts,
            exclusions,
            names: 0,
            mismatches: vec![],
            missing: vec![],
        }
    }

    pub fn assert_every_answer_was_used(&self) {
        assert!(
            self.answers.iter().all(|(_, rest)| rest.len() == 0),
            "the two halves of the check are out of step"
        );
    }

    fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += 1;
    }

    fn compare(&mut self, aspect: &str, name: &str, in_rust: i64) {
        for (compiler, answers) in &mut self.answers {
            let expected = *answers.next().expect("the two halves of the check are out of step");
            if expected != in_rust {
                self.mismatches
                    .push(format!("{aspect} of {name}: {in_rust} in Rust, {expected} in {compiler}"));
            }
        }
    }

    pub fn layout<T>(&mut self, name: &str) {
        self.count("types");
        self.compare("size", name, size_of::<T>() as i64);
        self.compare("alignment", name, align_of::<T>() as i64);
    }

    pub fn field<T>(&mut self, name: &str, start: usize, field: *const T) {
        self.count("fields");
        self.compare("offset", name, (field.addr() - start) as i64);
        self.compare("size", name, size_of::<T>() as i64);
    }

    pub fn bits<T>(&mut self, name: &str, fill: fn(&mut T)) {
        self.count("fields");
        let value = unsafe { &mut *blank() };
        fill(value);
        self.compare("bits", name, digest(bytes_of(value)));
    }

    pub fn constant(&mut self, name: &str, value: impl Hash) {
        self.count("constants");
        let mut reader = ValueReader(0);
        value.hash(&mut reader);
        self.compare("value", name, reader.0);
    }

    pub fn constructed<T>(&mut self, name: &str, value: T) {
        self.count("constructors");
        self.compare("result", name, digest(bytes_of(&value)));
    }

    pub fn looked_up(&mut self, name: &str, symbol: &str) {
        self.count("symbols");
        let reached = loader::looked_up();
        if reached != symbol {
            self.mismatches.push(format!("symbol of {name}: {reached:?} in Rust, {symbol:?} in C++"));
        }
    }

    pub unsafe fn linked(&mut self, name: &str, symbol: &str, address: *const ()) {
        self.count("symbols");
        if unsafe { self.symbols.read() } != address {
            self.mismatches.push(format!("symbol of {name}: Rust does not reach {symbol}"));
        }
        self.symbols = self.symbols.wrapping_add(1);
    }

    pub unsafe fn round_trip<T: Copy>(
        &mut self,
        name: &str,
        take: unsafe extern "C" fn(*mut T, T, i32) -> i32,
        give: unsafe extern "C" fn(*const T) -> T,
    ) {
        self.count("by-value round trips");
        let (original, seen) = (blank::<T>(), blank::<T>());
        unsafe {
            (0..size_of::<T>())
                .for_each(|index| original.cast::<u8>().add(index).write((index % 100) as u8 + 1));
            if take(seen, *original, 0x5eed) != 0x5eed || bytes_of(&*seen) != bytes_of(&*original) {
                self.mismatches.push(format!("passing {name} by value: C++ received something else"));
            }
            if bytes_of(&give(original)) != bytes_of(&*original) {
                self.mismatches.push(format!("returning {name} by value: Rust received something else"));
            }
        }
    }

    pub fn missing(&mut self, name: &'static str) {
        self.missing.push(name);
    }

    pub fn leaked(&mut self, name: &str) {
        self.mismatches.push(format!("{name} is in Rust, but is no part of the header"));
    }

    pub fn excluded(&mut self, reason: &'static str) {
        *self.exclusions.entry(reason).or_default() += 1;
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let compilers: Vec<_> = self.answers.iter().map(|(compiler, _)| *compiler).collect();
        write!(
            f,
            "{} mismatches, {} missing against {}: ",
            self.mismatches.len(),
            self.missing.len(),
            compilers.join(" and ")
        )?;
        write!(f, "{} names", self.names)?;
        self.counts.iter().try_for_each(|(what, count)| write!(f, ", {count} {what}"))?;
        self.exclusions.iter().try_for_each(|(reason, count)| write!(f, "; {count} excluded ({reason})"))
    }
}

/// A zeroed value that is never freed.
pub fn blank<T>() -> *mut T {
    Box::into_raw(Box::new(unsafe { std::mem::zeroed() }))
}

pub unsafe fn zero<T>() -> T {
    unsafe { std::mem::zeroed() }
}

/// The types that this is used on have no padding.
fn bytes_of<T>(value: &T) -> &[u8] {
    unsafe { std::slice::from_raw_parts((&raw const *value).cast(), size_of::<T>()) }
}

fn digest(bytes: &[u8]) -> i64 {
    bytes.iter().fold(0, |sum: i64, byte| sum.wrapping_mul(257).wrapping_add((*byte).into()))
}

/// Integers, pointers, strings and enum newtypes all hash as their value, with its signedness.
struct ValueReader(i64);

macro_rules! read_integers {
    ($($method:ident: $integer:ty),*) => {$(
        fn $method(&mut self, value: $integer) {
            self.0 = value as i64;
        }
    )*};
}

impl Hasher for ValueReader {
    read_integers!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_usize: usize);
    read_integers!(write_i8: i8, write_i16: i16, write_i32: i32, write_i64: i64, write_isize: isize);

    fn write(&mut self, text: &[u8]) {
        self.0 = digest(text);
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}
