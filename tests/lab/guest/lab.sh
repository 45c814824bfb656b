# shellcheck shell=sh
# What a scenario can use inside the guest: a link from v0 to v1, which is in a namespace of its
# own, the qdiscs of study A on v0, and recorded runs of the probe.

OWN_MAC=02:00:00:00:00:01
PEER_MAC=02:00:00:00:00:02
# shellcheck disable=SC2034 # for the scenarios
PEER_UDP=192.0.2.2:7788 PEER_UDP6='[2001:db8::2]:7788'

# Neighbours are fixed, so that no frame waits for ARP.
add_link() {
    ip netns add peer
    ip link add v0 address "$OWN_MAC" numtxqueues 4 numrxqueues 4 type veth \
        peer name v1 address "$PEER_MAC" numtxqueues 4 numrxqueues 4 netns peer
    ip address add 192.0.2.1/24 dev v0
    ip address add 2001:db8::1/64 dev v0 nodad
    ip -n peer address add 192.0.2.2/24 dev v1
    ip -n peer link set v1 up
    ip link set v0 up
    ip neighbour add 192.0.2.2 lladdr "$PEER_MAC" dev v0
    ip neighbour add 2001:db8::2 lladdr "$PEER_MAC" dev v0
    ip -n peer neighbour add 192.0.2.1 lladdr "$OWN_MAC" dev v1
}

make_link() {
    add_link
    # Until IPv6 has finished announcing itself.
    sleep 10
}

# Priority 3 goes to queue 0, priority 2 to queue 1, and the rest to queues 2 and 3.
use_mqprio() {
    # mqprio cannot be changed in place. There is nothing to delete the first time.
    tc qdisc del dev v0 root 2>/dev/null || true
    tc qdisc add dev v0 parent root handle 100 mqprio num_tc 3 \
        map 2 2 1 0 2 2 2 2 2 2 2 2 2 2 2 2 queues 1@0 1@1 2@2 hw 0
}

# use_etf DELTA_NS: mqprio, with etf on queue 0.
use_etf() {
    use_mqprio
    tc qdisc add dev v0 parent 100:1 etf clockid CLOCK_TAI delta "$1"
}

# listen FILE [TCPDUMP_OPTION...]: captures the probe's frames on v1, and sets $listener.
listen() {
    file=$1
    shift
    : >"$file.log"
    ip netns exec peer tcpdump -Z root -n -i v1 -s 256 -B 8192 \
        --time-stamp-precision=nano -w "$file" "$@" \
        'udp dst port 7788 or ether proto 0x88b5' 2>"$file.log" &
    listener=$!
    until grep -q listening "$file.log"; do
        kill -0 "$listener" || { cat "$file.log" && return 1; }
        sleep 0.1
    done
}

# start_run NAME PROBE_OPTION...: starts the capture and then the probe, and sets $probe.
start_run() {
    run=$1
    shift
    listen "$run.pcap"
    capture=$listener
    takt-probe send --fifo 80 --lock-memory --output "$run.takt" "$@" 2>"$run.summary" &
    probe=$!
}

# Leaves NAME.pcap, NAME.takt, NAME.summary, NAME.status and NAME.qdiscs.json.
finish_run() {
    status=0
    wait "$probe" || status=$?
    echo "$status" >"$run.status"
    # tcpdump is handed its frames up to a second late, and loses those it has not had yet.
    sleep 2.5
    kill "$capture"
    wait "$capture"
    tc -s -j qdisc show dev v0 >"$run.qdiscs.json"
}

record_run() {
    start_run "$@"
    finish_run
}
