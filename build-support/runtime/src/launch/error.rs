//! The error of a launch, and the wording of its causes.

use super::builder::MOST_ATTRIBUTES;
use super::vendor::{Api, Mode, Status};
use core::fmt::{self, Debug, Display};

/// Why a kernel or a variable could not be used. It prints the name, the status and, if one is known, the cause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Error<S> {
    name: &'static str,
    status: S,
    cause: Option<Cause>,
}

impl<S: Copy> Error<S> {
    pub(super) fn new(name: &'static str, status: S) -> Self {
        Self { name, status, cause: None }
    }

    /// The name that the kernel or the variable has in Rust.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What the vendor's call returned. A mistake that was found before the call has the status for an invalid value,
    /// or for what is not supported.
    pub fn status(&self) -> S {
        self.status
    }
}

impl<S: Display> Display for Error<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` failed with {}", self.name, self.status)?;
        self.cause.iter().try_for_each(|cause| write!(f, ": {cause}"))
    }
}

/// The same as `Display`, because `unwrap` and `main` print this one.
impl<S: Display> Debug for Error<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl<S: Display> core::error::Error for Error<S> {}

/// An error that is still in the vendor's terms, and has no name yet.
pub struct Failure<S> {
    pub status: S,
    pub cause: Option<Cause>,
}

impl<S> Failure<S> {
    pub fn new(status: S, cause: Cause) -> Self {
        Self { status, cause: Some(cause) }
    }

    pub fn named<A: Api>(self, name: &'static str) -> Error<A::Status>
    where
        S: Into<Status<A>>,
    {
        Error { name, status: A::status(self.status.into()), cause: self.cause }
    }
}

impl<S> From<S> for Failure<S> {
    fn from(status: S) -> Self {
        Self { status, cause: None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Empty { what: &'static str, axis: usize },
    GridAxis { axis: usize, blocks: u64, limit: u64 },
    BlockAxis { axis: usize, threads: u32, limit: u32 },
    BlockThreads { threads: u64, limit: u32 },
    Registers { threads: u32, per_thread: u32, limit: u32 },
    KernelThreads { threads: u32, limit: u32, registers: u32 },
    SharedMemory { dynamic: usize, fixed: u32, limit: u32 },
    ClusterRemainder { axis: usize, grid: u64, cluster: u32 },
    ClusterBlocks { blocks: u64, limit: u32 },
    OtherCluster { given: [u32; 3], demanded: [u32; 3] },
    CooperativeBlocks { blocks: u64, limit: u64 },
    NoCode { compiled_for: &'static str, compute_capability: [u32; 2] },
    Unsupported(Mode),
    TooManyAttributes(usize),
    EmptyNode,
    NotInNodes(Mode),
    NodeKeepsItsOptions,
    NotInModule,
    OtherKernel,
    ParameterCount { in_rust: usize, loaded: usize },
    ParameterSize { index: usize, in_rust: usize, loaded: usize },
    ParameterOffset { index: usize, in_rust: usize, loaded: usize },
    VariableSize { in_rust: usize, loaded: usize },
}

impl Display for Cause {
    #[rustfmt::skip]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name_of = |axis: usize| ['x', 'y', 'z'][axis];
        match *self {
            Self::Empty { what, axis } =>
                write!(f, "the {what} is empty: its size along {} is 0, and the least is 1", name_of(axis)),
            Self::GridAxis { axis, blocks, limit } =>
                write!(f, "the grid has {blocks} blocks along {}, and the GPU's limit is {limit}", name_of(axis)),
            Self::BlockAxis { axis, threads, limit } =>
                write!(f, "a block has {threads} threads along {}, and the GPU's limit is {limit}", name_of(axis)),
            Self::BlockThreads { threads, limit } =>
                write!(f, "a block has {threads} threads, and the GPU's limit is {limit}"),
            Self::Registers { threads, per_thread, limit } => write!(
                f, "a block needs {} registers, {per_thread} for each of {threads} threads, and the GPU's limit is {limit}",
                threads * per_thread,
            ),
            Self::KernelThreads { threads, limit, registers } => write!(
                f, "a block has {threads} threads, and the kernel's limit is {limit}, set by its `__launch_bounds__` or its \
                    {registers} registers for each thread",
            ),
            Self::SharedMemory { dynamic, fixed, limit } => write!(
                f, "a block needs {} bytes of shared memory, {dynamic} dynamic and {fixed} static, and the GPU's limit is {limit}",
                dynamic as u128 + u128::from(fixed),
            ),
            Self::ClusterRemainder { axis, grid, cluster } =>
                write!(f, "the grid has {grid} blocks along {}, which a cluster of {cluster} does not divide", name_of(axis)),
            Self::ClusterBlocks { blocks, limit } =>
                write!(f, "a cluster has {blocks} blocks, and the limit is {limit}"),
            Self::OtherCluster { given, demanded } =>
                write!(f, "the cluster is {given:?}, and the kernel's source demands {demanded:?}"),
            Self::CooperativeBlocks { blocks, limit } =>
                write!(f, "the cooperative grid has {blocks} blocks, and the GPU can run {limit} of them at once"),
            Self::NoCode { compiled_for: "", compute_capability: [major, minor] } =>
                write!(f, "there is no code for this GPU, which has compute capability {major}.{minor}"),
            Self::NoCode { compiled_for, compute_capability: [major, minor] } => write!(
                f, "there is no code for this GPU, which has compute capability {major}.{minor}; the build has the architectures {compiled_for}",
            ),
            Self::Unsupported(mode) => write!(f, "this GPU or toolkit has no {}", plural_of(mode)),
            Self::TooManyAttributes(count) =>
                write!(f, "the launch has {count} raw attributes, and the limit is {MOST_ATTRIBUTES}"),
            Self::EmptyNode => write!(f, "the launch covers no elements, and a graph's kernel node cannot be empty"),
            Self::NotInNodes(mode) =>
                write!(f, "{} cannot be added to a graph as nodes; capture them from a stream", plural_of(mode)),
            Self::NodeKeepsItsOptions =>
                write!(f, "an update cannot change a node's cluster or attributes, or make it cooperative"),
            Self::NotInModule => write!(f, "the module has nothing of that name"),
            Self::OtherKernel => write!(f, "the function is another kernel"),
            Self::ParameterCount { in_rust, loaded } =>
                write!(f, "it has {loaded} parameters in the module and {in_rust} in Rust"),
            Self::ParameterSize { index, in_rust, loaded } =>
                write!(f, "parameter {} has {loaded} bytes in the module and {in_rust} in Rust", index + 1),
            Self::ParameterOffset { index, in_rust, loaded } =>
                write!(f, "parameter {} is at offset {loaded} in the module and {in_rust} in Rust", index + 1),
            Self::VariableSize { in_rust, loaded } => write!(f, "it has {loaded} bytes on the GPU and {in_rust} in Rust"),
        }
    }
}

fn plural_of(mode: Mode) -> &'static str {
    match mode {
        Mode::Cluster(_) => "clusters",
        Mode::Cooperative => "cooperative launches",
        Mode::Dependent => "dependent launches",
    }
}
