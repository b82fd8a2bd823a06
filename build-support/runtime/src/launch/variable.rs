//! Reading and writing a `__constant__`, `__device__` or `__managed__` variable.

use super::builder::stream_for;
use super::error::{Cause, Error, Failure};
use super::explain;
use super::vendor::{Api, Libraries, Module, Status, Stream, Vendor};
use crate::kernel::{DeviceVariable, LinkedVariable};
use core::ffi::c_void;
use core::fmt;
use core::mem::MaybeUninit;

/// The variable `V` on one GPU, found to have the size of its Rust type. It does not keep a module loaded.
pub struct Variable<A: Api, V: DeviceVariable, const PER_THREAD: bool> {
    pointer: *mut V::Type,
    stream: Stream<A>,
}

impl<A: Libraries, V: LinkedVariable, const PER_THREAD: bool> Variable<A, V, PER_THREAD> {
    /// Finds a linked library's variable on the current GPU.
    pub fn linked() -> Result<Self, Error<A::Status>> {
        // SAFETY: the runtime only looks the address up among the variables that libraries have registered.
        let found = unsafe { A::variable(V::address()) };
        Self::checked(found.map_err(|status| explain::not_obtained::<A::Vendor>(status, V::DESCRIPTION)))
    }
}

impl<A: Api, V: DeviceVariable, const PER_THREAD: bool> Variable<A, V, PER_THREAD> {
    /// Finds the variable in a module.
    ///
    /// # Safety
    /// The module must be loaded.
    pub unsafe fn get(module: Module<A>) -> Result<Self, Error<A::Status>> {
        // SAFETY: the contract is the same.
        let found = unsafe { A::Vendor::variable(module, V::NAME) };
        Self::checked(found.map_err(|status| explain::not_in_module::<A::Vendor>(status, V::DESCRIPTION)))
    }

    fn checked(found: Result<(*mut c_void, usize), Failure<Status<A>>>) -> Result<Self, Error<A::Status>> {
        let in_rust = size_of::<V::Type>();
        let failure = match found {
            Ok((pointer, loaded)) if loaded == in_rust => {
                let stream = stream_for::<A, PER_THREAD>(Default::default());
                return Ok(Self { pointer: pointer.cast(), stream });
            }
            Ok((_, loaded)) => {
                Failure::new(A::Vendor::INVALID_VALUE, Cause::VariableSize { in_rust, loaded })
            }
            Err(failure) => failure,
        };
        Err(failure.named::<A>(V::DESCRIPTION.name))
    }

    /// Sets the stream that it is read and written in. Null, the default, means what it does for a launch.
    #[must_use]
    pub fn stream(self, stream: Stream<A>) -> Self {
        Self { stream: stream_for::<A, PER_THREAD>(stream), ..self }
    }

    /// Its address on the GPU, for a kernel's argument or a copy that does not wait.
    pub fn pointer(&self) -> *mut V::Type {
        self.pointer
    }

    /// Reads it after the stream's earlier work, and waits for that.
    ///
    /// # Safety
    /// Its code must still be loaded and the stream alive, and it must hold a valid value of its type.
    pub unsafe fn read(&self) -> Result<V::Type, Error<A::Status>> {
        let mut value = MaybeUninit::uninit();
        // SAFETY: a copy that succeeds writes every byte, and the caller vouches for their values.
        unsafe { self.read_to(value.as_mut_ptr()).map(|()| value.assume_init()) }
    }

    /// Reads it into a place of yours, which suits an array that is too large for the stack.
    ///
    /// # Safety
    /// As for [`read`](Self::read), and the place must be writable.
    pub unsafe fn read_to(&self, place: *mut V::Type) -> Result<(), Error<A::Status>> {
        // SAFETY: the contract is the same.
        unsafe { self.copy(place, self.pointer) }
    }

    /// Writes it after the stream's earlier work, and waits until the value has arrived.
    ///
    /// # Safety
    /// Its code must still be loaded and the stream alive, and no kernel of another stream may be using it.
    pub unsafe fn write(&self, value: &V::Type) -> Result<(), Error<A::Status>> {
        // SAFETY: the contract is the same.
        unsafe { self.copy(self.pointer, value) }
    }

    unsafe fn copy(&self, to: *mut V::Type, from: *const V::Type) -> Result<(), Error<A::Status>> {
        // SAFETY: both sides have the size of the type, and the copy has ended when the call returns.
        let copied = unsafe { A::copy(to.cast(), from.cast(), size_of::<V::Type>(), self.stream) };
        copied.map_err(|status| Error::new(V::DESCRIPTION.name, status))
    }
}

impl<A: Api, V: DeviceVariable, const PER_THREAD: bool> Clone for Variable<A, V, PER_THREAD> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A: Api, V: DeviceVariable, const PER_THREAD: bool> Copy for Variable<A, V, PER_THREAD> {}

// SAFETY: its pointers are to the GPU's memory and to a stream, which any thread may use, and only unsafe methods do.
unsafe impl<A: Api, V: DeviceVariable, const PER_THREAD: bool> Send for Variable<A, V, PER_THREAD> {}
// SAFETY: as for `Send`, and nothing in it changes.
unsafe impl<A: Api, V: DeviceVariable, const PER_THREAD: bool> Sync for Variable<A, V, PER_THREAD> {}

impl<A: Api, V: DeviceVariable, const PER_THREAD: bool> fmt::Debug for Variable<A, V, PER_THREAD> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Variable").field(&V::DESCRIPTION.name).field(&self.pointer).finish()
    }
}
