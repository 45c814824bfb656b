# shellcheck shell=bash
# The guest's root file system: busybox, and this machine's own network tools.

# add_program ROOT FILE: into /opt/bin, with the shared libraries that it needs.
add_program() {
    local root=$1 program=$2 library
    install -D "$program" "$root/opt/bin/$(basename "$program")"
    for library in $(ldd "$program" 2>/dev/null | grep -o '[[:space:]]/[^ ]*'); do
        install -D "$library" "$root$library"
    done
}

# pack_initramfs FILE SCENARIO PROGRAM...: made anew for each boot, so it is never stale.
pack_initramfs() {
    local file=$1 scenario=$2 root=$1.root program
    shift 2
    need busybox:busybox-static cpio:cpio ip:iproute2 tc:iproute2 tcpdump:tcpdump
    mkdir -p "$root"/{bin,dev,etc,proc,results,run,sys,tmp,var}
    ln -s ../run "$root/var/run"
    for program in "$@" $(command -v busybox ip tc tcpdump); do
        add_program "$root" "$program"
    done
    ln -s ../opt/bin/busybox "$root/bin/sh"
    echo 'root:x:0:0::/:/bin/sh' >"$root/etc/passwd"
    echo 'root:x:0:' >"$root/etc/group"
    touch "$root/etc/taktlab-guest"
    cp -r "$KERNEL/modules" "$root/modules"
    cp "$GUEST_DIR/lab.sh" "$root/lab.sh"
    cp "$scenario" "$root/scenario.sh"
    install "$GUEST_DIR/init" "$root/init"
    (cd "$root" && find . | cpio --quiet -o -H newc -R 0:0) >"$file"
}
