# shellcheck shell=bash
# Sourced by the scripts that need Debian packages.

# What building and running slotbench needs. Clang compiles the kernels for CUDA.
# Mesa brings lavapipe, for machines without a GPU.
# shellcheck disable=SC2034
build_packages=(g++ clang cmake ninja-build glslang-tools libvulkan-dev libvulkan-volk-dev libcli11-dev libfmt-dev
    nlohmann-json3-dev rapidjson-dev libutfcpp-dev libasio-dev libboost-dev libmbedtls-dev mesa-vulkan-drivers)

# The same on other systems.
fedora_install="sudo dnf install gcc-c++ clang cmake ninja-build glslang vulkan-headers vulkan-volk-devel cli11-devel \
fmt-devel json-devel rapidjson-devel utf8cpp-devel asio-devel boost-devel mbedtls-devel libstdc++-static \
mesa-vulkan-drivers"
arch_install="sudo pacman -S --needed gcc clang cmake ninja glslang vulkan-headers volk cli11 fmt nlohmann-json \
rapidjson utf8cpp asio boost mbedtls vulkan-swrast"

as_root() {
    if [[ $EUID -eq 0 ]]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "This needs root, and sudo is missing. As root, run: $*" >&2
        return 1
    fi
}

# Installs those of the named packages that are missing. It prints only to stderr: stdout may be a result.
ensure_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. You need your system's packages for: $*" >&2
        return 0
    fi
    local package missing=()
    for package in "$@"; do
        if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null; then
            missing+=("$package")
        fi
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    echo "Installing: ${missing[*]}" >&2
    (
        flock 9 # apt fails if it is already running, as it may be for another of these scripts
        # One dead repository fails the update, though the others may have all that is needed.
        as_root apt-get update -qq || true
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    ) 9</var/lib/apt >&2 </dev/null
}

# Where it cannot install what the build needs, it prints the system's own command, until there is a build.
ensure_build_packages() {
    local install=""
    if ! command -v apt-get >/dev/null; then
        ! command -v dnf >/dev/null || install=$fedora_install
        ! command -v pacman >/dev/null || install=$arch_install
    fi
    # shellcheck disable=SC2154
    if [[ -z $install ]]; then
        ensure_packages "${build_packages[@]}"
    elif [[ ! -x $root/build/slotbench ]]; then
        printf 'If the build fails, install what it needs:\n    %s\n' "$install" >&2
    fi
}
