# shellcheck shell=bash
# The virtual NIC of ../nic, built for the guest's kernel, and the programs that its tests need.

NIC_SOURCE=$GUEST_DIR/../nic
# No more than Yocto's BusyBox has, and only what a device needs for Taktlab.
SMALL_BUSYBOX=(STATIC LFS BUSYBOX SH_IS_ASH ASH_ECHO ASH_PRINTF ASH_TEST FEATURE_SH_MATH CAT CHMOD DD
    FALSE GREP HEAD ID IP FEATURE_IP_ADDRESS FEATURE_IP_LINK FEATURE_IP_ROUTE KILL LS MKDIR MKTEMP
    READLINK RM RMDIR SED SHA256SUM SHOW_USAGE SLEEP TRUE UNAME WC)

download_headers() {
    local release packages package
    release=$(<"$KERNEL/release")
    packages=$(LC_ALL=C apt-cache depends "linux-headers-$release" |
        sed -En 's/^ *Depends: (linux-(headers|kbuild)-.*)$/\1/p')
    # shellcheck disable=SC2086 # one word for each package
    (cd "$1" && apt-get -q download "linux-headers-$release" $packages) ||
        fail "cannot download the headers of Linux $release. Run 'apt-get update'."
    for package in "$1"/*.deb; do
        dpkg -x "$package" "$1/out"
    done
}

# Sets HEADERS and COMMON_HEADERS to the kernel's two folders of them.
provide_headers() {
    local folder
    folder=$(cache_folder headers "$(<"$KERNEL/release")")
    build_once "$folder" download_headers
    HEADERS=$folder/usr/src/linux-headers-$(<"$KERNEL/release")
    COMMON_HEADERS=$(dirname "$(find "$folder/usr/src" -maxdepth 2 -name Makefile -size +4 | head -n 1)")
}

build_nic() {
    need make:make gcc:gcc
    provide_headers
    cp "$NIC_SOURCE"/{Kbuild,*.[ch]} "$1"
    # Debian's own Makefile looks for the common one where its package would be installed.
    make -s -C "$HEADERS" -f "$COMMON_HEADERS/Makefile" M="$1" CONFIG_DEBUG_INFO_BTF_MODULES= modules ||
        fail "the virtual NIC does not build for Linux $(<"$KERNEL/release")."
    strip --strip-debug -o "$1/out/virtual_nic.ko" "$1/virtual_nic.ko"
}

build_small_busybox() {
    unpack_source "$1" busybox
    make -s -C "$1/source" allnoconfig >/dev/null 2>&1
    for option in "${SMALL_BUSYBOX[@]}"; do
        sed -i "s/^# CONFIG_$option is not set/CONFIG_$option=y/" "$1/source/.config"
    done
    make -s -C "$1/source" oldconfig </dev/null >/dev/null 2>&1
    make -s -C "$1/source" -j "$(nproc)" CONFIG_PREFIX="$1/out" install >"$1/log" 2>&1 ||
        fail "BusyBox does not build: see $1/log."
}

build_linuxptp() {
    unpack_source "$1" linuxptp "$GUEST_LINUXPTP"
    make -s -C "$1/source" -j "$(nproc)" ptp4l phc2sys >"$1/log" 2>&1 ||
        fail "linuxptp does not build: see $1/log."
    cp "$1"/source/{ptp4l,phc2sys} "$1/out"
}

# add_nic_bench ROOT: the module, ssh at both of its ends, the shipped plans, and in /small a
# BusyBox like Yocto's. With GUEST_LINUXPTP, a release of Debian, linuxptp is that release's.
add_nic_bench() {
    local root=$1 nic small linuxptp
    nic=$(cache_folder nic "$(cat "$KERNEL/release" "$NIC_SOURCE"/{Kbuild,*.[ch]})")
    build_once "$nic" build_nic
    small=$(cache_folder busybox "${SMALL_BUSYBOX[@]}")
    build_once "$small" build_small_busybox
    cp "$nic/virtual_nic.ko" "$GUEST_DIR/nic-bench.sh" "$root/"
    cp -a "$small" "$root/small"
    cp -r "$GUEST_DIR/../../../resources/plans" "$root/plans"
    cp "$TOOLS/usr/share/doc/linuxptp/configs/gPTP.cfg" "$root/etc/"
    add_host_programs "$root" ssh:openssh-client iperf3:iperf3
    mkdir "$root/client"
    add_ssh "$root" "$root/client"
    if [[ -n ${GUEST_LINUXPTP-} ]]; then
        linuxptp=$(cache_folder linuxptp "$GUEST_LINUXPTP")
        build_once "$linuxptp" build_linuxptp
        add_programs "$root" "$linuxptp"/*
    fi
}
