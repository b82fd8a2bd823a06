# shellcheck shell=bash
# Runs an example and judges what it printed. A bundle has this file too, so it uses no other.

# How the examples say that there is no GPU, driver or runtime library. HIP 5.2 on AMD says "invalid device".
absence='(libcuda\.so\.1|libamdhip64\.so\.[0-9]+): cannot open shared object file.*'
absence+='|(CUDA_ERROR_(NO_DEVICE|STUB_LIBRARY)|(cuda|hip)Error(NoDevice|InsufficientDriver|StubLibrary)) \([0-9]+\)'
[[ -e /dev/kfd || -e /dev/nvidiactl ]] || absence+='|hipErrorInvalidDevice \(101\)'

# run_example PROGRAM: passes for the right result, and for the absence of a GPU that is not required.
run_example() {
    local name=${1##*/} api=cuda printed expected='^\[11\.0, 22\.0, 33\.0\]$' required=${GPU_TESTS_REQUIRE:-}
    [[ $name != *_hip ]] || api=hip
    [[ $name != device_query ]] || expected='^0: .*compute capability'
    [[ $name != libraries ]] || expected='256 of 256 values are right on .+$'
    if [[ $name == any_machine ]]; then
        # It says first why it passed over a vendor, and may fall back on the CPU only if no GPU is required.
        expected='\[11\.0, 22\.0, 33\.0\] on an [A-Z]+ GPU$'
        [[ $required == *[[:alpha:]]* ]] || expected+='|\[11\.0, 22\.0, 33\.0\] on the CPU$'
    fi
    if printed=$("$1" 2>&1); then
        [[ $printed =~ $expected ]] && echo "example $name: $printed" && return
    elif [[ $printed == *'a toolkit that has no nvcc' ]]; then
        echo "example $name: not run, $printed"
        return
    elif [[ ${required,,} != *$api* && $printed != *$'\n'* && $printed =~ ^cannot\ use\ [^:]*:\ (.*/)?($absence)$ ]]; then
        echo "example $name: not run, $printed"
        return
    fi
    echo "error: the example $name printed: $printed" >&2
    return 1
}
