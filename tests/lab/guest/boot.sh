# shellcheck shell=sh
# The first steps of process 1, in both profiles.

export PATH=/opt/bin:/bin
/opt/bin/busybox --install -s /bin
# A test that takes a real tool away must not find busybox's in its place.
for program in /opt/bin/*; do
    [ ! -L "/bin/${program##*/}" ] || rm "/bin/${program##*/}"
done

mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t tracefs tracefs /sys/kernel/tracing
mount -t cgroup2 cgroup2 /sys/fs/cgroup
mount -t devtmpfs devtmpfs /dev
mkdir /dev/pts /run/irqbalance
mount -t devpts devpts /dev/pts
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
chmod 1777 /tmp
hostname guest

for module in /modules/*.ko; do
    insmod "$module"
done
ip link set lo up
