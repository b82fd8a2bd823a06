//! What a -sys crate supplies. Each unsafe method is one or two calls of the vendor's, and has their safety contract.

#![allow(clippy::missing_safety_doc)]

use core::ffi::{CStr, c_void};
use core::fmt::{Debug, Display};

/// The API of one -sys crate: a vendor's calls, with that crate's statuses and attributes.
pub trait Api: 'static {
    type Vendor: Limits + Graphs;
    type Status: Copy + Debug + Display;
    type Attribute: Copy;

    fn status(status: Status<Self>) -> Self::Status;

    fn attribute(attribute: Self::Attribute) -> <Self::Vendor as Vendor>::Attribute;

    /// Copies between the host and the device in a stream, and waits for that stream.
    unsafe fn copy(
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
        stream: Stream<Self>,
    ) -> Result<(), Self::Status>;
}

/// An API that knows kernels and variables by their addresses in a linked library.
pub trait Libraries: Api {
    unsafe fn kernel(address: *const c_void) -> Result<<Self::Vendor as Vendor>::Kernel, Status<Self>>;

    /// Its address on the current device, and its size.
    unsafe fn variable(address: *const c_void) -> Result<(*mut c_void, usize), Status<Self>>;
}

pub type Status<A> = <<A as Api>::Vendor as Vendor>::Status;
pub type Stream<A> = <<A as Api>::Vendor as Vendor>::Stream;
pub type Module<A> = <<A as Api>::Vendor as Vendor>::Module;
pub type RawFunction<A> = <<A as Api>::Vendor as Vendor>::Function;
pub type Graph<A> = <<A as Api>::Vendor as Graphs>::Graph;
pub type Node<A> = <<A as Api>::Vendor as Graphs>::Node;
pub type Executable<A> = <<A as Api>::Vendor as Graphs>::Executable;

/// NVIDIA's driver or AMD's runtime.
pub trait Vendor: Sized {
    type Status: Copy + PartialEq;
    /// Its default is the null stream.
    type Stream: Copy + Default + PartialEq + Debug;
    type Module;
    type Function: Copy + Debug;
    /// A module's function, or a linked library's kernel.
    type Kernel: Copy + From<Self::Function>;
    type Attribute: Copy + Default;

    const INVALID_VALUE: Self::Status;
    const NOT_SUPPORTED: Self::Status;
    const NOT_FOUND: Self::Status;
    const NO_CODE_FOR_GPU: Self::Status;
    const PER_THREAD_STREAM: Self::Stream;
    /// The most threads that a whole grid can have along one axis.
    const THREADS_PER_AXIS: u64;

    /// `None` if the vendor cannot launch this kernel so.
    fn attribute(kernel: Self::Kernel, mode: Mode) -> Option<Self::Attribute>;

    unsafe fn launch(request: &Request<Self>, stream: Self::Stream) -> Result<(), Self::Status>;

    unsafe fn function(module: Self::Module, name: &CStr) -> Result<Self::Function, Self::Status>;

    /// `None` if the driver cannot tell.
    unsafe fn has_name(function: Self::Function, name: &CStr) -> Result<Option<bool>, Self::Status>;

    unsafe fn parameter(function: Self::Function, index: usize) -> Result<Parameter, Self::Status>;

    /// Its address and its size.
    unsafe fn variable(module: Self::Module, name: &CStr) -> Result<(*mut c_void, usize), Self::Status>;
}

/// A way to launch that a vendor may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Cluster([u32; 3]),
    Cooperative,
    Dependent,
}

/// What a driver says about one of a function's parameters.
pub enum Parameter {
    At { offset: usize, size: usize },
    PastTheLast,
    DriverCannotTell,
}

/// A launch in the vendor's own integers. The pointers are valid for as long as it lives.
pub struct Request<'a, V: Vendor> {
    pub kernel: V::Kernel,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_memory: u32,
    pub attributes: &'a [V::Attribute],
    /// The arguments for `kernelParams`.
    pub pointers: *mut *mut c_void,
    /// The same arguments as an `extra` buffer, with its size, if Rust has them where the GPU does.
    pub buffer: Option<(*const c_void, usize)>,
}

/// What the current GPU and a kernel allow.
pub trait Limits: Vendor {
    /// The dynamic shared memory that the kernel may have as it is set now. Each launch that has any asks, so it must be quick.
    unsafe fn allowed_shared_memory(kernel: Self::Kernel) -> Result<u32, Self::Status>;

    unsafe fn allow_shared_memory(kernel: Self::Kernel, bytes: u32) -> Result<(), Self::Status>;

    fn device() -> Result<DeviceLimits, Self::Status>;

    unsafe fn kernel(kernel: Self::Kernel) -> Result<KernelLimits, Self::Status>;

    /// How many blocks of this size one multiprocessor can run at once.
    unsafe fn resident_blocks(
        kernel: Self::Kernel,
        threads: i32,
        shared_memory: usize,
    ) -> Result<u32, Self::Status>;

    /// The most blocks of this size that a cluster can have.
    unsafe fn largest_cluster(
        kernel: Self::Kernel,
        block: [u32; 3],
        shared_memory: u32,
    ) -> Result<u32, Self::Status>;
}

/// The threads, the registers and the shared memory are those of one block.
pub struct DeviceLimits {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub threads: u32,
    pub registers: u32,
    pub shared_memory: u32,
    pub multiprocessors: u32,
    pub has_clusters: bool,
    pub compute_capability: [u32; 2],
}

pub struct KernelLimits {
    /// The most in one block.
    pub threads: u32,
    pub registers_per_thread: u32,
    pub static_shared_memory: u32,
    /// The cluster that its source demands.
    pub cluster: Option<[u32; 3]>,
}

/// The kernel nodes of graphs.
pub trait Graphs: Vendor {
    type Graph;
    type Node: Copy;
    type Executable;

    /// If it fails, the graph is as it was.
    unsafe fn add_node(
        graph: Self::Graph,
        dependencies: &[Self::Node],
        request: &Request<Self>,
    ) -> Result<Self::Node, Self::Status>;

    /// Sets everything but the attributes, in the executable if there is one and otherwise in the node's graph.
    unsafe fn update_node(
        executable: Option<Self::Executable>,
        node: Self::Node,
        request: &Request<Self>,
    ) -> Result<(), Self::Status>;

    fn nodes_can_have(mode: Mode) -> bool;

    unsafe fn node_has(node: Self::Node, mode: Mode) -> Result<bool, Self::Status>;
}
