//! What reaches the driver, and what each failure says, against the small library in native/fake_gpu.cpp.

use cuda_driver_sys::launch::{Error, Function, Launch};
use cuda_driver_sys::*;
use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

include!(concat!(env!("OUT_DIR"), "/fake_gpu.rs"));

/// Gives this executable the fake whenever it asks for a library, and whatever is installed.
#[unsafe(no_mangle)]
unsafe extern "C" fn dlopen(_file: *const c_char, flags: c_int) -> *mut c_void {
    let fake = concat!(env!("OUT_DIR"), "/fake_gpu.so\0");
    unsafe { libc::dlmopen(libc::LM_ID_BASE, fake.as_ptr().cast(), flags) }
}

const ARGUMENTS: sample::Arguments = sample::Arguments { values: null_mut(), count: 77 };

fn fake() -> Fake {
    Fake {
        name: c"sample".as_ptr(),
        parameters: 2,
        offsets: [0, 8, 12, 0],
        sizes: [8, 4, 4, 0],
        threads: 1024,
        registers: 32,
        static_shared_memory: 16384,
        allowed_shared_memory: 32768,
        ..Fake::default()
    }
}

/// The fake after it has been used as a module, and the outcome.
fn with(
    mut fake: Fake,
    call: impl FnOnce(Function<sample::Arguments>) -> Result<(), Error>,
) -> (Fake, Result<(), Error>) {
    let outcome = unsafe { Function::get((&raw mut fake).cast()) }.and_then(call);
    (fake, outcome)
}

fn launched(launch: Launch) -> Fake {
    let (fake, outcome) = with(fake(), |function| unsafe { function.run(&launch, ARGUMENTS) });
    outcome.map(|()| fake).unwrap()
}

/// What follows the name and the status in the error of a launch that the driver refuses.
fn cause(fake: Fake, launch: Launch) -> String {
    let refusing = Fake { status: CUDA_ERROR_INVALID_VALUE, ..fake };
    let message =
        with(refusing, |function| unsafe { function.run(&launch, ARGUMENTS) }).1.unwrap_err().to_string();
    message
        .strip_prefix("`sample` failed with CUDA_ERROR_INVALID_VALUE (1)")
        .unwrap()
        .trim_start_matches(": ")
        .into()
}

#[test]
fn the_sizes_and_the_arguments_arrive() {
    let Fake { last, second_argument, .. } = launched(Launch::new((2, 3), [4, 5, 6]).shared_memory(7));
    let sizes = [last.gridDimX, last.gridDimY, last.gridDimZ, last.blockDimX, last.blockDimY, last.blockDimZ];
    assert_eq!((sizes, last.sharedMemBytes, last.numAttrs, second_argument), ([2, 3, 1, 4, 5, 6], 7, 0, 77));
}

#[test]
fn every_option_arrives() {
    let mut priority = CUlaunchAttribute { id: CU_LAUNCH_ATTRIBUTE_PRIORITY, ..Default::default() };
    priority.value.priority = -3;
    let launch = Launch::new(4, 1).cluster((2, 3, 4)).cooperative().dependent();
    let Fake { last, attributes, .. } = launched((0..8).fold(launch, |launch, _| launch.attribute(priority)));
    let [cluster, cooperative, dependent, raw @ .., _] = attributes;
    assert_eq!(
        (last.numAttrs, cluster.id, cooperative.id, dependent.id),
        (
            11,
            CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
            CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
            CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION
        )
    );
    unsafe {
        let size = cluster.value.clusterDim;
        assert_eq!([size.x, size.y, size.z], [2, 3, 4]);
        assert_eq!(
            [cooperative.value.cooperative, dependent.value.programmaticStreamSerializationAllowed],
            [1, 1]
        );
        assert_eq!(raw.map(|it| (it.id, it.value.priority)), [(priority.id, -3); 8]);
    }
    let too_many = (0..9).fold(launch, |launch, _| launch.attribute(priority));
    assert_eq!(cause(fake(), too_many), "the launch has 9 raw attributes, and the limit is 8");
}

#[test]
fn the_null_stream_is_that_of_the_module() {
    let own = |launch: per_thread::launch::Launch| {
        with(fake(), |function| unsafe { function.run(&launch, ARGUMENTS) }).0.last.hStream
    };
    let (launch, other) = (per_thread::launch::Launch::new(1, 1), 0x1234 as CUstream);
    assert_eq!([own(launch), own(launch.stream(null_mut()))], [CU_STREAM_PER_THREAD; 2]);
    assert_eq!([own(launch.stream(other)), own(launch.stream(CU_STREAM_LEGACY))], [other, CU_STREAM_LEGACY]);
    let usual =
        [Launch::new(1, 1), Launch::new(1, 1).stream(other), Launch::new(1, 1).stream(other).cooperative()];
    assert_eq!(usual.map(|launch| launched(launch).last.hStream), [null_mut(), other, other]);
}

#[test]
fn a_length_is_never_cut_short() {
    let blocks = |len| launched(Launch::covering(len, 256)).last.gridDimX;
    assert_eq!([1, 256, 257, (1 << 32) + 1].map(blocks), [1, 1, 2, (1 << 24) + 1]);
    assert_eq!(launched(Launch::covering(0, 256)).launches, 0);
    for launch in [
        Launch::covering((1 << 40) + 1, 256),
        Launch::covering(usize::MAX, 1),
        Launch::new(1, 1).shared_memory((1 << 32) + 8),
    ] {
        let (fake, outcome) = with(fake(), |function| unsafe { function.run(&launch, ARGUMENTS) });
        assert_eq!((fake.launches, outcome.map_err(CUresult::from)), (0, Err(CUDA_ERROR_INVALID_VALUE)));
    }
}

#[test]
fn shared_memory_is_allowed_before_the_launch_and_only_if_it_must_be() {
    let allowed = |bytes| launched(Launch::new(1, 1).shared_memory(bytes)).allowed_shared_memory;
    assert_eq!([0, 32768, 32769, 96 << 10].map(allowed), [32768, 32768, 216064, 216064]);
}

#[test]
fn each_limit_is_given_with_both_figures() {
    let says = |launch, expected: &str| assert_eq!(cause(fake(), launch), expected);
    says(Launch::new(1, (64, 32)), "a block has 2048 threads, and the GPU's limit is 1024");
    says(
        Launch::new(1, [u32::MAX; 3]),
        &format!("a block has {} threads, and the GPU's limit is 1024", u64::MAX),
    );
    says(Launch::new(1, (1, 1, 65)), "a block has 65 threads along z, and the GPU's limit is 64");
    says(Launch::new((1, 0), 1), "the grid is empty: its size along y is 0, and the least is 1");
    says(Launch::covering(9, 0), "the block is empty: its size along x is 0, and the least is 1");
    says(Launch::new(1, 1).cluster(0), "the cluster is empty: its size along x is 0, and the least is 1");
    says(Launch::new((1, 65536), 1), "the grid has 65536 blocks along y, and the GPU's limit is 65535");
    says(
        Launch::covering(1 << 40, 2),
        "the grid has 549755813888 blocks along x, and the GPU's limit is 2147483647",
    );
    says(
        Launch::new(1, 1).shared_memory(216065),
        "a block needs 232449 bytes of shared memory, 216065 dynamic and 16384 static, and the GPU's limit is 232448",
    );
    says(
        Launch::new((4, 3), 1).cluster((2, 2)),
        "the grid has 3 blocks along y, which a cluster of 2 does not divide",
    );
    says(Launch::new(32, 1).cluster(16), "a cluster has 16 blocks, and the limit is 8");
    says(
        Launch::new(265, 1024).cooperative(),
        "the cooperative grid has 265 blocks, and the GPU can run 264 of them at once",
    );
    // Each of these is just within its limit, so no cause is made up.
    says(Launch::new(264, 1024).cooperative().shared_memory(216064).cluster(8), "");
    says(Launch::new((2147483647, 65535), (1, 1, 64)), "");
}

#[test]
fn a_kernel_has_limits_of_its_own() {
    assert_eq!(
        cause(Fake { threads: 384, registers: 168, ..fake() }, Launch::new(1, 1024)),
        "a block needs 172032 registers, 168 for each of 1024 threads, and the GPU's limit is 65536"
    );
    let bounded = cause(Fake { threads: 128, ..fake() }, Launch::new(1, 129));
    assert!(bounded.starts_with("a block has 129 threads, and the kernel's limit is 128"), "{bounded}");
    let in_pairs = Fake { required_cluster: 2, ..fake() };
    assert_eq!(
        [Launch::new(3, 1), Launch::new(4, 1).cluster(4)].map(|launch| cause(in_pairs, launch)),
        [
            "the grid has 3 blocks along x, which a cluster of 2 does not divide",
            "the cluster is [4, 1, 1], and the kernel's source demands [2, 1, 1]"
        ]
    );
}

#[test]
fn another_module_is_refused() {
    let says = |fake, expected: &str| {
        let message = with(fake, |_| Ok(())).1.unwrap_err().to_string();
        assert!(message.ends_with(expected), "{message}");
    };
    says(Fake { sizes: [8, 8, 0, 0], ..fake() }, "parameter 2 has 8 bytes in the module and 4 in Rust");
    says(
        Fake { offsets: [0, 16, 0, 0], ..fake() },
        "parameter 2 is at offset 16 in the module and 8 in Rust",
    );
    says(Fake { parameters: 3, ..fake() }, "it has 3 parameters in the module and 2 in Rust");
    says(Fake { parameters: 0, ..fake() }, "it has 0 parameters in the module and 2 in Rust");
    let mut other = Fake { name: c"other".as_ptr(), ..fake() };
    says(other, "CUDA_ERROR_NOT_FOUND (500): the module has nothing of that name");
    let error = unsafe { Function::<sample::Arguments>::from_raw((&raw mut other).cast()) }.unwrap_err();
    assert!(format!("{error:?}").ends_with("the function is another kernel"), "{error}");
}

#[test]
fn an_old_driver_still_launches() {
    assert_eq!(unsafe { cuInit(11040) }, CUDA_SUCCESS);
    assert_eq!(launched(Launch::new(1, 1).shared_memory(96 << 10)).launches, 1);
    assert_eq!(cause(fake(), Launch::new(2, 1).cluster(2)), "this GPU or toolkit has no clusters");
}
