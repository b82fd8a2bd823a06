# shellcheck shell=bash
# Builds the programs in peers/.

# cuda-bindings reads its own variable, and needs curand.h from the same toolkit.
set_up_peers() {
    local wheels
    wheels=$(install_once cuda-13.0-curand "the headers that cuda-bindings needs" \
        pip_into 'cuda-toolkit[cudart,crt,cccl,curand]==13.0.*')
    export CUDA_TOOLKIT_PATH=$wheels/nvidia/cu13
}

# for_each_benchmark COMMAND: runs `COMMAND FOLDER CARGO_ARGUMENTS...` for each program.
for_each_benchmark() {
    local build=(build --release --manifest-path peers/Cargo.toml)
    set_up_peers
    "$1" cuda "${build[@]}" --bin beside_cudarc
    "$1" benchmarks/default "${build[@]}" --bin benchmark
    "$1" benchmarks/linked "${build[@]}" --bin benchmark --features linked
    on_platform nvidia "$1" benchmarks/hip "${build[@]}" --bin benchmark --no-default-features --features hip
}
