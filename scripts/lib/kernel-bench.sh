# shellcheck shell=bash
# Wall time of kernel builds, beside cudaforge and beside the released commit. Each figure is one `cargo build --release`
# of a crate whose dependencies are built already.

# kernel_crate NAME DEPENDENCIES BUILD_DEPENDENCIES BODY: `sources` in BODY lists the crate's .cu files.
kernel_crate() {
    local dir=${work:?}/$1
    mkdir -p "$dir/src"
    cp "${root:?}"/peers/kernels/* "$dir/src"
    touch "$dir/src/lib.rs"
    printf '[package]\nname = "%s"\nedition = "2024"\n[dependencies]\n%s\n[build-dependencies]\n%s\n' "$1" "$2" "$3" >"$dir/Cargo.toml"
    cat >"$dir/build.rs" <<END
fn main() {
    let files = std::fs::read_dir("src").unwrap().map(|entry| entry.unwrap().path());
    let mut sources: Vec<_> = files.filter(|file| file.extension().is_some_and(|it| it == "cu")).collect();
    sources.sort();
    $4;
}
END
}

# with_kernels NAME CALLS [CHECKOUT]
with_kernels() {
    local from=${3:-$work/ours}
    kernel_crate "$1" "cuda-runtime-sys = { path = \"$from/cuda-runtime-sys\", default-features = false }" \
        "cuda-hip-build.path = \"$from/build-support\"" "use cuda_hip_build::*; Kernels::cuda().files(sources).$2"
}

# with_cudaforge NAME CALL: with the same architecture, optimisation and stream mode, and every core.
with_cudaforge() {
    kernel_crate "$1" '' 'cudaforge = "=0.1.6"' \
        "cudaforge::KernelBuilder::new().source_files(sources).compute_cap(80).arg(\"-O3\").thread_percentage(1.0).$2"
}

build() { (cd "$work/$1" && cargo build --release --quiet 2>"$work/errors") || die "$(cat "$work/errors")"; }
clean() { (cd "$work/$1" && cargo clean --release --quiet --package "$1"); }
edit() { echo "// $RANDOM" >>"$work/$1/$2"; }

# timed LABEL NAME: adds one build's seconds to LABEL's.
timed() {
    local start=$EPOCHREALTIME
    build "$2"
    awk "BEGIN { print $EPOCHREALTIME - $start }" >>"$work/$1.seconds"
}

median() { sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)], all[1], all[NR] }'; }

# row TEXT LABEL OTHER_LABEL: each ratio is of two builds that ran one after the other.
row() {
    local ours other ratio lowest highest
    read -r ours _ < <(median <"$work/$2.seconds")
    read -r other _ < <(median <"$work/$3.seconds")
    read -r ratio lowest highest < <(paste "$work"/{"$2","$3"}.seconds | awk '{ print $1 / $2 }' | median)
    printf '  %-52s %6.2f s %6.2f s  %5.2f [%.2f, %.2f]\n' "$1" "$ours" "$other" "$ratio" "$lowest" "$highest"
}

# compiled_after TEXT COMMAND...: prints the sources that nvcc is run on after a change to the crate `logged`.
compiled_after() {
    : >"$work/log"
    "${@:2}"
    CMAKE_CUDA_COMPILER_LAUNCHER=$work/logger build logged
    printf '  %-52s %s\n' "$1" "$(sort "$work/log" | xargs | sed 's/^$/nothing/')"
}

bench_kernels() {
    local name round count
    need_packages ccache
    git clone --quiet "$root" "$work/ours"
    mkdir "$work/released"
    git archive "${releases[0]:?}" | tar -x -C "$work/released"
    export CARGO_TARGET_DIR=$work/target CARGO_INCREMENTAL=0 CUDAARCHS=80-real CCACHE_DIR=$work/ccache NVCC=$CUDA_PATH/bin/nvcc
    # Saved bindings keep bindgen's build out of the set-up. The released commit's serve both.
    CUDA_HIP_SAVE_BINDINGS=$work/bindings CARGO_TARGET_DIR=$root/target/bench cargo check --quiet --manifest-path "$work/released/cuda-runtime-sys/Cargo.toml"
    export CUDA_HIP_BINDINGS=$work/bindings

    local modules='per_thread_default_stream(true).output(Output::Ptx).compile_each()' library='per_thread_default_stream(true).compile("all")'
    with_kernels modules "$modules"
    with_kernels library "$library"
    with_kernels cached "$library"
    with_kernels logged "$modules"
    with_cudaforge forge-modules 'build_ptx().unwrap()'
    with_cudaforge forge-library 'build_lib(std::env::var("OUT_DIR").unwrap() + "/liball.a").unwrap();
        println!("cargo::rustc-link-search={}\ncargo::rustc-link-lib=static=all", std::env::var("OUT_DIR").unwrap())'
    with_candle candle "per_thread_default_stream(true).compile_each()"
    with_cudaforge forge-candle 'arg("--expt-relaxed-constexpr").arg("-std=c++17").build_ptx().unwrap()'
    rm "$work"/{,forge-}candle/src/*.cu
    for name in {,forge-}candle; do
        cp "$(candle_sources)"/{*.cuh,{affine,binary,cast,conv,fill,indexing,reduce,unary}.cu} "$work/$name/src"
    done
    with_kernels wide 'compile("one")'
    with_kernels wide-released 'compile("one")' "$work/released"
    find "$work"/wide*/src -name '*.cu' ! -name softmax.cu -delete
    for count in 20 200; do
        with_kernels "many-$count" "$modules"
        rm "$work/many-$count"/src/*.cu
        for name in $(seq $count); do echo "__global__ void k$name(int *p) { *p = $name; }" >"$work/many-$count/src/k$name.cu"; done
    done
    # shellcheck disable=SC2016 # the script expands it
    printf '#!/bin/sh\nfor last; do :; done\nbasename "$last" >>"%s"\nexec "$@"\n' "$work/log" >"$work/logger"
    chmod +x "$work/logger"

    say "building the dependencies"
    for name in {,forge-}{modules,library,candle}; do build "$name"; done
    for name in wide wide-released; do CUDAARCHS='' build $name; done
    CMAKE_CUDA_COMPILER_LAUNCHER=ccache build cached
    for round in $(seq "${rounds:?}"); do
        say "round $round of $rounds"
        # The short builds run more often, because one run says little.
        for name in {,}{,forge-}modules {,forge-}{library,candle}; do
            clean "$name"
            timed "cold-$name" "$name"
        done
        for name in {,,,,}{,forge-}modules {,,}{,forge-}library; do
            edit "$name" src/gelu.cu
            timed "edited-$name" "$name"
        done
        for name in {,forge-}candle; do
            edit "$name" src/cuda_utils.cuh
            # cudaforge would not see a header's change.
            [[ $name == candle ]] || clean "$name"
            timed "header-$name" "$name"
        done
        for name in {,}wide{,-released}; do
            edit "$name" src/softmax.cu
            CUDAARCHS='' timed "$name" "$name"
        done
        clean cached
        CMAKE_CUDA_COMPILER_LAUNCHER=ccache timed cached cached
    done
    for count in 20 200; do
        timed "cold-$count" "many-$count"
        edit "many-$count" build.rs
        timed "same-$count" "many-$count"
    done

    echo "Median wall time: ours, the other's, and the median ratio [lowest, highest]"
    row "Cold, 12 modules, against cudaforge" cold-{,forge-}modules
    row "Cold, a library, against cudaforge" cold-{,forge-}library
    row "Cold, 8 of candle-kernels, against cudaforge" cold-{,forge-}candle
    row "The same after their header is edited" header-{,forge-}candle
    row "One source edited, modules, against cudaforge" edited-{,forge-}modules
    row "One source edited, a library, against cudaforge" edited-{,forge-}library
    row "Default architectures, against the released commit" wide{,-released}
    row "A library from ccache, against cold" cached cold-library
    row "200 files against 20, cold" cold-{200,20}
    row "200 files against 20, build.rs edited" same-{200,20}
    echo "What is compiled after a change"
    CMAKE_CUDA_COMPILER_LAUNCHER=$work/logger build logged
    compiled_after "gelu.cu" edit logged src/gelu.cu
    compiled_after "reduce.cuh" edit logged src/reduce.cuh
    compiled_after "build.rs" edit logged build.rs
    # shellcheck disable=SC2016 # the inner shell expands them
    compiled_after "nothing, in cargo clippy" bash -c 'cd "$0" && CMAKE_CUDA_COMPILER_LAUNCHER=$1 cargo clippy --release --quiet' "$work/logged" "$work/logger"
    compiled_after "every file's date" touch "$work"/logged/src/*
    PATH=$PATH:/nowhere compiled_after "PATH, with build.rs" edit logged build.rs
}

# with_candle NAME CALLS: a crate of the files that candle-kernels makes PTX of.
with_candle() {
    with_kernels "$1" "flag(\"--expt-relaxed-constexpr\").flag(\"-std=c++17\").output(Output::Ptx).$2"
    rm "$work/$1"/src/*.cu*
    cp "$(candle_sources)"/*.cu* "$work/$1/src"
    rm "$work/$1/src/mmvq_gguf.cu"
}

bench_typed() {
    local name round
    git clone --quiet "$root" "$work/ours"
    export CARGO_TARGET_DIR=$work/target CARGO_INCREMENTAL=0 CUDAARCHS=90
    with_candle plain 'compile_each()'
    with_candle typed 'bindings(true).compile_each()'
    with_candle included 'bindings(true).compile_each()'
    for name in "$work"/included/src/*.cu; do
        name=$(basename "$name" .cu)
        echo "pub mod $name { include!(concat!(env!(\"OUT_DIR\"), \"/$name.rs\")); }"
    done >"$work/included/src/lib.rs"
    say "building the dependencies"
    for name in plain typed included; do
        sed -i 's/, default-features = false//' "$work/$name/Cargo.toml"
        build $name
    done
    for round in $(seq "${rounds:?}"); do
        say "round $round of $rounds"
        for name in plain typed included; do
            clean $name
            timed cold-$name $name
        done
        for name in {,,}{plain,typed,included}; do
            edit "$name" src/affine.cu
            timed "edited-$name" "$name"
            edit "$name" build.rs
            timed "same-$name" "$name"
        done
    done
    echo "Median wall time: with bindings, without, and the median ratio [lowest, highest]"
    for name in typed included; do
        row "Cold, $name" cold-{$name,plain}
        row "affine.cu edited, $name" edited-{$name,plain}
        row "build.rs edited, $name" same-{$name,plain}
    done
}
