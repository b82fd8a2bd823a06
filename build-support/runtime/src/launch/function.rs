//! Launching a kernel that is in a module.

use super::builder::Launch;
use super::error::{Cause, Error, Failure};
use super::explain;
use super::vendor::{Api, Executable, Graph, Module, Node, Parameter, RawFunction, Vendor};
use crate::kernel::Kernel;
use core::fmt;
use core::marker::PhantomData;

/// A module's function that has been compared with the kernel `K`, and takes only its arguments. It does not keep the module loaded.
pub struct Function<A: Api, K> {
    raw: RawFunction<A>,
    kernel: PhantomData<fn(K)>,
}

impl<A: Api, K: Kernel> Function<A, K> {
    /// Looks the kernel up in a module, and compares the number, sizes and offsets of its parameters with the Rust. NVIDIA's
    /// driver can tell those from CUDA 12.4, and AMD's cannot.
    ///
    /// # Safety
    /// The module must be loaded.
    pub unsafe fn get(module: Module<A>) -> Result<Self, Error<A::Status>> {
        // SAFETY: the caller vouches for the module, and so for its function.
        unsafe {
            let raw = A::Vendor::function(module, K::NAME).map_err(|status| {
                explain::not_in_module::<A::Vendor>(status, K::DESCRIPTION).named::<A>(K::DESCRIPTION.name)
            })?;
            Self::from_raw(raw)
        }
    }

    /// Takes a function that something else has loaded. It is compared as in [`get`](Self::get), and on NVIDIA by its name too.
    ///
    /// # Safety
    /// The function's module must be loaded.
    pub unsafe fn from_raw(raw: RawFunction<A>) -> Result<Self, Error<A::Status>> {
        // SAFETY: the contract is the same.
        unsafe { compare::<A::Vendor, K>(raw) }.map_err(|failure| failure.named::<A>(K::DESCRIPTION.name))?;
        Ok(Self { raw, kernel: PhantomData })
    }

    /// The function, for the vendor's other calls.
    pub fn raw(&self) -> RawFunction<A> {
        self.raw
    }

    /// Queues the kernel. The arguments are copied before it returns.
    ///
    /// # Safety
    /// The module must be loaded and the stream alive. The kernel must be sound with these arguments and this many threads, and
    /// what it reads and writes must stay valid until it has run.
    #[inline]
    pub unsafe fn run<const PER_THREAD: bool>(
        &self,
        launch: &Launch<A, PER_THREAD>,
        arguments: K,
    ) -> Result<(), Error<A::Status>> {
        if launch.covers_nothing {
            return Ok(());
        }
        // SAFETY: the function is that of `K`, and the caller vouches for the rest.
        unsafe { launch.enqueue(self.raw.into(), arguments) }
    }

    /// Adds the launch to a graph, after these nodes. The node runs in the stream that the graph is launched in.
    ///
    /// # Safety
    /// The graph and the nodes must be alive, and each run of the node must be sound as for [`run`](Self::run).
    pub unsafe fn add_node<const PER_THREAD: bool>(
        &self,
        launch: &Launch<A, PER_THREAD>,
        graph: Graph<A>,
        dependencies: &[Node<A>],
        arguments: K,
    ) -> Result<Node<A>, Error<A::Status>> {
        // SAFETY: as in `run`.
        unsafe { launch.add(self.raw.into(), graph, dependencies, arguments) }
    }

    /// Gives a graph's kernel node this kernel, and the launch's grid, block and shared memory. The node keeps its other options,
    /// and asking for others is an error.
    ///
    /// # Safety
    /// As for [`add_node`](Self::add_node).
    pub unsafe fn update_node<const PER_THREAD: bool>(
        &self,
        launch: &Launch<A, PER_THREAD>,
        node: Node<A>,
        arguments: K,
    ) -> Result<(), Error<A::Status>> {
        // SAFETY: as in `run`.
        unsafe { launch.update(self.raw.into(), None, node, arguments) }
    }

    /// Does what [`update_node`](Self::update_node) does, in a graph that has been instantiated.
    ///
    /// # Safety
    /// As for [`add_node`](Self::add_node), and the executable must be alive.
    pub unsafe fn update_executable<const PER_THREAD: bool>(
        &self,
        launch: &Launch<A, PER_THREAD>,
        executable: Executable<A>,
        node: Node<A>,
        arguments: K,
    ) -> Result<(), Error<A::Status>> {
        // SAFETY: as in `run`.
        unsafe { launch.update(self.raw.into(), Some(executable), node, arguments) }
    }
}

/// # Safety
/// The function's module must be loaded.
unsafe fn compare<V: Vendor, K: Kernel>(function: V::Function) -> Result<(), Failure<V::Status>> {
    let refuse = |cause| Err(Failure::new(V::INVALID_VALUE, cause));
    // SAFETY: the contract is the same.
    if unsafe { V::has_name(function, K::NAME) }? == Some(false) {
        return refuse(Cause::OtherKernel);
    }
    let (in_rust, mut index) = (K::DESCRIPTION.parameters, 0);
    let offsets_are_known = K::DESCRIPTION.has_one_layout;
    loop {
        // SAFETY: the contract is the same.
        match (unsafe { V::parameter(function, index) }?, in_rust.get(index)) {
            (Parameter::At { size, .. }, Some(&(_, in_rust))) if size != in_rust => {
                return refuse(Cause::ParameterSize { index, in_rust, loaded: size });
            }
            (Parameter::At { offset, .. }, Some(&(in_rust, _))) if offsets_are_known && offset != in_rust => {
                return refuse(Cause::ParameterOffset { index, in_rust, loaded: offset });
            }
            (Parameter::At { .. }, _) => index += 1,
            (Parameter::PastTheLast, _) if index != in_rust.len() => {
                return refuse(Cause::ParameterCount { in_rust: in_rust.len(), loaded: index });
            }
            (Parameter::PastTheLast | Parameter::DriverCannotTell, _) => return Ok(()),
        }
    }
}

impl<A: Api, K> Clone for Function<A, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A: Api, K> Copy for Function<A, K> {}

// SAFETY: it holds only the vendor's handle, which any thread may use, and never a `K`.
unsafe impl<A: Api, K> Send for Function<A, K> {}
// SAFETY: as for `Send`, and nothing in it changes.
unsafe impl<A: Api, K> Sync for Function<A, K> {}

impl<A: Api, K: Kernel> fmt::Debug for Function<A, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Function").field(&K::DESCRIPTION.name).field(&self.raw).finish()
    }
}
