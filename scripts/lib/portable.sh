# shellcheck shell=bash disable=SC2154
# Sourced, after build.sh and packages.sh, by the scripts that use toolchains other than the system's.
# All that they fetch goes into build-tools/.

# conda_prefix FOLDER PACKAGE... installs packages from conda-forge there, once.
conda_prefix() {
    local folder=$1
    shift
    [[ ! -f $folder/complete ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "This needs micromamba (https://mamba.readthedocs.io), to fetch from conda-forge: $*" >&2
        return 2
    fi
    rm -rf "$folder"
    micromamba create --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
    touch "$folder/complete"
}

# unpack_debian FOLDER ARCHITECTURE PACKAGE... unpacks Debian's packages and what they need there, once. The system's
# own packages and lists are left alone.
unpack_debian() {
    local folder=$1 architecture=$2 file
    shift 2
    [[ ! -f $folder/complete ]] || return 0
    mkdir -p "$folder"/apt/{lists,archives}/partial
    touch "$folder/apt/status"
    local options=(-qq "-oAPT::Architecture=$architecture" "-oAPT::Architectures=$architecture" -oDebug::NoLocking=1
        "-oAPT::Sandbox::User=$(id -un)" "-oDir::Cache=$folder/apt" "-oDir::State=$folder/apt"
        "-oDir::State::status=$folder/apt/status")
    apt-get "${options[@]}" update >&2
    apt-get "${options[@]}" install --yes --download-only --no-install-recommends "$@" >&2
    for file in "$folder"/apt/archives/*.deb; do
        dpkg-deb --extract "$file" "$folder"
    done
    rm -rf "$folder/apt"
    touch "$folder/complete"
}

# fetch_portable_toolchain PROCESSOR gets what scripts/cmake/portable.cmake uses: conda-forge's newest GCC and
# libraries, on glibc 2.28.
fetch_portable_toolchain() {
    local platform=linux-64 architecture=amd64
    [[ $1 == x86_64 ]] || platform=linux-aarch64 architecture=arm64
    ensure_packages "${build_packages[@]}"
    [[ $1 == "$(uname -m)" ]] || ensure_packages qemu-user
    conda_prefix "$root/build-tools/$1" "gxx_impl_$platform" "sysroot_$platform=2.28" fmt cli11 asio nlohmann_json \
        rapidjson
    # This GCC would have every program look for libraries in the toolchain's folder.
    sed -i 's/%{!static:-rpath [^}]*}//' "$root/build-tools/$1"/lib/gcc/*/*/specs
    # conda-forge has no static Mbed TLS.
    unpack_debian "$root/build-tools/$1-mbedtls" "$architecture" libmbedtls-dev
}

# build_portable PROCESSOR FOLDER TARGET [CMAKE_OPTION...]
build_portable() {
    local processor=$1
    shift
    fetch_portable_toolchain "$processor"
    build_in "$@" --no-warn-unused-cli "-DCMAKE_TOOLCHAIN_FILE=$root/scripts/cmake/portable.cmake" \
        "-DSLOTBENCH_PROCESSOR=$processor" -DSLOTBENCH_TESTS=OFF
}
