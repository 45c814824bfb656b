# shellcheck shell=sh
# What a scenario on the virtual NIC can use inside the guest. takt runs in the first network
# namespace. It reaches `talker`, which has sim0, and `listener`, which has sim1, over real ssh.

TAP=/sys/kernel/debug/virtual_nic

# add_host NAME NUMBER
add_host() {
    ip netns add "$1"
    ip link add "to-$1" type veth peer name mgmt0 netns "$1"
    ip address add "10.0.$2.1/24" dev "to-$1"
    ip link set "to-$1" up
    ip -n "$1" -batch - <<END
address add 10.0.$2.2/24 dev mgmt0
link set mgmt0 up
link set lo up
END
    echo "10.0.$2.2 $1" >>/etc/hosts
    serve-ssh "$1"
}

start_bench() {
    mount -t debugfs debugfs /sys/kernel/debug
    cp /client/key /root/.ssh/id_ed25519
    chmod 600 /root/.ssh/id_ed25519
    cp /client/known_hosts /root/.ssh/
    # The post-quantum default is slow under emulation.
    echo 'KexAlgorithms curve25519-sha256' >/root/.ssh/config
    add_host talker 1
    add_host listener 2
}

# plug_end HOST INTERFACE NUMBER: without IPv6, which would send frames of its own accord.
plug_end() {
    ip link set "$2" netns "$1"
    ip -n "$1" -batch - <<END
link set $2 addrgenmode none
address add 192.0.2.$3/24 dev $2
link set $2 up
END
}

# plug PARAMETER...: a new pair of NICs, and an empty tap.
plug() {
    [ ! -d "$TAP" ] || rmmod virtual_nic
    insmod /virtual_nic.ko "$@"
    plug_end talker sim0 1
    plug_end listener sim1 2
}

# tell_nic PARAMETER VALUE
tell_nic() {
    echo "$2" >"/sys/module/virtual_nic/parameters/$1"
}

# on HOST COMMAND...
on() {
    ip netns exec "$@"
}

# shipped NAME PLAN COUNT [SED_EXPRESSION]: a shipped plan with our interface and that length.
# The one emulated CPU also serves both ends of ssh, and now and then delays etf's timer by over
# 150 µs. So margin and delta get 300 µs more.
shipped() {
    sed -E -e 's/"enp2s0"/"sim0"/' -e "s/^count = [0-9]+/count = $3/" \
        -e 's/margin = "400us"/margin = "700us"/; s/delta = "150us"/delta = "450us"/' \
        -e "${4-}" "/plans/$2.toml" >"$1.toml"
}

# write_plan NAME [TOP_LINE]: a short stream from the talker, and then standard input, in [test].
# Only with OVER_SSH does it pay for a login.
write_plan() {
    cat - >/tmp/rest
    talker='local = true, netns = "talker"'
    [ -z "${OVER_SSH-}" ] || talker='ssh = "root@talker", lease = "10s"'
    cat - /tmp/rest >"$1.toml" <<PLAN
name = "$1"
origin = "emulated"
counters = false
${2-}
devices.talker = { $talker, interface = "sim0" }
devices.listener = { local = true, netns = "listener", interface = "sim1" }
[test]
kind = "periodic"
sender = "talker"
address = "192.0.2.2:7788"
period = "${PERIOD:-1ms}"
duration = "${LENGTH:-200ms}"
priority = 3
fifo = 80
PLAN
}

# Lines for a plan's tuning.
# shellcheck disable=SC2034 # for the scenarios
MQPRIO='mqprio = { map = [2, 2, 1, 0, 2] }' ETF='etf = { class = 0, delta = "150us", offload = true }' \
    PHC2SYS='phc2sys = { steer = "nic" }'

# offload_plan NAME [TOP_LINE]: launch times in the NIC, and then standard input, in the tuning.
offload_plan() {
    cat - >/tmp/tuning
    write_plan "$@" <<PLAN
launch_time = true
stamps = "${STAMPS:-hardware}"
[tuning.talker]
$MQPRIO
$ETF
$(cat /tmp/tuning)
PLAN
}

# note_state FILE: all that a run might leave changed, as key=value lines.
note_state() {
    {
        on talker takt-probe clocks --interface sim0
        on listener takt-probe clocks --interface sim1 | sed 's/^/far_/'
        echo "qdiscs=$(on talker tc qdisc show dev sim0 | xargs)"
        echo "ethtool=$(on talker sh -c 'ethtool --show-eee sim0; ethtool -c sim0' 2>&1 | grep -E 'status|^rx-usecs:' | xargs)"
        echo "link=$(on talker cat /sys/class/net/sim0/carrier)"
        echo "processes=$(cat /proc/[0-9]*/stat 2>/dev/null | awk '
            $2 ~ /^.(ktimers|ksoftirqd|irq)\// { print $2, $41, $40 }
            $2 ~ /ptp4l|phc2sys|ntpd|chronyd|takt-probe/ && $3 != "Z" { print $2, ($3 == "T" ? "stopped" : "running") }' | sort | xargs)"
    } >"$1"
}

# takt_on COMMAND NAME [OPTION...]: leaves NAME.json, NAME.err and NAME.status.
takt_on() {
    command=$1 name=$2
    shift 2
    status=0
    takt "$command" "$name.toml" --workspace "$name.taktlab" --json "$@" >"$name.json" 2>"$name.err" </dev/null || status=$?
    echo "$status" >"$name.status"
}

# try COMMAND NAME [OPTION...]: the same, with NAME.before, NAME.after and the tap's NAME.truth.
try() {
    note_state "$2.before"
    takt_on "$@"
    note_state "$2.after"
    cp "$TAP/truth.txt" "$2.truth"
}

# Returns once so many of the probe's frames have passed the tap.
await_frames() {
    until [ "$(grep -c ' 7788$' "$TAP/truth.txt")" -ge "$1" ]; do
        sleep 0.25
    done
}
