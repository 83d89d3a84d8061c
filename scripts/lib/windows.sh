# shellcheck shell=bash
# Sourced, after build.sh, by the scripts that cross-build for Windows.

# shellcheck disable=SC2034
windows_build_packages=(g++-mingw-w64-x86-64-posix)

# build_for_windows FOLDER TARGET [CMAKE_OPTION...]
build_for_windows() {
    # shellcheck disable=SC2154
    build_in "$@" --no-warn-unused-cli "-DCMAKE_TOOLCHAIN_FILE=$root/scripts/cmake/mingw-w64.cmake"
}
