//! The mistakes in a launch that must not compile.

use crate::project::*;

const SOURCE: &str = r#"
    extern "C" __global__ void clear(float *values) {}
    extern "C" __global__ void matmul(const float *a, const float *b, float *product) {}
    __constant__ float gain;"#;

pub fn mistakes_do_not_compile() {
    let project =
        Project::new(&(dependency("cuda-runtime-sys", &[]) + &dependency("cuda-driver-sys", &[])), "", "");
    project.write("src/k.cu", SOURCE);
    project.set_build(
        r#"let mut kernels = Kernels::cuda();
        kernels.file("src/k.cu").bindings(true).compile("linked");
        kernels.output(Output::Ptx).compile("module");"#,
    );
    let write = |statement: &str| {
        project.write(
            "src/main.rs",
            &format!(
                r#"#![allow(unused)]
                use cuda_driver_sys::launch::{{self as driver, Function}};
                use cuda_runtime_sys::launch::{{Launch, Variable}};
                mod linked {{ include!(concat!(env!("OUT_DIR"), "/linked.rs")); }}
                mod module {{ include!(concat!(env!("OUT_DIR"), "/module.rs")); }}
                unsafe fn launch(values: *mut f32, matmul: Function<module::matmul::Arguments>) {{
                    let (linked_launch, launch) = (Launch::new(1, 1), driver::Launch::new(1, 1));
                    unsafe {{ {statement}; }}
                }}
                fn main() {{}}"#
            ),
        )
    };
    write(
        "linked_launch.run(linked::clear::Arguments { values });
        matmul.run(&launch, module::matmul::Arguments { a: values, b: values, product: values });
        Variable::<linked::gain::Symbol>::linked().unwrap().write(&1.0)",
    );
    project.succeeds("cargo check");
    for (statement, error) in [
        ("matmul.run(&launch, module::clear::Arguments { values })", "mismatched types"),
        ("matmul.add_node(&launch, todo!(), &[], module::clear::Arguments { values })", "mismatched types"),
        ("linked_launch.run(linked::matmul::Arguments { a: values })", "missing fields"),
        ("linked_launch.run(linked::clear::Arguments { values: values.cast::<f64>() })", "mismatched types"),
        ("linked_launch.run(module::clear::Arguments { values })", "use `Function::get(module)`"),
        ("launch.run(linked::clear::Arguments { values })", "method `run` exists"),
        ("Variable::<module::gain::Symbol>::linked()", "LinkedVariable"),
        ("Variable::<linked::gain::Symbol>::linked().unwrap().write(&1.0_f64)", "mismatched types"),
    ] {
        write(statement);
        project.fails("cargo check").with(error).with("due to 1 previous error");
    }
}
