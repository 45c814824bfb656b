# shellcheck shell=bash
# The guest's root file system: real tools in /opt/bin, and busybox in /bin for the rest.

# busybox prefers its own applets to the PATH. So the shell, and whatever else starts other
# programs, is the real one too.
HOST_PROGRAMS=(busybox:busybox-static dash:dash ip:iproute2 tc:iproute2 tcpdump:tcpdump
    ethtool:ethtool {chrt,nsenter,setsid,taskset,unshare}:util-linux {env,nohup,timeout}:coreutils)

# add_libraries ROOT FILE: the shared libraries that the file needs.
add_libraries() {
    local root=$1 file=$2 needed library
    # A static program or a script needs none.
    needed=$(with_tool_libraries ldd "$file" 2>/dev/null) || return 0
    [[ $needed != *'not found'* ]] || fail "$file lacks a library:"$'\n'"$needed"
    while read -r library; do
        [[ -e $root${library#"$TOOLS"} ]] || install -D "$library" "$root${library#"$TOOLS"}"
    done < <(sed -En 's|^[^/]*(/.*) \(0x.*|\1|p' <<<"$needed")
}

# add_programs ROOT FILE...
add_programs() {
    local root=$1 program
    for program in "${@:2}"; do
        install -D "$program" "$root/opt/bin/${program##*/}"
        add_libraries "$root" "$program"
    done
}

# add_host_programs ROOT COMMAND:PACKAGE...
add_host_programs() {
    local pair
    need "${@:2}"
    for pair in "${@:2}"; do
        add_programs "$1" "$(command -v "${pair%:*}")"
    done
}

# make_root ROOT PROGRAM...: all but /init. Made anew for each boot, so it is never stale.
make_root() {
    local root=$1
    mkdir -p "$root"/{bin,dev,etc,proc,results,root,run,sys,tmp,usr,var}
    ln -s ../run "$root/var/run"
    # Where dropbear's and sudo's fixed PATH look first.
    ln -s ../opt/bin "$root/usr/bin"
    ln -s ../opt/bin "$root/usr/sbin"
    ln -s ../opt/bin/dash "$root/bin/sh"
    add_host_programs "$root" "${HOST_PROGRAMS[@]}"
    add_programs "$root" "$TOOLS"/usr/sbin/{ptp4l,phc2sys,irqbalance} "$GUEST_DIR"/commands/* "${@:2}"
    echo 'root:x:0:0::/root:/bin/sh' >"$root/etc/passwd"
    echo 'root:x:0:' >"$root/etc/group"
    echo '127.0.0.1 localhost guest' >"$root/etc/hosts"
    touch "$root/etc/taktlab-guest"
    cp -r "$KERNEL/modules" "$root/modules"
    cp "$GUEST_DIR"/{boot.sh,lab.sh} "$root/"
}

# pack_root ROOT FILE
pack_root() {
    need cpio:cpio
    # Whatever the umask was, plain users must get in, and dropbear and sudo must trust their files.
    chmod -R go=u,go-w "$1"
    (cd "$1" && find . | cpio --quiet -o -H newc -R 0:0) >"$2"
}
