# shellcheck shell=bash
# Unpacks HIP from other Debian suites with private package lists, which leaves the system alone.

# private_apt DIR SUITE...: sets `apt` to the options that use those suites, as if nothing were installed.
private_apt() {
    local dir=$1 mirror suite
    shift
    # shellcheck disable=SC2016 # apt expands it
    mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
    [[ -n $mirror ]] || die "set DEBIAN_MIRROR to the address of a Debian archive"
    need_packages debian-archive-keyring
    mkdir -p "$dir"/{lists,archives}/partial
    for suite; do
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
    done >"$dir/sources.list"
    apt=(-o "Dir::Etc::SourceList=$dir/sources.list" -o Dir::Etc::SourceParts=/dev/null -o "Dir::State::Lists=$dir/lists"
        -o "Dir::Cache=$dir" -o Dir::State::Status=/dev/null -o APT::Sandbox::User=root)
    apt-get "${apt[@]}" update
}

# unpack APT_DIR DESTINATION
unpack() {
    find "$1/archives" -name '*.deb' -exec dpkg -x {} "$2" \;
    rm -r "$1"
}

# The headers and the libraries, which do not load without that suite's other libraries.
debian_hip_into() {
    local suite=$1 destination=$2 apt packages
    private_apt "$destination/apt" "$suite"
    mapfile -t packages < <(apt-cache "${apt[@]}" depends libamdhip64-dev | grep -oE 'lib(amdhip64-|hiprtc)[0-9]+$')
    (cd "$destination/apt/archives" && apt-get "${apt[@]}" download libamdhip64-dev "${packages[@]}")
    unpack "$destination/apt" "$destination"
}

# debian_hip VERSION
debian_hip() {
    local suite folder
    case $1 in
    5.2) suite=bookworm ;;
    5.7) suite=trixie ;;
    6.4) suite=sid ;;
    *) die "no Debian suite is known to carry HIP $1" ;;
    esac
    folder=$(install_once "hip-$1" "HIP $1 from Debian $suite" debian_hip_into "$suite")
    echo "$folder/usr"
}

# HIP 7 with its compiler and all that both need, down to glibc. It is laid out as AMD's ROCm is, twice: `rocm` has hipcc,
# and `rocm-clang` only amdclang++. `run` starts a program that loads the library.
whole_hip_into() {
    local destination=$1 final=${1%.partial} apt program name llvm
    local libraries=debian/usr/lib/x86_64-linux-gnu
    need_packages patchelf
    private_apt "$destination/apt" sid experimental
    apt-get "${apt[@]}" install --yes --download-only --no-install-recommends -t experimental hipcc libamdhip64-dev llvm-spirv-22
    unpack "$destination/apt" "$destination/debian"
    cd "$destination" || return
    llvm=$(echo debian/usr/lib/llvm-*)
    # A library's own run-time path would hide the programs'.
    patchelf --remove-rpath $libraries/lib{LLVM,clang-cpp}.so.[0-9]*
    for program in debian/usr/bin/{hipcc,hipconfig,llvm-spirv-*} "$llvm"/bin/{clang,clang-{offload,linker}-*,lld,llvm-*,*-arch,llc,opt}; do
        if [[ ! -L $program ]] && patchelf --print-interpreter "$program" &>/dev/null; then
            patchelf --set-interpreter "$final/$libraries/ld-linux-x86-64.so.2" --force-rpath --set-rpath "$final/$libraries" "$program"
        fi
    done
    # clang seeks its translator to SPIR-V beside itself.
    ln -sr debian/usr/bin/llvm-spirv-* "$llvm/bin"
    for name in rocm rocm-clang; do
        mkdir -p $name/{bin,include,lib,share}
        ln -sr debian/usr/include/hip $name/include
        ln -sr debian/usr/share/hip $name/share
        ln -sr "$llvm" $name/lib
        cp --link --no-dereference $libraries/lib{amdhip64,hiprtc}*.so* $name/lib
    done
    cp --link debian/usr/bin/hip{cc,config} rocm/bin
    ln -sr "$llvm/bin/clang" rocm-clang/bin/amdclang++
    # shellcheck disable=SC2016 # the script expands it
    printf '#!/bin/bash\nexec %q --library-path %q"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$@"\n' \
        "$final/$libraries/ld-linux-x86-64.so.2" "$final/$libraries" >run
    chmod +x run
}

whole_hip() { install_once hip-7.2 "HIP 7.2 and its compiler from Debian experimental" whole_hip_into; }
