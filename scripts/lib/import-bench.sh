# shellcheck shell=bash
# CPU time and memory of `Bindings`, as a build script in a debug profile measures them of itself.

source scripts/lib/siblings.sh

# For each kind of declaration: how many the smaller header has, its first line, the line for each number, and its last
# line. In that line, @ is the number and ^ the one before.
kinds=(
    'enum class|1000||enum class E@ { A, B };|'
    'enum|1000||enum E@ { A@, B@ };|'
    'unnamed enum|1000||enum { A@ = @ };|'
    'enumerator|1000|enum E {|A@,|};'
    'struct|1000||struct S@ { int a; union { float b; char c; }; };|'
    'field|1000|struct S {|int a@;|};'
    'bit field|1000||struct S@ { int a : 3, b : 5; };|'
    'struct holding the one before|100|struct S0 { int a; };|struct S@ { S^ a; };|'
    'struct holding two of it|4|struct S0 { char a; };|struct S@ { S^ a, b; };|'
    'typedef of the one before|100|typedef int T0;|typedef T^ T@;|'
    'instance|1000|template <int N> struct V { int a[N]; };|typedef V<@> T@;|'
    'function|1000||int f@(int a, float *b);|'
    'kernel|1000||__global__ void k@(int a, float *b);|'
    'macro|1000||#define M@ (@ + 1)|'
    'constant|1000||constexpr int C@ = @;|'
    'namespace|1000||namespace n@ { struct S { int a; }; int f(S); }|'
)

# measuring NAME CHECKOUT
measuring() {
    mkdir -p "${work:?}/$1/src"
    touch "$work/$1/src/lib.rs"
    printf '[package]\nname = "%s"\nedition = "2024"\n[dependencies]\ncuda-runtime-sys.path = "%s"\n' "$1" "$2/cuda-runtime-sys" >"$work/$1/Cargo.toml"
    printf '[build-dependencies]\ncuda-hip-build.path = "%s"\n' "$2/build-support" >>"$work/$1/Cargo.toml"
    cp "${root:?}/peers/import.rs" "$work/$1/build.rs"
}

# measure NAME HEADER: CPU seconds and MiB.
measure() {
    touch "$work/$1/build.rs"
    HEADER=$2 cargo check --manifest-path "$work/$1/Cargo.toml" 2>&1 | sed -n 's/.*measured //p' | grep .
}

median() { sort -n | awk '{ line[NR] = $0 } END { print line[(NR + 1) / 2] }'; }

bench_import() {
    local kind name count first line last size figures
    CUDA_PATH=$(library_wheels "${default_cuda:?}" cublas cublas)
    export CUDA_PATH CARGO_TARGET_DIR=$root/target/bench-import
    git clone --quiet "$root" "$work/source"
    mkdir "$work/released-source"
    git archive "${releases[-1]:?}" | tar -x -C "$work/released-source"
    measuring ours "$work/source"
    measuring released "$work/released-source"

    echo "cuBLAS: the median ratio of CPU time, then ours and that of ${releases[-1]} in seconds"
    for _ in $(seq "${rounds:?}"); do
        echo "$(measure ours cublas_v2.h) $(measure released cublas_v2.h)" | awk '{ printf "  %.2f %s %s\n", $1 / $3, $1, $3 }'
    done | median

    echo "Ten times the declarations: CPU seconds and MiB before and after, and the two ratios"
    for kind in "${kinds[@]}"; do
        IFS='|' read -r name count first line last <<<"$kind"
        figures=''
        for size in "$count" $((count * 10)); do
            seq "$size" | awk -v first="$first" -v line="$line" -v last="$last" 'BEGIN { print first } END { print last }
                { text = line; gsub(/@/, $1, text); gsub(/\^/, $1 - 1, text); print text }' >"$work/ours/$size.h"
            figures+=" $(for _ in 1 2 3; do measure ours "$size.h"; done | median)"
        done
        awk -v name="$count x $name" '{ printf "  %-36s %5.2f %4d  %5.2f %4d  %4.1f %4.1f\n", name, $1, $2, $3, $4, $3 / $1, $4 / $2 }' <<<"$figures"
    done
}
