# shellcheck shell=bash
# What both profiles of the guest need on this machine.

PATH=$PATH:/usr/sbin:/sbin
GUEST_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tests/lab/guest/kernel.sh
source "$GUEST_DIR/kernel.sh"
# shellcheck source=tests/lab/guest/tools.sh
source "$GUEST_DIR/tools.sh"
# shellcheck source=tests/lab/guest/packages.sh
source "$GUEST_DIR/packages.sh"
# shellcheck source=tests/lab/guest/nic.sh
source "$GUEST_DIR/nic.sh"
# shellcheck source=tests/lab/guest/ssh.sh
source "$GUEST_DIR/ssh.sh"
# shellcheck source=tests/lab/guest/initramfs.sh
source "$GUEST_DIR/initramfs.sh"

# With random addresses, QEMU would translate a program's code anew each time it starts.
KERNEL_OPTIONS='console=ttyS0 quiet panic=-1 norandmaps'

fail() {
    echo "guest: $*" >&2
    exit 1
}

# need COMMAND:PACKAGE...
need() {
    local pair
    for pair in "$@"; do
        command -v "${pair%:*}" >/dev/null ||
            fail "${pair%:*} is missing. Install the package ${pair#*:}."
    done
}

# cache_folder NAME CONTENT...: a change of the contents gives a new folder.
cache_folder() {
    echo "${XDG_CACHE_HOME:-$HOME/.cache}/taktlab/guest/$1-$(sha256sum <<<"${*:2}" | cut -c 1-12)"
}

# fill_once FOLDER FUNCTION [WORD...]: under a lock, since several guests may start at once.
fill_once() {
    local lock
    mkdir -p "${1%/*}"
    exec {lock}>"$1.lock"
    flock "$lock"
    [[ -d $1 ]] || "$2" "$1" "${@:3}"
    exec {lock}>&-
}

# Sets KERNEL, TOOLS and QEMU, a command that boots ./initramfs and writes ./console.log.
prepare_host() {
    [[ $(uname -m) == x86_64 ]] || fail "the guest runs this machine's programs, and needs x86-64."
    need qemu-system-x86_64:qemu-system-x86
    provide_kernel
    provide_tools
    # shellcheck disable=SC2034 # for run and start
    QEMU=(qemu-system-x86_64 -accel tcg -M q35 -cpu qemu64
        -nodefaults -display none -serial file:console.log
        -kernel "$KERNEL/vmlinuz" -initrd initramfs -append "$KERNEL_OPTIONS")
}
