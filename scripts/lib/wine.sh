# shellcheck shell=bash
# Links Rust for MSVC without Microsoft's tools, and runs it under Wine. MinGW supplies the C library and the C++ compiler.

# use_wine: `cargo test --target x86_64-pc-windows-msvc` then works.
use_wine() {
    local work=${CARGO_TARGET_DIR:?}/wine mingw=x86_64-w64-mingw32 name headers builtins flags=()
    need_packages g++-mingw-w64-x86-64-win32 wine wine64
    mkdir -p "$work"
    $mingw-gcc -c "${root:?}/tests/windows/microsoft_runtime.c" -o "$work/microsoft_runtime.o"
    for name in kernel32 ntdll userenv ws2_32 dbghelp advapi32 shell32 user32 bcrypt; do
        ln -sf "$($mingw-gcc -print-file-name=lib$name.a)" "$work/$name.lib"
    done
    # rustc asks for this one, and the C library below has what it would.
    ln -sf kernel32.lib "$work/legacy_stdio_definitions.lib"
    for name in crt2.o crtbegin.o lib{mingw32,mingwex,ucrtbase,gcc,gcc_eh,stdc++,advapi32,shell32}.a; do
        flags+=("-Clink-arg=$($mingw-gcc -print-file-name="$name")")
    done
    flags+=(-Clinker=rust-lld "-Lnative=$work" -Clink-arg={-lldmingw,/nodefaultlib,"$work/microsoft_runtime.o"})
    flags+=(-Clink-arg=/alternatename:__image_base__=__ImageBase)
    CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}")
    export CARGO_ENCODED_RUSTFLAGS CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUNNER=wine
    export CC_x86_64_pc_windows_msvc=$mingw-gcc CXX_x86_64_pc_windows_msvc=$mingw-g++
    # For this target Debian's libclang finds neither MinGW's C++ library nor its own builtin headers.
    headers=$($mingw-g++ -print-file-name=include/c++)
    builtins=$(printf '%s\n' /usr/lib/llvm-*/lib/clang/* | sort --version-sort | tail -n 1)
    export BINDGEN_EXTRA_CLANG_ARGS="--target=x86_64-w64-windows-gnu -resource-dir $builtins"
    BINDGEN_EXTRA_CLANG_ARGS+=" -stdlib++-isystem $headers -stdlib++-isystem $headers/$mingw"
    export AR_x86_64_pc_windows_msvc=$work/llvm-lib
    # LLVM's archiver takes Microsoft's options under this name.
    ln -sf "$(rustc --print target-libdir)/../bin/llvm-ar" "$work/llvm-lib"
    export WINEPREFIX=$work/prefix WINEDEBUG=-all
    wineboot --init
    $mingw-gcc -shared "$root/tests/windows/bcryptprimitives.c" -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
}
