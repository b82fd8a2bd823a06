//! Checks whose failures name the call and the status, or the first wrong element.

use std::fmt::Debug;

/// Fails unless the call returns success, or the status that is given.
#[macro_export]
macro_rules! check {
    ($call:expr) => {
        if let Err(status) = $call.result() {
            panic!("{} returned {status}", stringify!($call));
        }
    };
    ($call:expr, $expected:expr) => {
        assert_eq!($call, $expected, "the status of {}", stringify!($call))
    };
}

#[track_caller]
pub fn assert_same<T: PartialEq + Debug>(what: &str, actual: &[T], expected: &[T]) {
    assert_eq!(actual.len(), expected.len(), "{what}: the number of elements");
    if let Some(index) = actual.iter().zip(expected).position(|(actual, expected)| actual != expected) {
        panic!("{what}: element {index} is {:?}, not {:?}", actual[index], expected[index]);
    }
}

/// Checks that the elements in `range` all have one value. It is quick on a gigabyte in a debug build.
#[track_caller]
pub fn assert_all<T: PartialEq + Debug + Copy>(
    what: &str,
    all: &[T],
    range: std::ops::Range<usize>,
    expected: T,
) {
    const BLOCK: usize = 4096;
    let block = [expected; BLOCK];
    for (number, chunk) in all[range.clone()].chunks(BLOCK).enumerate() {
        if chunk != &block[..chunk.len()] {
            let offset = chunk.iter().position(|actual| *actual != expected).unwrap_or_default();
            panic!(
                "{what}: element {} is {:x?}, not {expected:x?}",
                range.start + number * BLOCK + offset,
                chunk[offset]
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cuda_runtime_sys::cudaErrorInvalidValue;

    #[test]
    #[should_panic(expected = "cudaErrorInvalidValue returned cudaErrorInvalidValue (1)")]
    fn a_failed_call_is_named_with_its_status() {
        check!(cudaErrorInvalidValue);
    }

    #[test]
    #[should_panic(expected = "copy: element 1 is 5, not 2")]
    fn the_first_difference_is_named() {
        assert_same("copy", &[1, 5, 6], &[1, 2, 3]);
    }

    #[test]
    #[should_panic(expected = "fill: element 9000 is 0, not 7")]
    fn the_first_stray_element_is_named() {
        let mut all = [7; 10_000];
        all[9000..].fill(0);
        assert_all("fill", &all, 3..10_000, 7);
    }
}
