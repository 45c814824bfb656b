# shellcheck shell=bash
# What the tests that are scripts share. Each is run as: SCRIPT BUILD_FOLDER [ARGUMENT...]
# Sourcing this moves the test into namespaces of its own, where it is root over a private network,
# and whatever it starts ends with it.
set -euo pipefail

skip() {
    echo "SKIPPED: $*"
    exit 77
}

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

if (($$ != 1)); then
    isolated=(unshare --map-root-user --net --mount --pid --mount-proc --kill-child)
    "${isolated[@]}" ip link set lo up 2>/dev/null || skip "this user may not make namespaces"
    exec "${isolated[@]}" "$0" "$@"
fi
ip link set lo up
mount -t tmpfs none /run
# Or it would show the machine's interfaces.
mount -t sysfs none /sys

# shellcheck disable=SC2034  # for the tests
checkout=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Process 1 gets only the signals that it handles.
trap 'exit 1' INT TERM
cd "$work"
export PATH=$PATH:/usr/sbin:/sbin
unset DISPLAY WAYLAND_DISPLAY

# For root, Wireshark 4.4 passes over the plug-ins in the home folder.
tshark() {
    unshare --map-user=1000 --map-group=1000 tshark "$@"
}

# Before anything of Taktlab's runs. Not sooner: a build needs the user's ccache, and the locale
# is part of its key.
use_empty_home() {
    mkdir "$work/home"
    export HOME=$work/home LC_ALL=C.UTF-8
    unset XDG_DATA_HOME XDG_CONFIG_HOME XDG_CACHE_HOME XDG_RUNTIME_DIR
    export -f tshark
}

# same WHAT FOUND EXPECTED
same() {
    [[ $2 == "$3" ]] || fail "$1 is '$2', not '$3'"
}

# holds WHAT TEXT PART
holds() {
    [[ $2 == *"$3"* ]] || fail "$1 lacks '$3':"$'\n'"$2"
}

# await COMMAND...
await() {
    local tries
    for ((tries = 0; tries < 1200; tries++)); do
        if "$@"; then return; fi
        sleep 0.05
    done
    fail "after a minute, still not: $*"
}

is_up() {
    [[ $(ip link show "$1") == *"state UP"* ]]
}

# is_bound UDP_PORT [SS_OPTION...]
is_bound() {
    [[ -n $(ss "${@:2}" -Hlun "sport = $1") ]]
}

# A program's commands, and the long options of a program or a command, from its help.
commands_of() {
    "$1" --help | awk 'tolower($0) ~ /commands:$/ { on = 1 } on && /^  [a-z]/ { print $1 }'
}

options_of() {
    "$@" --help | grep -oP '^ +(-\w, *)?\K--[\w-]+'
}

# One of the build's, from its CMake cache.
setting() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

install_to() {
    cmake --install "${2:-$build}" --prefix "$1" >/dev/null
}
