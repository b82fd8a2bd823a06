//! The cases for every GPU.

use super::sys::launch::Launch;
use super::sys::per_thread;
use super::way::*;
use super::{
    Affine, STATIC_INTS, add, affine, apply, bounded, nothing, report_sizes, results, reverse, rotate,
};
use crate::api::{PER_THREAD_STREAM, destroy_graph};
use crate::support::*;
use cuda_hip_tests::{Case, assert_same, check};
use std::ptr::null_mut;

pub fn all() -> Vec<Case> {
    crate::cases_of_this_module! { [crate::GPU] =>
        sizes_in_three_dimensions,
        covering_any_length,
        threads_share_a_launch,
        static_and_dynamic_shared_memory,
        a_cooperative_grid,
        a_stream_under_capture,
        the_null_stream_per_thread,
        nodes_are_added_and_updated,
        variables_are_written_and_read,
        each_mistake_is_explained,
    }
}

fn adding(amount: i8, values: &Buffer<i32>, len: usize) -> add::Arguments {
    add::Arguments { values: values.pointer, len, amount: amount as _ }
}

unsafe fn sizes_in_three_dimensions() {
    let sizes = Buffer::of(&[0; 6]);
    run(Launch::new((2, 3, 4), [5, 6, 7]), report_sizes::Arguments { sizes: sizes.pointer }).unwrap();
    assert_eq!(sizes.values(), [2, 3, 4, 5, 6, 7]);
}

unsafe fn covering_any_length() {
    let values = Buffer::of(&[0; 1000]);
    for len in [0, 1, 256, 257, 1000] {
        run(Launch::covering(len, 256), adding(1, &values, len)).unwrap();
    }
    // Its arguments would change every value.
    run(Launch::covering(0, 256), adding(100, &values, 1000)).unwrap();
    assert_same("values", &values.values(), &[&[4][..], &[3; 255], &[2], &[1; 743]].concat());
}

unsafe fn threads_share_a_launch() {
    let (values, launch) = (Buffer::of(&[0; 8]), shared(Launch::new(1, 1)));
    std::thread::scope(|scope| {
        for index in 0..8 {
            let (address, launch) = (values.pointer.wrapping_add(index) as usize, &launch);
            scope.spawn(move || launch(add::Arguments { values: address as _, len: 1, amount: index as _ }));
        }
    });
    assert_eq!(values.values(), [0, 1, 2, 3, 4, 5, 6, 7]);
}

/// Reverses values through the kernel's static shared memory and this much dynamic.
pub unsafe fn reverse_with(bytes: usize, launch: impl FnOnce(Launch, reverse::Arguments)) {
    let len = STATIC_INTS + bytes as i32 / 4;
    let values = Buffer::of(&Vec::from_iter(0..len));
    launch(Launch::new(1, 256).shared_memory(bytes), reverse::Arguments { values: values.pointer, len });
    assert_same("values", &values.values(), &Vec::from_iter((0..len).rev()));
}

/// The second size passes 48 KB only with the static memory. It is captured, where a launch that fails cannot be made again.
unsafe fn static_and_dynamic_shared_memory() {
    reverse_with(1 << 10, |launch, arguments| run(launch, arguments).unwrap());
    reverse_with(40 << 10, |launch, arguments| {
        let graph =
            with_a_stream(|stream| captured(stream, || run(launch.stream(stream), arguments).unwrap()));
        run_graph(graph, |_| {});
        check!(destroy_graph(graph));
    });
}

unsafe fn a_cooperative_grid() {
    let values = Buffer::of(&[0, 1, 2, 3]);
    let outcome = run(Launch::new(4, 1).cooperative(), rotate::Arguments { values: values.pointer });
    if super::CAN_COOPERATE {
        assert_eq!(outcome.map(|()| values.values()), Ok(vec![1, 2, 3, 0]));
    } else {
        assert_fails(outcome, "rotate", "has no cooperative launches");
    }
}

unsafe fn a_stream_under_capture() {
    let values = Buffer::of(&[1, 2]);
    let graph = with_a_stream(|stream| {
        captured(stream, || run(Launch::covering(2, 32).stream(stream), adding(10, &values, 2)).unwrap())
    });
    assert_eq!(values.values(), [1, 2]);
    run_graph(graph, |_| {});
    assert_eq!(values.values(), [11, 12]);
    check!(destroy_graph(graph));
}

/// Only what goes to the thread's own stream is captured from it.
unsafe fn the_null_stream_per_thread() {
    let (values, launch) = (Buffer::of(&[0]), per_thread::launch::Launch::new(1, 1));
    let graph = captured(PER_THREAD_STREAM, || {
        run_per_thread(launch, adding(1, &values, 1)).unwrap();
        run_per_thread(launch.stream(null_mut()), adding(2, &values, 1)).unwrap();
    });
    assert_eq!(values.values(), [0]);
    run_graph(graph, |_| {});
    assert_eq!(values.values(), [3]);
    check!(destroy_graph(graph));
}

unsafe fn nodes_are_added_and_updated() {
    let (values, graph) = (Buffer::of(&[0; 3]), new_graph());
    let first = add_node(Launch::new(1, 3), graph, &[], adding(1, &values, 3)).unwrap();
    let second = add_node(Launch::new(1, 1), graph, &[first], adding(10, &values, 3)).unwrap();
    run_graph(graph, |_| {});
    assert_eq!(values.values(), [11, 1, 1]);
    update(Launch::new(2, 1), None, second, adding(20, &values, 3)).unwrap();
    run_graph(graph, |executable| {
        update(Launch::new(3, 1), Some(executable), first, adding(5, &values, 3)).unwrap()
    });
    assert_eq!(values.values(), [36, 26, 6]);
    assert_fails(
        add_node(Launch::covering(0, 1), graph, &[], nothing::Arguments {}),
        "nothing",
        "cannot be empty",
    );
    assert_fails(
        add_node(Launch::new(1, 2048), graph, &[], nothing::Arguments {}),
        "nothing",
        "has 2048 threads",
    );
    check!(destroy_graph(graph));
}

unsafe fn variables_are_written_and_read() {
    let (by, out) = (variable::<affine::Symbol>(), variable::<results::Symbol>());
    by.write(&Affine { scale: -3, offset: 0.5 }).unwrap();
    with_a_stream(|stream| {
        run(Launch::new(1, 3).stream(stream), apply::Arguments {}).unwrap();
        assert_eq!(out.stream(stream).read(), Ok([0.5, -2.5, -5.5]));
    });
    assert_eq!(by.read().map(|it| (it.scale, it.offset)), Ok((-3, 0.5)));
}

unsafe fn each_mistake_is_explained() {
    let says = |launch, cause| assert_fails(run(launch, nothing::Arguments {}), "nothing", cause);
    says(Launch::new(1, 2048), "a block has 2048 threads, and the GPU's limit is 1024");
    says(Launch::new(0, 1), "the grid is empty");
    says(Launch::covering(5, 0), "the block is empty");
    says(Launch::covering(1 << 42, 4), "the grid has 1099511627776 blocks along x, and the GPU's limit is ");
    says(Launch::new(1, 1).shared_memory(1 << 20), "a block needs 1048576 bytes of shared memory");
    says(Launch::new(1, 1).shared_memory(1 << 32), "a block needs 4294967296 bytes of shared memory");
    assert_fails(
        run(Launch::new(1, 256), bounded::Arguments {}),
        "bounded",
        "256 threads, and the kernel's limit is 128",
    );
    run(Launch::new(1, 128), bounded::Arguments {}).unwrap();
}
