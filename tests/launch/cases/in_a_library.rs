//! How the cases reach kernels and variables that are in a linked library.

use super::sys::launch::{Error, Launch, LinkedKernel, LinkedVariable, Variable};
use super::sys::per_thread;
use crate::api::{Executable, Graph, Node};

pub unsafe fn run(launch: Launch, arguments: impl LinkedKernel) -> Result<(), Error> {
    launch.run(arguments)
}

pub unsafe fn run_per_thread(
    launch: per_thread::launch::Launch,
    arguments: impl LinkedKernel,
) -> Result<(), Error> {
    launch.run(arguments)
}

pub unsafe fn add_node(
    launch: Launch,
    graph: Graph,
    after: &[Node],
    arguments: impl LinkedKernel,
) -> Result<Node, Error> {
    launch.add_node(graph, after, arguments)
}

pub unsafe fn update(
    launch: Launch,
    executable: Option<Executable>,
    node: Node,
    arguments: impl LinkedKernel,
) -> Result<(), Error> {
    match executable {
        Some(executable) => launch.update_executable(executable, node, arguments),
        None => launch.update_node(node, arguments),
    }
}

pub unsafe fn variable<V: LinkedVariable>() -> Variable<V> {
    Variable::linked().unwrap()
}

/// A launch that another thread can make. That thread has made no call before.
pub unsafe fn shared<K: LinkedKernel>(launch: Launch) -> impl Fn(K) + Sync {
    move |arguments| launch.run(arguments).unwrap()
}
