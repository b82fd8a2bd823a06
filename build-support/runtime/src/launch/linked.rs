//! Launching a kernel that is in a linked library.

use super::builder::Launch;
use super::error::Error;
use super::explain;
use super::request::Handle;
use super::vendor::{Executable, Graph, Libraries, Node};
use crate::kernel::LinkedKernel;

impl<A: Libraries, const PER_THREAD: bool> Launch<A, PER_THREAD> {
    /// Queues the kernel that these are the arguments of. They are copied before it returns.
    ///
    /// # Safety
    /// The stream must be alive. The kernel must be sound with these arguments and this many threads, and what it reads and
    /// writes must stay valid until it has run.
    #[inline]
    pub unsafe fn run<K: LinkedKernel>(&self, arguments: K) -> Result<(), Error<A::Status>> {
        if self.covers_nothing {
            return Ok(());
        }
        // SAFETY: the handle is that of `K`, and the caller vouches for the rest.
        unsafe { self.enqueue(handle_of::<A, K>()?, arguments) }
    }

    /// Adds the launch to a graph, after these nodes. The node runs in the stream that the graph is launched in.
    ///
    /// # Safety
    /// The graph and the nodes must be alive, and each run of the node must be sound as for [`run`](Self::run).
    pub unsafe fn add_node<K: LinkedKernel>(
        &self,
        graph: Graph<A>,
        dependencies: &[Node<A>],
        arguments: K,
    ) -> Result<Node<A>, Error<A::Status>> {
        // SAFETY: as in `run`.
        unsafe { self.add(handle_of::<A, K>()?, graph, dependencies, arguments) }
    }

    /// Gives a graph's kernel node this kernel, grid, block and shared memory. It keeps its other options, and asking for
    /// others is an error.
    ///
    /// # Safety
    /// As for [`add_node`](Self::add_node).
    pub unsafe fn update_node<K: LinkedKernel>(
        &self,
        node: Node<A>,
        arguments: K,
    ) -> Result<(), Error<A::Status>> {
        // SAFETY: as in `run`.
        unsafe { self.update(handle_of::<A, K>()?, None, node, arguments) }
    }

    /// Does what [`update_node`](Self::update_node) does, in a graph that has been instantiated.
    ///
    /// # Safety
    /// As for [`add_node`](Self::add_node), and the executable must be alive.
    pub unsafe fn update_executable<K: LinkedKernel>(
        &self,
        executable: Executable<A>,
        node: Node<A>,
        arguments: K,
    ) -> Result<(), Error<A::Status>> {
        // SAFETY: as in `run`.
        unsafe { self.update(handle_of::<A, K>()?, Some(executable), node, arguments) }
    }
}

#[inline]
fn handle_of<A: Libraries, K: LinkedKernel>() -> Result<Handle<A>, Error<A::Status>> {
    // SAFETY: the runtime only looks the address up among the kernels that libraries have registered.
    let found = unsafe { A::kernel(K::address()) };
    found.map_err(|status| {
        explain::not_obtained::<A::Vendor>(status, K::DESCRIPTION).named::<A>(K::DESCRIPTION.name)
    })
}
