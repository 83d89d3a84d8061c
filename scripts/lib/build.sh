# shellcheck shell=bash
# Sourced by the scripts that build. Sets $root to the top of the source tree.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# build_in FOLDER TARGET [CMAKE_OPTION...] configures and builds, printing only to stderr.
# A new folder compiles each module as one unit, which is several times faster from scratch.
build_in() {
    local folder=$1 target=$2 first_time=()
    shift 2
    if [[ ! -f $folder/CMakeCache.txt ]]; then
        first_time=(-DCMAKE_UNITY_BUILD=ON)
        if command -v ninja >/dev/null; then
            first_time+=(-G Ninja)
        fi
    fi
    cmake -S "$root" -B "$folder" --log-level=WARNING "${first_time[@]}" "$@" >&2
    cmake --build "$folder" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}
