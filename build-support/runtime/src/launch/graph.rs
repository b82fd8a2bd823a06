//! A launch as a kernel node of a graph.

use super::builder::Launch;
use super::error::{Cause, Error, Failure};
use super::request::Handle;
use super::vendor::{Api, Executable, Graph, Graphs, Node, Vendor};
use crate::kernel::Kernel;

impl<A: Api, const PER_THREAD: bool> Launch<A, PER_THREAD> {
    /// # Safety
    /// As for `submit`, and the graph and the nodes must be alive.
    pub(super) unsafe fn add<K: Kernel>(
        &self,
        kernel: Handle<A>,
        graph: Graph<A>,
        dependencies: &[Node<A>],
        arguments: K,
    ) -> Result<Node<A>, Error<A::Status>> {
        self.require_fit_for_a_node::<K>()?;
        // SAFETY: the contract is the same.
        unsafe {
            self.submit(kernel, arguments, |request| Ok(A::Vendor::add_node(graph, dependencies, request)?))
        }
    }

    /// # Safety
    /// As for `submit`, and the executable and the node must be alive.
    pub(super) unsafe fn update<K: Kernel>(
        &self,
        kernel: Handle<A>,
        executable: Option<Executable<A>>,
        node: Node<A>,
        arguments: K,
    ) -> Result<(), Error<A::Status>> {
        self.require_fit_for_a_node::<K>()?;
        // SAFETY: the contract is the same.
        unsafe {
            self.submit(kernel, arguments, |request| {
                // An executable's attributes cannot be changed, so the node must already have what is asked for.
                let mut is_as_added = self.attribute_count == 0;
                for mode in self.modes() {
                    is_as_added &= A::Vendor::node_has(node, mode)?;
                }
                if !is_as_added {
                    return Err(Failure::new(A::Vendor::NOT_SUPPORTED, Cause::NodeKeepsItsOptions));
                }
                Ok(A::Vendor::update_node(executable, node, request)?)
            })
        }
    }

    fn require_fit_for_a_node<K: Kernel>(&self) -> Result<(), Error<A::Status>> {
        let failure = match self.modes().find(|mode| !A::Vendor::nodes_can_have(*mode)) {
            Some(mode) => Failure::new(A::Vendor::NOT_SUPPORTED, Cause::NotInNodes(mode)),
            None if self.covers_nothing => Failure::new(A::Vendor::INVALID_VALUE, Cause::EmptyNode),
            None => return Ok(()),
        };
        Err(failure.named::<A>(K::DESCRIPTION.name))
    }
}
