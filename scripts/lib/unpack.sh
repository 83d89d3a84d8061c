# shellcheck shell=bash
# Sourced, after packages.sh, by the tests that need a server. Installing its package would start it for the whole machine.

# unpack_packages FOLDER PACKAGE... lays the packages' files out in the folder, and installs the libraries that they need.
unpack_packages() (
    local folder=$1 package libraries=()
    shift
    mkdir -p "$folder"
    cd "$folder" || exit
    if ! apt-get download -qq "$@"; then
        as_root apt-get update -qq || true
        apt-get download -qq "$@"
    fi
    for package in ./*.deb; do
        dpkg -x "$package" .
        mapfile -t -O "${#libraries[@]}" libraries < <(dpkg-deb -f "$package" Depends | tr , '\n' |
            awk '$1 ~ /^lib/ && $1 !~ /^libjs-/ {print $1}')
    done
    ensure_packages "${libraries[@]}"
)
