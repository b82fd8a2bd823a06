//! The types of fields that Rust has no syntax for. Every set of bindings re-exports them, so their names stay clear of C's.

use core::marker::PhantomData;

/// The bytes that hold a run of bit fields. The record's methods read and write them.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct __BindgenBitfieldUnit<Storage>(Storage);

impl<const BYTES: usize> Default for __BindgenBitfieldUnit<[u8; BYTES]> {
    fn default() -> Self {
        Self([0; BYTES])
    }
}

/// An array of no fixed length, whose elements follow the record in memory.
#[repr(C)]
pub struct __IncompleteArrayField<T>(PhantomData<T>, [T; 0]);

impl<T> __IncompleteArrayField<T> {
    /// The value for a struct's literal.
    pub const fn new() -> Self {
        Self(PhantomData, [])
    }

    /// The address of the first element.
    pub fn as_ptr(&self) -> *const T {
        (&raw const *self).cast()
    }

    /// The address of the first element, for writing.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        (&raw mut *self).cast()
    }

    /// # Safety
    /// That many initialised elements must follow the record, in the same allocation.
    pub unsafe fn as_slice(&self, length: usize) -> &[T] {
        // SAFETY: the caller vouches for the elements.
        unsafe { core::slice::from_raw_parts(self.as_ptr(), length) }
    }

    /// # Safety
    /// As for [`as_slice`](Self::as_slice), and nothing else may use the elements meanwhile.
    pub unsafe fn as_mut_slice(&mut self, length: usize) -> &mut [T] {
        // SAFETY: the caller vouches for the elements.
        unsafe { core::slice::from_raw_parts_mut(self.as_mut_ptr(), length) }
    }
}

impl<T> Default for __IncompleteArrayField<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> core::fmt::Debug for __IncompleteArrayField<T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("[..]")
    }
}

/// A field that C++ packs in a way that no `repr` of its record can. Its value is `.0`, which cannot be borrowed.
#[repr(C, packed)]
#[derive(Clone, Copy, Debug, Default)]
pub struct __Unaligned<T: Copy>(pub T);
