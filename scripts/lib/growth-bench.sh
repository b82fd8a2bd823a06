# shellcheck shell=bash
# What types and checks cost on sources beyond candle's. It uses the functions of kernel-bench.sh.

# in_crate NAME FEATURES BODY: a crate with that build script, whose Rust includes what that writes as `k`.
in_crate() {
    kernel_crate "$1" "cuda-runtime-sys.path = \"${work:?}/ours/cuda-runtime-sys\"" \
        "cuda-hip-build = { path = \"$work/ours/build-support\", features = [$2] }" "drop(sources); use cuda_hip_build::*; $3"
    rm "$work/$1"/src/*.cu*
}

start_growth() {
    git clone --quiet "${root:?}" "$work/ours"
    export CARGO_TARGET_DIR=$work/target CARGO_INCREMENTAL=0 CUDAARCHS=80
}

bench_many() {
    local kind count number name
    need_packages time
    start_growth
    echo "One file of kernels as a library, with its Rust: wall seconds, and the most megabytes of any one process"
    for count in 1 500 5000; do
        for kind in external static; do
            name=$kind-$count
            in_crate "$name" '' 'Kernels::cuda().file("src/k.cu").bindings(true).compile("k")'
            echo 'include!(concat!(env!("OUT_DIR"), "/k.rs"));' >"$work/$name/src/lib.rs"
            for number in $(seq $count); do
                echo "${kind#external} __global__ void k$number(int *p, float by) { *p = by * $number; }"
            done >"$work/$name/src/k.cu"
            (cd "$work/$name" && command time -o "$work/time" -f '%e %M' cargo build --release --quiet 2>"$work/errors") || die "$(cat "$work/errors")"
            # The first builds are for the dependencies.
            ((count == 1)) || awk -v name="$name" '{ printf "  %-16s %6.1f s %5d MB\n", name, $1, $2 / 1024 }' "$work/time"
        done
    done
}

bench_openvm() {
    local name round
    start_growth
    export_published_crates
    local kernels="let mut k = Kernels::cuda(); k.include(\"$OPENVM_CUDA_COMMON/include\").include(\"cuda/include\")"
    kernels+='.include("cuda/supra/include").flag("--expt-relaxed-constexpr").flag("-w").folder("cuda")'
    in_crate library '"check"' "$kernels.relocatable_device_code(true).compile(\"k\")"
    in_crate typed-library '"check"' "$kernels.relocatable_device_code(true).bindings(true).compile(\"k\")"
    in_crate modules '"check"' "$kernels.output(Output::Fatbin).compile_each()"
    in_crate typed-modules '"check"' "$kernels.output(Output::Fatbin).compile_each_into(\"k\")"
    in_crate checked '"check"' ''
    cp "$root/tests/openvm/check.rs" "$work/checked/build.rs"
    for name in {,typed-}{library,modules} checked; do
        cp -r "$OPENVM_CUDA_BACKEND"/{cuda,src} "$work/$name"
        # Its default features leave those out.
        rm -r "$work/$name"/{cuda/src/bn254_*,src/bin}
        : >"$work/$name/src/lib.rs"
    done
    in_crate warm-up '"check"' 'Kernels::cuda()'
    build warm-up
    for round in $(seq "${rounds:?}"); do
        say "round $round of $rounds"
        for name in library typed-library checked modules typed-modules; do
            ((round == 1)) || clean $name
            timed "cold-$name" $name
        done
        for name in library checked; do
            edit "$name" cuda/src/poly.cu
            timed "edited-$name" "$name"
        done
    done
    echo "Median wall time for openvm-cuda-backend: the work, compiling alone, and the median ratio [lowest, highest]"
    row "Cold, a library with types" cold-{typed-,}library
    row "Cold, modules with types" cold-{typed-,}modules
    row "Cold, Check" cold-{checked,library}
    row "One source edited, Check" edited-{checked,library}
}
