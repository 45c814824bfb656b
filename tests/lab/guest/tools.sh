# shellcheck shell=bash
# Programs that would become services, or gain privileges, if they were installed on this machine.
# Their packages are unpacked into the user's cache instead.

TOOL_PACKAGES=(dropbear-bin linuxptp irqbalance sudo)

# The libraries that the tools need and that this machine has in no version.
missing_libraries() {
    LC_ALL=C apt-get --simulate --no-install-recommends install "${TOOL_PACKAGES[@]}" |
        sed -En 's/^Inst (lib[^ ]*) \(.*/\1/p'
}

# download_tools FOLDER: the folder appears whole, or not at all.
download_tools() {
    local folder=$1 staging=$1.partial libraries package
    need apt-get:apt dpkg:dpkg
    libraries=$(missing_libraries) ||
        fail "apt cannot find all of ${TOOL_PACKAGES[*]}. Run 'apt-get update'."
    echo "Downloading the guest's tools, once, into $folder"
    rm -rf "$staging"
    mkdir -p "$staging"
    # shellcheck disable=SC2086 # one word for each library
    (cd "$staging" && apt-get -q download "${TOOL_PACKAGES[@]}" $libraries) ||
        fail "cannot download the guest's tools. Run 'apt-get update', and check the network."
    for package in "$staging"/*.deb; do
        dpkg -x "$package" "$staging/unpacked"
    done
    chmod u-s "$staging/unpacked/usr/bin/sudo"
    mv "$staging/unpacked" "$folder"
    rm -rf "$staging"
}

# Sets TOOLS to the root of the unpacked packages.
provide_tools() {
    TOOLS=$(cache_folder tools "${TOOL_PACKAGES[@]}")
    fill_once "$TOOLS" download_tools
}

# with_tool_libraries COMMAND...
with_tool_libraries() {
    local folders=$TOOLS/usr/lib/x86_64-linux-gnu:$TOOLS/lib/x86_64-linux-gnu:$TOOLS/usr/libexec/sudo
    LD_LIBRARY_PATH=$folders${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$@"
}
