# shellcheck shell=bash
# Sourced by the scripts that build. Sets $root to the top of the source tree.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# build_in FOLDER TARGET [CMAKE_OPTION...] configures and builds, printing only to stderr.
build_in() {
    local folder=$1 target=$2 first_time=()
    shift 2
    if [[ ! -f $folder/CMakeCache.txt ]]; then
        ! command -v ninja >/dev/null || first_time+=(-G Ninja)
        [[ -z ${CI:-} ]] || first_time+=(-DSLOTBENCH_FEW_UNITS=ON) # CI builds once, from scratch
    fi
    cmake -S "$root" -B "$folder" --log-level=WARNING "${first_time[@]}" "$@" >&2
    cmake --build "$folder" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}
