# shellcheck shell=bash
# Installs packages and toolkits. Each toolkit function prints the root that it made or found.

toolkits=${root:?}/.toolkits

# Installs those of the named distribution packages that are missing.
need_packages() {
    local missing=() package as_root=()
    command -v dpkg-query >/dev/null || die "install your distribution's equivalents of: $*"
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed' ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing from the distribution: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    ((EUID == 0)) || command -v sudo >/dev/null || die "there is no sudo, so as root run: apt-get install ${missing[*]}"
    # Finishes an installation that was interrupted.
    "${as_root[@]}" dpkg --configure --pending >&2
    "${as_root[@]}" apt-get update >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}" >&2
}

# install_once NAME DESCRIPTION COMMAND...: runs `COMMAND... DIR` unless NAME is there already.
# DIR gets its final name only when it is whole, so an interrupted run is simply repeated.
install_once() {
    local final=$toolkits/$1 description=$2
    shift 2
    mkdir -p "$toolkits"
    (
        flock 9
        [[ -d $final ]] && exit
        say "installing $description into $final"
        rm -rf "$final.partial"
        "$@" "$final.partial" >&2
        mv "$final.partial" "$final"
    ) 9>"$toolkits/lock"
    echo "$final"
}

pip_into() {
    python3 -m pip --version >/dev/null 2>&1 || need_packages python3-pip
    python3 -m pip install --no-compile --disable-pip-version-check "${@:1:$#-1}" --target "${!#}"
}

# cuda_wheels VERSION [PLATFORM]: VERSION is 13.0 or the like; PLATFORM is a wheel tag for cross builds.
cuda_wheels() {
    local version=$1 platform=${2:-} parts=cudart,nvcc,cccl,profiler,nvrtc options=()
    ((${version%%.*} < 13)) || parts+=,crt,nvvm
    [[ -z $platform ]] || options=(--platform "$platform" --only-binary :all:)
    install_once "cuda-$version${platform:+-$platform}" "NVIDIA's wheels for CUDA $version $platform" \
        pip_into "${options[@]}" "cuda-toolkit[$parts]==$version.*"
}

newest_cuda_version() {
    python3 -m pip index versions cuda-toolkit 2>/dev/null | sed -nE '1s/.*\(([0-9]+\.[0-9]+).*/\1/p'
}

conda_into() {
    command -v micromamba >/dev/null || die "this comes from conda-forge: install micromamba"
    micromamba create --yes --override-channels --channel conda-forge "${@:1:$#-1}" \
        --prefix "${!#}" --relocate-prefix "$(dirname "${!#}")/$(basename "${!#}" .partial)"
}

# The wheels before CUDA 13 have no nvcc; conda-forge's packages do.
cuda_conda() {
    install_once "cuda-$1-conda" "conda-forge's CUDA $1" conda_into "cuda-version=$1" \
        cuda-cudart-dev cuda-cudart-static cuda-driver-dev cuda-nvcc-tools cuda-nvcc-dev_linux-64 \
        cuda-nvvm-impl cuda-profiler-api cuda-cccl cuda-nvrtc-dev
}

# conda_gcc VERSION: prints the C++ compiler. Its C library is one that every nvcc can read.
conda_gcc() {
    echo "$(install_once "gcc-$1" "conda-forge's GCC $1" conda_into "gxx_linux-64=$1" sysroot_linux-64=2.28)/bin/x86_64-conda-linux-gnu-g++"
}

# conda_rust VERSION [TARGET]
conda_rust() {
    install_once "rust-$1${2:+-$2}" "conda-forge's Rust $1" conda_into "rust=$1" ${2:+"rust-std-$2=$1"}
}

# crate_into NAME VERSION DIR: the published source of a crate, by way of Cargo's own cache.
crate_into() {
    mkdir -p "$3/src"
    printf '[package]\nname = "fetch"\nedition = "2024"\n[workspace]\n[dependencies]\n%s = "=%s"\n' "$1" "$2" >"$3/Cargo.toml"
    touch "$3/src/lib.rs"
    cargo vendor --quiet --manifest-path "$3/Cargo.toml" "$3/all"
    mv "$3/all/$1" "$3/crate"
    rm -r "$3/all"
}

# published_crate NAME VERSION: the folder of its unchanged files.
published_crate() { echo "$(install_once "$1-$2" "$1 $2" crate_into "$1" "$2")/crate"; }

candle_sources() { echo "$(published_crate candle-kernels 0.11.1)/src"; }

cudarc_sources() { echo "$(published_crate cudarc 0.19.10)/src"; }

export_published_crates() {
    CANDLE=$(published_crate candle-kernels 0.11.1) SPPARK=$(published_crate sppark 0.1.16) BLST=$(published_crate blst 0.3.16)
    OPENVM_CUDA_BACKEND=$(published_crate openvm-cuda-backend 2.0.1) OPENVM_CUDA_COMMON=$(published_crate openvm-cuda-common 2.0.1)
    export CANDLE SPPARK BLST OPENVM_CUDA_BACKEND OPENVM_CUDA_COMMON
}

sccache_folder() { echo "$(install_once sccache "conda-forge's sccache" conda_into sccache)/bin"; }

# miri_into DIR: a home for rustup, so that the user's own toolchains are left alone.
miri_into() { RUSTUP_HOME=$1 rustup toolchain install nightly --no-self-update --profile minimal --component miri,rust-src; }
