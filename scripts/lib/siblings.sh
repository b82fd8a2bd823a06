# shellcheck shell=bash
# Binds and proves vendors' libraries. Each build script in tests/siblings becomes a crate, as a user would write it.

# library_wheels VERSION NAME PART...: a toolkit with these libraries. A PART with a `-` is a package of its own.
library_wheels() {
    local version=$1 name=$2 parts=cudart,nvcc,cccl packages=() part
    shift 2
    ((${version%%.*} < 13)) || parts+=,crt,nvvm
    for part; do
        if [[ $part == *-* ]]; then packages+=("$part"); else parts+=,$part; fi
    done
    install_once "cuda-$version-$name" "NVIDIA's wheels for CUDA $version with $*" \
        pip_into "cuda-toolkit[$parts]==$version.*" "${packages[@]}"
}

all_libraries() {
    library_wheels "${default_cuda:?}" libraries cublas curand cufft cusparse cusolver nvml cupti nvjitlink cufile nvtx npp \
        nvidia-cudnn-cu13 nvidia-nccl-cu13 nvidia-nvshmem-cu13 cutensor-cu13
}

# write_sibling NAME DIR
write_sibling() {
    local name=$1 dir=$2 script=${root:?}/tests/siblings/$1.rs base=cuda-runtime-sys
    # As the inside of a TOML string.
    local checkout=${root//\\/\\\\}
    checkout=${checkout//\"/\\\"}
    ! grep -q '::hip()' "$script" || base=hip-runtime-sys
    (($(wc -l <"$script") <= 12)) || die "$script has more than 12 lines"
    mkdir -p "$dir/src"
    cp "$script" "$dir/build.rs"
    # No lock file, so that this build meets the newest bindgen, as a new user's does.
    rm -f "$dir/Cargo.lock"
    {
        printf '[package]\nname = "%s-sys"\nedition = "2024"\n[workspace]\n' "$name"
        printf '[build-dependencies]\ncuda-hip-build = { path = "%s", features = ["check"] }\n' "$checkout/build-support"
        printf '[dependencies]\n%s.path = "%s"\n' $base "$checkout/$base"
        ! grep -q cublas_sys "$script" || printf 'cublas-sys.path = "%s"\n' "$checkout/examples/cublas-sys"
    } >"$dir/Cargo.toml"
    cat >"$dir/src/lib.rs" <<END
include!(concat!(env!("OUT_DIR"), "/$name.rs"));
#[cfg(test)]
mod check { include!(concat!(env!("OUT_DIR"), "/check.rs")); }
END
    local answers=$root/tests/siblings/answers
    [[ -e $answers/$name.rs ]] || name=any
    cat "$answers/$name.rs" >>"$dir/src/lib.rs"
}

# prove_crate NAME DIR [CARGO_ARGUMENTS...]: its tests, with the check's counts, and its documentation.
prove_crate() {
    local name=$1 arguments=(--manifest-path "$2/Cargo.toml" "${@:3}")
    cargo test --lib "${arguments[@]}" -- --nocapture --test-threads 1 |
        sed -E "s/^(test .* \.\.\. )?([0-9]+ mismatches)/ABI $name: \2/"
    RUSTDOCFLAGS=--deny=warnings cargo doc --no-deps "${arguments[@]}"
}

# prove_siblings NAME...
prove_siblings() {
    local name
    for name; do
        if [[ $name == cublas ]]; then
            prove_crate cublas "$root/examples/cublas-sys" --features check
        else
            write_sibling "$name" "${CARGO_TARGET_DIR:?}/siblings/$name"
            prove_crate "$name" "$CARGO_TARGET_DIR/siblings/$name"
        fi
    done
}
