//! Memory, streams and graphs for the cases, through the calls in `api`.

use crate::api::*;
use cuda_hip_tests::check;
use std::ptr::null_mut;

/// Lists functions as cases, under the name of the module that they run in.
#[macro_export]
macro_rules! cases_of_this_module {
    ($needs:expr => $($function:ident),* $(,)?) => {
        vec![$({
            let name = format!("{}::{}", module_path!().split_once("::").unwrap().1, stringify!($function));
            cuda_hip_tests::Case::new(name, &$needs, || unsafe { $function() })
        }),*]
    };
}

pub struct Buffer<T> {
    pub pointer: *mut T,
    len: usize,
}

impl<T: Clone + Default> Buffer<T> {
    pub unsafe fn of(values: &[T]) -> Self {
        let mut pointer = null_mut();
        check!(allocate(&mut pointer, size_of_val(values)));
        check!(copy(pointer, values.as_ptr().cast(), size_of_val(values), ANY_DIRECTION));
        let buffer = Self { pointer: pointer.cast(), len: values.len() };
        // A copy to the device may return before it has arrived, and one from it cannot.
        buffer.values();
        buffer
    }

    pub unsafe fn values(&self) -> Vec<T> {
        let mut values = vec![T::default(); self.len];
        check!(copy(values.as_mut_ptr().cast(), self.pointer.cast(), size_of_val(&*values), ANY_DIRECTION));
        values
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        _ = unsafe { free(self.pointer.cast()) };
    }
}

/// Makes the runtime's context current on this thread, for the calls on modules.
pub unsafe fn enter_context() {
    check!(free(null_mut()));
}

/// The module stays loaded until the tests end.
pub unsafe fn loaded(image: &[u8]) -> Module {
    let mut module = null_mut();
    enter_context();
    check!(load(&mut module, image.as_ptr().cast()));
    module
}

pub unsafe fn with_a_stream<R>(work: impl FnOnce(Stream) -> R) -> R {
    let mut stream = null_mut();
    check!(create_stream(&mut stream));
    let result = work(stream);
    check!(destroy_stream(stream));
    result
}

pub unsafe fn captured(stream: Stream, work: impl FnOnce()) -> Graph {
    let mut graph = null_mut();
    check!(begin_capture(stream, CAPTURE_MODE));
    work();
    check!(end_capture(stream, &mut graph));
    graph
}

pub unsafe fn new_graph() -> Graph {
    let mut graph = null_mut();
    check!(create_graph(&mut graph, 0));
    graph
}

/// Instantiates the graph, lets `prepare` change the executable, and runs it.
pub unsafe fn run_graph(graph: Graph, prepare: impl FnOnce(Executable)) {
    let mut executable = null_mut();
    check!(instantiate(&mut executable, graph, 0));
    prepare(executable);
    check!(launch_graph(executable, null_mut()));
    check!(destroy_executable(executable));
}

#[track_caller]
pub fn assert_fails<T, E: ToString>(outcome: Result<T, E>, name: &str, cause: &str) {
    let message = outcome.err().expect("it succeeded").to_string();
    assert!(message.starts_with(&format!("`{name}` failed with ")) && message.contains(cause), "{message}");
    println!("\n    {message}");
}

#[allow(dead_code)] // HIP on AMD has no attributes
pub fn cluster_attribute(x: u32, y: u32, z: u32) -> cuda_runtime_sys::cudaLaunchAttribute {
    use cuda_runtime_sys::*;
    let mut raw = cudaLaunchAttribute { id: cudaLaunchAttributeClusterDimension, ..Default::default() };
    (raw.val.clusterDim.x, raw.val.clusterDim.y, raw.val.clusterDim.z) = (x, y, z);
    raw
}
