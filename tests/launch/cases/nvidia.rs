//! The cases for what only NVIDIA has.

use super::portable::reverse_with;
use super::sys::launch::Launch;
use super::way::*;
use super::{
    add, cluster_attribute, double_afterwards, greedy, in_pairs, nothing, report_cluster, report_last, rotate,
};
use crate::api::{PER_THREAD_STREAM, begin_capture, destroy_graph, end_capture};
use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::Need::Attribute as Has;
use cuda_hip_tests::{Case, check};
use cuda_runtime_sys::{cudaDevAttrClusterLaunch, cudaGetLastError};
use std::ptr::null_mut;

pub fn all() -> Vec<Case> {
    let mut all = crate::cases_of_this_module! { [crate::GPU] =>
        more_threads_than_32_bits_count,
        the_null_stream_is_the_legacy_one,
        registers_and_resident_blocks_run_out,
    };
    // The GPUs that have clusters also have this much shared memory, and dependent launches.
    all.extend(crate::cases_of_this_module! { [crate::GPU, Has(cudaDevAttrClusterLaunch)] =>
        shared_memory_above_48_kb,
        clusters_by_option_and_by_attribute,
        a_node_keeps_its_cluster,
        a_dependent_launch,
        each_wrong_cluster_is_explained,
    });
    all
}

unsafe fn more_threads_than_32_bits_count() {
    let (last, len) = (Buffer::of(&[0]), (1 << 32) + 5);
    run(Launch::covering(len, 1024), report_last::Arguments { last: last.pointer, len }).unwrap();
    assert_eq!(last.values(), [len - 1]);
}

/// The legacy stream waits for the thread's own, which it may not do while that is captured.
unsafe fn the_null_stream_is_the_legacy_one() {
    run(Launch::new(1, 1), nothing::Arguments {}).unwrap();
    check!(begin_capture(PER_THREAD_STREAM, crate::api::CAPTURE_MODE));
    let outcome = run(Launch::new(1, 1), nothing::Arguments {});
    assert!(end_capture(PER_THREAD_STREAM, &mut null_mut()).result().is_err());
    _ = cudaGetLastError();
    assert_fails(outcome, "nothing", "(906)");
}

unsafe fn registers_and_resident_blocks_run_out() {
    let too_greedy = run(Launch::new(1, 1024), greedy::Arguments { values: null_mut() });
    assert_fails(too_greedy, "greedy", "for each of 1024 threads, and the GPU's limit is 65536");
    let too_many = run(Launch::new(100_000, 256).cooperative(), rotate::Arguments { values: null_mut() });
    assert_fails(too_many, "rotate", "the cooperative grid has 100000 blocks, and the GPU can run ");
}

unsafe fn shared_memory_above_48_kb() {
    reverse_with(96 << 10, |launch, arguments| run(launch, arguments).unwrap());
    reverse_with(200 << 10, |launch, arguments| {
        let graph = new_graph();
        add_node(launch, graph, &[], arguments).unwrap();
        run_graph(graph, |_| {});
        check!(destroy_graph(graph));
    });
}

unsafe fn clusters_by_option_and_by_attribute() {
    let (sizes, launch) = (Buffer::of(&[0; 3]), Launch::new((4, 6), 1));
    let arguments = report_cluster::Arguments { sizes: sizes.pointer };
    run(launch.cluster((2, 3)), arguments).unwrap();
    assert_eq!(sizes.values(), [2, 3, 1]);
    run(launch.attribute(cluster_attribute(4, 2, 1)), arguments).unwrap();
    assert_eq!(sizes.values(), [4, 2, 1]);
}

unsafe fn a_node_keeps_its_cluster() {
    let (sizes, graph) = (Buffer::of(&[0; 3]), new_graph());
    let arguments = report_cluster::Arguments { sizes: sizes.pointer };
    assert_fails(
        add_node(Launch::new(3, 1).cluster(2), graph, &[], arguments),
        "report_cluster",
        "does not divide",
    );
    assert_fails(
        add_node(Launch::new(2, 1).dependent(), graph, &[], arguments),
        "report_cluster",
        "capture them",
    );
    let mut nodes = 0;
    check!(cuGraphGetNodes(graph, null_mut(), &mut nodes));
    assert_eq!(nodes, 0);

    let node = add_node(Launch::new(4, 1).cluster(2), graph, &[], arguments).unwrap();
    for other in [Launch::new(4, 1).cluster(4), Launch::new(4, 1).cooperative()] {
        assert_fails(update(other, None, node, arguments), "report_cluster", "an update cannot change");
    }
    update(Launch::new(6, 1), None, node, arguments).unwrap();
    run_graph(graph, |executable| {
        update(Launch::new(8, 1).cluster(2), Some(executable), node, arguments).unwrap()
    });
    assert_eq!(sizes.values(), [2, 1, 1]);

    let values = Buffer::of(&[0, 1, 2]);
    add_node(Launch::new(3, 1).cooperative(), graph, &[], rotate::Arguments { values: values.pointer })
        .unwrap();
    run_graph(graph, |_| {});
    assert_eq!(values.values(), [1, 2, 0]);
    check!(destroy_graph(graph));
}

unsafe fn a_dependent_launch() {
    let values = Buffer::of(&[1, 2]);
    let both = |stream| {
        let launch = Launch::new(1, 2).stream(stream);
        run(launch, add::Arguments { values: values.pointer, len: 2, amount: 10 }).unwrap();
        run(launch.dependent(), double_afterwards::Arguments { values: values.pointer }).unwrap();
    };
    with_a_stream(both);
    assert_eq!(values.values(), [22, 24]);

    // Under capture the option shows, as the kind of the edge between the two.
    #[cfg(cuda_at_least = "12.3")]
    {
        let graph = with_a_stream(|stream| captured(stream, || both(stream)));
        let (mut edge, mut count) = (CUgraphEdgeData::default(), 1);
        check!(cuGraphGetEdges_v2(graph, &mut null_mut(), &mut null_mut(), &mut edge, &mut count));
        assert_eq!(u32::from(edge.type_), CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC.0);
        check!(destroy_graph(graph));
    }
}

unsafe fn each_wrong_cluster_is_explained() {
    let says = |launch, cause| assert_fails(run(launch, nothing::Arguments {}), "nothing", cause);
    says(Launch::new(5, 1).cluster(2), "the grid has 5 blocks along x, which a cluster of 2 does not divide");
    says(Launch::new(32, 1).cluster(32), "a cluster has 32 blocks, and the limit is 8");
    says(Launch::new(1, 1).cluster(0), "the cluster is empty");
    let says = |launch, cause| assert_fails(run(launch, in_pairs::Arguments {}), "in_pairs", cause);
    says(Launch::new(3, 1), "the grid has 3 blocks along x, which a cluster of 2 does not divide");
    says(Launch::new(4, 1).cluster(4), "the cluster is [4, 1, 1], and the kernel's source demands [2, 1, 1]");
}
