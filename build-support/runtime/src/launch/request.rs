//! From a `Launch` and a kernel's arguments to the vendor's call.

use super::builder::{Launch, MOST_ATTRIBUTES};
use super::error::{Cause, Error, Failure};
use super::explain;
use super::vendor::{Api, Limits, Request, Status, Vendor};
use crate::kernel::Kernel;

/// The vendor's handle of a kernel.
pub type Handle<A> = <<A as Api>::Vendor as Vendor>::Kernel;
type Attribute<A> = <<A as Api>::Vendor as Vendor>::Attribute;

/// Room for the raw attributes, and for one of each `Mode`.
const ROOM: usize = MOST_ATTRIBUTES + 3;

/// That room, and how much of it is filled.
type Attributes<A> = ([Attribute<A>; ROOM], usize);

impl<A: Api, const PER_THREAD: bool> Launch<A, PER_THREAD> {
    /// # Safety
    /// As for `submit`.
    #[inline]
    pub(super) unsafe fn enqueue<K: Kernel>(
        &self,
        kernel: Handle<A>,
        arguments: K,
    ) -> Result<(), Error<A::Status>> {
        // SAFETY: the contract is the same.
        unsafe { self.submit(kernel, arguments, |request| Ok(A::Vendor::launch(request, self.stream)?)) }
    }

    /// Gives `call` the request, and explains its failure.
    ///
    /// # Safety
    /// The handle must be that of the kernel `K`, and loaded.
    #[inline]
    pub(super) unsafe fn submit<K: Kernel, R>(
        &self,
        kernel: Handle<A>,
        arguments: K,
        call: impl FnOnce(&Request<A::Vendor>) -> Result<R, Failure<Status<A>>>,
    ) -> Result<R, Error<A::Status>> {
        let buffer = K::DESCRIPTION
            .has_one_layout
            .then(|| ((&raw const arguments).cast(), K::DESCRIPTION.buffer_size()));
        // The pointers borrow the arguments mutably, so they point into a copy.
        let outcome = { arguments }.with_pointers(|pointers| {
            let grid = self.grid().ok_or(A::Vendor::INVALID_VALUE)?;
            // SAFETY: the caller vouches for the kernel.
            let shared_memory = unsafe { make_room::<A::Vendor>(kernel, self.shape.shared_memory) }?;
            let (block, pointers) = (self.shape.block, pointers.as_mut_ptr());
            let request = Request { kernel, grid, block, shared_memory, attributes: &[], pointers, buffer };
            if self.attribute_count == 0 && self.modes().next().is_none() {
                return call(&request);
            }
            let (attributes, count) = self.vendors_attributes(kernel)?;
            call(&Request { attributes: &attributes[..count], ..request })
        });
        outcome.map_err(|Failure { status, cause }| {
            // SAFETY: the caller vouches for the kernel.
            let cause = cause.or_else(|| unsafe { explain::passed_limit::<A::Vendor>(kernel, &self.shape) });
            Failure { status, cause }.named::<A>(K::DESCRIPTION.name)
        })
    }

    /// `None` if the vendor would cut it short.
    #[inline]
    fn grid(&self) -> Option<[u32; 3]> {
        let along = |axis: usize| {
            let blocks = u32::try_from(self.shape.grid[axis]).ok()?;
            (u64::from(blocks) * u64::from(self.shape.block[axis]) <= A::Vendor::THREADS_PER_AXIS)
                .then_some(blocks)
        };
        Some([along(0)?, along(1)?, along(2)?])
    }

    /// The attributes, and how many of them there are.
    fn vendors_attributes(&self, kernel: Handle<A>) -> Result<Attributes<A>, Failure<Status<A>>> {
        if self.attribute_count > MOST_ATTRIBUTES {
            return Err(Failure::new(
                A::Vendor::INVALID_VALUE,
                Cause::TooManyAttributes(self.attribute_count),
            ));
        }
        let of_modes = self.modes().map(|mode| {
            A::Vendor::attribute(kernel, mode)
                .ok_or(Failure::new(A::Vendor::NOT_SUPPORTED, Cause::Unsupported(mode)))
        });
        let raw = self.attributes.iter().flatten().map(|attribute| Ok(A::attribute(*attribute)));
        let (mut all, mut count) = ([Default::default(); ROOM], 0);
        for attribute in of_modes.chain(raw) {
            all[count] = attribute?;
            count += 1;
        }
        Ok((all, count))
    }
}

/// Allows the kernel this much dynamic shared memory. That cannot wait for the launch to fail, which would end a stream's capture.
///
/// # Safety
/// The kernel must be loaded.
#[inline]
unsafe fn make_room<V: Limits>(kernel: V::Kernel, bytes: usize) -> Result<u32, V::Status> {
    let bytes = u32::try_from(bytes).map_err(|_| V::INVALID_VALUE)?;
    // SAFETY: the caller vouches for the kernel.
    unsafe {
        if bytes > 0 && bytes > V::allowed_shared_memory(kernel)? {
            // Every thread sets the same number, so none can lower it under another's launch.
            let most = V::device()?.shared_memory.saturating_sub(V::kernel(kernel)?.static_shared_memory);
            V::allow_shared_memory(kernel, most)?;
        }
    }
    Ok(bytes)
}
