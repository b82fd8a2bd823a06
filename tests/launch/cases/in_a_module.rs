//! How the cases reach kernels and variables that are in a module.

use super::sys::launch::{DeviceVariable, Error, Function, Launch, Variable};
use super::sys::{Kernel, per_thread};
use crate::api::{Executable, Graph, Module, Node};
use crate::support::{enter_context, loaded};
use std::sync::LazyLock;

fn module() -> Module {
    static MODULE: LazyLock<usize> = LazyLock::new(|| unsafe { loaded(super::IMAGE) } as usize);
    *MODULE as Module
}

pub unsafe fn run(launch: Launch, arguments: impl Kernel) -> Result<(), Error> {
    Function::get(module())?.run(&launch, arguments)
}

pub unsafe fn run_per_thread(
    launch: per_thread::launch::Launch,
    arguments: impl Kernel,
) -> Result<(), Error> {
    Function::get(module())?.run(&launch, arguments)
}

pub unsafe fn add_node(
    launch: Launch,
    graph: Graph,
    after: &[Node],
    arguments: impl Kernel,
) -> Result<Node, Error> {
    Function::get(module())?.add_node(&launch, graph, after, arguments)
}

pub unsafe fn update(
    launch: Launch,
    executable: Option<Executable>,
    node: Node,
    arguments: impl Kernel,
) -> Result<(), Error> {
    let function = Function::get(module())?;
    match executable {
        Some(executable) => function.update_executable(&launch, executable, node, arguments),
        None => function.update_node(&launch, node, arguments),
    }
}

pub unsafe fn variable<V: DeviceVariable>() -> Variable<V> {
    Variable::get(module()).unwrap()
}

/// A launch that another thread can make, of a function that is made from a raw one.
pub unsafe fn shared<K: Kernel>(launch: Launch) -> impl Fn(K) + Sync {
    let function = Function::from_raw(Function::<K>::get(module()).unwrap().raw()).unwrap();
    move |arguments| {
        enter_context();
        function.run(&launch, arguments).unwrap()
    }
}
