# shellcheck shell=bash
# Makes a machine ready to build: uses what is installed, and installs the rest.

# shellcheck source=scripts/lib/install.sh
source "${root:?}/scripts/lib/install.sh"
# shellcheck source=scripts/lib/debian-hip.sh
source "$root/scripts/lib/debian-hip.sh"

default_cuda=13.0
# No HIP that Debian or Ubuntu ships compiles with CUDA 13.
cuda_under_hip=12.9
# The commits whose interface and saved bindings every later one must keep. Each wrote the next format of those.
# shellcheck disable=SC2034 # the scripts that source this use it
releases=(a53f1ab e55678f 2bce469)

doctor() { cargo run --quiet --package cuda-hip-build --no-default-features --bin cuda-hip-doctor -- "$@"; }

# Whether a toolkit is installed. One that a variable names wrongly stops the script, as it would a build.
is_installed() {
    local product=$1 variable
    shift
    doctor --root "$product" >/dev/null 2>&1 && return
    for variable; do
        [[ -z ${!variable:-} ]] || die "$(doctor --root "$product" 2>&1)"
    done
    return 1
}

set_up_cuda() {
    local config=.cargo/config.toml mark="# Written by scripts/lib/set-up.sh, because no CUDA toolkit was installed."
    local variables=(CUDA_PATH CUDA_HOME CUDA_ROOT CUDAToolkit_ROOT) variable chosen=''
    for variable in "${variables[@]}"; do chosen+=${!variable:-}; done
    # Without it, a toolkit that has been installed since is found. A variable may be meant for one run only.
    if [[ -z $chosen ]] && grep -qsxF "$mark" $config; then rm $config; fi
    is_installed cuda "${variables[@]}" && return
    local wheels
    wheels=$(cuda_wheels $default_cuda)
    if [[ -e $config ]]; then
        say "$config is yours, so for plain cargo commands set CUDA_PATH to $wheels"
        export CUDA_PATH=$wheels
    else
        # The last variable in the search order, so that any other overrides it.
        mkdir -p .cargo
        printf '%s\n[env]\nCUDAToolkit_ROOT = { value = "%s", relative = true }\n' "$mark" "${wheels#"$root/"}" >$config
    fi
}

# libclang-cpp, which other packages bring, is a different library.
has_libclang() {
    [[ -n ${LIBCLANG_PATH:-} ]] && return
    local pattern
    for pattern in /usr/{lib/llvm-'*'/lib,'lib*'}/libclang{,-'[0-9]*'}.so'*'; do
        compgen -G "$pattern" >/dev/null && return
    done
    return 1
}

set_up_compilers() {
    command -v cargo >/dev/null || die "cargo is not on PATH: install Rust"
    command -v "${CXX:-c++}" >/dev/null || need_packages g++
    has_libclang || need_packages libclang-dev
}

set_up() {
    set_up_compilers
    say "looking for toolkits"
    cargo build --quiet --package cuda-hip-build --no-default-features --bin cuda-hip-doctor
    set_up_cuda
    HIP_PLATFORM=amd is_installed hip HIP_PATH ROCM_PATH || need_packages libamdhip64-dev

    nvidia_settings=(HIP_PLATFORM=nvidia)
    HIP_PLATFORM=nvidia doctor --root hip >/dev/null 2>&1 || nvidia_settings+=("HIP_PATH=$(debian_hip 5.7)")
    [[ $(doctor || true) == *$'\nCUDA 1'[12].* ]] || nvidia_settings+=("CUDA_PATH=$(cuda_wheels $cuda_under_hip)")
}

# The HIP platform whose GPU this machine can have.
own_platform() { if [[ -e /dev/kfd ]]; then echo amd; else echo nvidia; fi; }

# on_platform amd|nvidia COMMAND...: runs a command with that HIP platform's settings.
on_platform() (
    platform=$1
    shift
    if [[ $platform == nvidia ]]; then
        # Cargo keeps what it builds through a wrapper apart, even through one that does nothing. So neither platform
        # rebuilds the other's copy of this workspace, and they share its dependencies.
        export "${nvidia_settings[@]}" RUSTC_WORKSPACE_WRAPPER=env
    else
        export "HIP_PLATFORM=amd"
    fi
    # A machine cannot be required to have the other vendor's GPU.
    if [[ $platform != "$(own_platform)" && -n ${GPU_TESTS_REQUIRE:-} ]]; then
        GPU_TESTS_REQUIRE=${GPU_TESTS_REQUIRE//[Hh][Ii][Pp]/}
    fi
    "$@"
)

# The test crate's features for a HIP platform.
features_for() { if [[ $1 == nvidia ]]; then echo nvidia,extras; else echo hip,extras; fi; }
