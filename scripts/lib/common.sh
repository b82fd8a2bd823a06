# shellcheck shell=bash
# What every script needs: the checkout's root as the working directory, and messages.

set -euo pipefail
shopt -s inherit_errexit

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
cd "$root"

# Progress goes to stderr, because functions return their results on stdout.
say() { printf '==> %s\n' "$*" >&2; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# Debug information and incremental state slow a cold build, and a script's builds are seldom edited or debugged.
build_plainly() {
    export CARGO_INCREMENTAL=${CARGO_INCREMENTAL:-0} CARGO_PROFILE_DEV_DEBUG=${CARGO_PROFILE_DEV_DEBUG:-false}
}
