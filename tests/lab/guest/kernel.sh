# shellcheck shell=bash
# The guest's kernel: the distribution's own, downloaded once and kept in the user's cache.
# GUEST_KERNEL may name another package, such as linux-image-6.12-rt-amd64.

# sch_netem is left out, so that tests have a real qdisc that the device lacks.
GUEST_MODULES=(virtio_pci virtio_blk virtio_net e1000e veth 8021q bridge macvlan
    sch_mqprio sch_etf sch_prio sch_taprio sch_cbs sch_tbf)

# The packages with a kernel version in their name that the given ones depend on.
versioned_dependencies() {
    LC_ALL=C apt-cache depends "$@" 2>/dev/null |
        sed -En 's/^ *Depends: (linux-(image|binary|modules)-[0-9].*)$/\1/p'
}

# Debian keeps the image and its modules in one package, Ubuntu in two.
kernel_packages() {
    local flavour image
    for flavour in ${GUEST_KERNEL:-linux-image-rt-amd64 linux-image-generic}; do
        image=$(versioned_dependencies "$flavour" | grep '^linux-image-') || continue
        echo "$image"
        versioned_dependencies "$image"
        return
    done
    fail "apt does not know ${GUEST_KERNEL:-linux-image-rt-amd64 or linux-image-generic}. Run 'apt-get update'."
}

# copy_modules UNPACKED RELEASE FOLDER: uncompressed, and numbered in the order of loading.
copy_modules() {
    local unpacked=$1 release=$2 folder=$3 needed module name number=100
    [[ -d $unpacked/lib/modules ]] || ln -sT usr/lib "$unpacked/lib"
    depmod -b "$unpacked" "$release" 2>/dev/null || fail "depmod cannot index Linux $release."
    needed=$(modprobe -C /dev/null -d "$unpacked" -S "$release" --show-depends -a \
        "${GUEST_MODULES[@]}") || fail "Linux $release lacks a module that the guest needs."
    mkdir "$folder"
    while read -r module; do
        name=$(basename "$module")
        case $module in
        *.xz) xz -dc "$module" ;;
        *.zst) zstd -qdc "$module" ;;
        *) cat "$module" ;;
        esac >"$folder/$((number++))-${name%.ko*}.ko"
    done < <(awk '$1 == "insmod" && !seen[$2]++ { print $2 }' <<<"$needed")
}

# download_kernel FOLDER: the folder appears whole, or not at all.
download_kernel() {
    local folder=$1 staging=$1.partial packages package image release
    need apt-cache:apt apt-get:apt dpkg:dpkg depmod:kmod modprobe:kmod xz:xz-utils zstd:zstd
    packages=$(kernel_packages)
    echo "Downloading the guest's kernel, once, into $folder"
    rm -rf "$staging"
    mkdir -p "$staging/kernel"
    for package in $packages; do
        (cd "$staging" && apt-get -q download "$package") ||
            fail "cannot download $package. Run 'apt-get update', and check the network."
        dpkg -x "$staging/$package"_*.deb "$staging/unpacked"
    done
    image=$(echo "$staging"/unpacked/boot/vmlinuz-*)
    release=${image##*/vmlinuz-}
    cp "$image" "$staging/kernel/vmlinuz"
    echo "$release" >"$staging/kernel/release"
    copy_modules "$staging/unpacked" "$release" "$staging/kernel/modules"
    mv "$staging/kernel" "$folder"
    rm -rf "$staging"
}

# Sets KERNEL to a folder that holds vmlinuz, release and modules/.
provide_kernel() {
    KERNEL=$(cache_folder kernel "${GUEST_MODULES[@]}" "${GUEST_KERNEL-}" "$(kernel_packages)")
    fill_once "$KERNEL" download_kernel
    if ! grep -q -- '-rt-' "$KERNEL/release"; then
        echo "This distribution has no linux-image-rt-amd64, so the guest is not PREEMPT_RT."
    fi
}
