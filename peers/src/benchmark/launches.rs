//! Typed launches, beside the C++ in native/launches.cu and cudarc's builder.

use crate::fixture::Fixture;
use crate::measure::{Row, Unit, Work};
use crate::rows::c;
use cuda_driver_sys::launch as driver;
use cuda_runtime_sys::launch::Launch;
use cudarc::driver::{CudaContext, CudaFunction, CudaStream, LaunchConfig, PushKernelArg};
use std::ffi::c_void;
use std::sync::{Arc, LazyLock};

include!(concat!(env!("OUT_DIR"), "/launches.rs"));

/// Runs `prepare` once and `launch` in the loop. Both are timed.
macro_rules! typed {
    ($name:expr, |$it:ident| $(let $prepared:ident = $prepare:expr;)? => $launch:expr) => {{
        unsafe extern "C" fn work(fixture: *const c_void, times: usize) -> u32 {
            let $it = *fixture.cast::<Fixture>();
            $(let $prepared = $prepare;)?
            (0..times).any(|_| $launch.is_err()).into()
        }
        ($name, work as Work)
    }};
}

fn eight_of(it: &Fixture) -> eight::Arguments {
    let (out, in_) = (it.destination.cast(), it.source.cast());
    eight::Arguments { out, in_, len: 3, rows: 4, columns: 5, scale: 6.0, bias: 7.0, mode: 8 }
}

/// cudarc's safe types cannot adopt the fixture's handles, so it has a stream and a module of its own.
static CUDARC: LazyLock<(Arc<CudaStream>, [CudaFunction; 2])> = LazyLock::new(|| {
    let context = CudaContext::new(0).unwrap();
    let image = include_bytes!(concat!(env!("OUT_DIR"), "/launches.fatbin"));
    let module = context.load_module(cudarc::nvrtc::Ptx::from_binary(image.to_vec())).unwrap();
    (context.new_stream().unwrap(), ["empty", "eight"].map(|name| module.load_function(name).unwrap()))
});

/// It gets plain addresses, which spares it the events that it keeps for its slices.
unsafe extern "C" fn by_cudarc<const HAS_EIGHT: bool>(fixture: *const c_void, times: usize) -> u32 {
    let (it, (stream, functions)) = (*fixture.cast::<Fixture>(), &*CUDARC);
    let (out, input) = (it.destination as u64, it.source as u64);
    let configuration = LaunchConfig { grid_dim: (1, 1, 1), block_dim: (1, 1, 1), shared_mem_bytes: 0 };
    let has_failed = (0..times).any(|_| {
        let mut builder = stream.launch_builder(&functions[usize::from(HAS_EIGHT)]);
        if HAS_EIGHT {
            builder
                .arg(&out)
                .arg(&input)
                .arg(&3_usize)
                .arg(&4)
                .arg(&5)
                .arg(&6.0_f32)
                .arg(&7.0_f64)
                .arg(&8_i8);
        }
        builder.launch(configuration).is_err()
    });
    (has_failed || stream.synchronize().is_err()).into()
}

pub fn rows() -> Vec<Row> {
    let row = |name, contenders| Row { name, unit: Unit::Nanoseconds, times: 1000, threads: 1, contenders };
    vec![
        row(
            "typed launch, runtime, no arguments",
            vec![
                c!(c_empty_chevrons),
                typed!("Launch::run", |it| => Launch::new(1, 1).stream(it.stream).run(empty::Arguments {})),
            ],
        ),
        row(
            "typed launch, runtime, eight arguments",
            vec![
                c!(c_eight_chevrons),
                typed!("Launch::run", |it| => Launch::new(1, 1).stream(it.stream).run(eight_of(&it))),
            ],
        ),
        row(
            "typed launch, runtime, dynamic shared memory",
            vec![
                c!(c_shared_chevrons),
                typed!("Launch::run", |it| => {
                    Launch::new(1, 1).stream(it.stream).shared_memory(1024).run(empty::Arguments {})
                }),
            ],
        ),
        row(
            "typed launch, driver, no arguments",
            vec![
                c!(c_driver_launch),
                typed!("Function::run", |it| let function = driver::Function::from_raw(it.function).unwrap(); => {
                    function.run(&driver::Launch::new(1, 1).stream(it.stream), empty::Arguments {})
                }),
                ("cudarc's builder", by_cudarc::<false>),
            ],
        ),
        row(
            "typed launch, driver, eight arguments",
            vec![
                c!(c_eight_driver),
                typed!("Function::run", |it| let function = driver::Function::from_raw(it.eight).unwrap(); => {
                    function.run(&driver::Launch::new(1, 1).stream(it.stream), eight_of(&it))
                }),
                ("cudarc's builder", by_cudarc::<true>),
            ],
        ),
    ]
}
