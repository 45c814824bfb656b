# shellcheck shell=sh
# The shipped plans on each kind of NIC, changed in their interface, length and margins.

# shellcheck source=tests/lab/guest/nic-bench.sh
. /nic-bench.sh
start_bench

# study_a NAME PARAMETER...
study_a() {
    study=$1
    shift
    plug "$@"
    shipped "$study" study-a 2000
    try run "$study"
    cp "$TAP/tap.pcapng" "$study.pcapng"
    cp "$TAP/live.pcap" "$study.pcap"
}

# As on a board, NTP is at work, and the reset comes late and leaves the far end deaf for a while.
cp /opt/bin/pretend-ntp /tmp/ntpd
/tmp/ntpd &
ntp=$!
sleep 1
study_a igb like=igb reset_delay_ms=30 deaf_ms=3000
kill "$ntp"
takt-probe clocks --set-pending 0,0

study_a stmmac like=stmmac clock_ahead_s=-1000000000
study_a igc like=igc clock_ahead_s=3600

plug like=careless
shipped careless study-a 200
try run careless
shipped careless-doctor study-a 200 '/^stamps/d'
try doctor careless-doctor
plug like=careless crystal_ppb=0,0
shipped careless-margins margin-finder 200 '/phc2sys/d; /^\[configurations.wakeup/,/^$/d
    s/^sweep.margin = .*/sweep.margin = ["400us"]/; s/^sweep.delta = .*/sweep.delta = ["25us", "150us"]/'
takt_on run careless-margins

plug like=igb
shipped doctor study-a 200 's/^eee = false/&\ncommands = { run = "echo hunter2 >\&2", undo = "true hunter2" }/'
printf '#!/bin/sh\nsleep 600\n' >/tmp/NetworkManager
chmod +x /tmp/NetworkManager
/tmp/NetworkManager &
manager=$!
try doctor doctor --report doctor.report
kill "$manager"

# The NIC takes 310 µs to fetch a frame, which a delta of 300 µs does not allow for.
plug like=stmmac fetch_ns=310000
shipped margins margin-finder 200 's/count = 60000/count = 200/; s/^sweep.margin = .*/sweep.margin = ["800us"]/
    s/^sweep.delta = .*/sweep.delta = ["300us", "650us", "700us"]/'
try run margins

plug like=stmmac
shipped two-queues etf-two-queues 200 '/^\[configurations.alone/,+1d'
try run two-queues

# A device with nothing but the small BusyBox, and then with study A's own tools beside it.
# shellcheck disable=SC2016 # for the inner shell
ip netns exec talker unshare -m sh -ec '
    for tool in tc ethtool phc2sys chrt; do cp "/opt/bin/$tool" /tmp/; done
    cp /opt/bin/dropbear /tmp/
    for folder in sbin usr/bin; do cp -a /small/$folder/* /small/bin/; done
    for applet in /small/bin/*; do [ ! -L "$applet" ] || ln -sf busybox "$applet"; done
    mkdir /tmp/tools
    cp /opt/bin/busybox /tmp/
    mount --bind /tmp/tools /opt/bin
    /tmp/busybox mount --bind /small/bin /bin
    exec /tmp/dropbear -s -E -p 2222 -r /etc/dropbear/talker -P /run/dropbear-small.pid'
printf 'Host small\n  HostName talker\n  Port 2222\n  HostKeyAlias talker\n' >>/root/.ssh/config
ssh small 'head -c 1 /proc/version' >small.head 2>&1 || true
shipped small-bare study-a 200 's/root@talker/small/; s/^eee = false/&\nvlan = { id = 2 }/'
takt_on doctor small-bare
cp /tmp/tc /tmp/ethtool /tmp/phc2sys /tmp/chrt /tmp/tools/
plug like=stmmac
shipped small study-a 200 's/root@talker/small/; /^\[configurations.normal/d'
try run small
