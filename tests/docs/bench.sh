# shellcheck shell=bash disable=SC2154  # tests/docs/commands sets the folders
# What the manual's commands expect to find: interfaces, plans, files and runs.

plans=$checkout/resources/plans
examples=$checkout/resources/examples

# eth0 is the client and the talker. The server, at its other end, also passes for a responder.
wire_bench() {
    ip netns add server
    ip -batch - <<EOF
link add eth0 type veth peer name eth0 netns server
address add 192.0.2.1/24 broadcast + dev eth0
address add 198.51.100.1/24 dev eth0
link set eth0 up
EOF
    ip -n server -batch - <<EOF
address add 192.0.2.11/24 broadcast + dev eth0
address add 192.0.2.2/24 dev eth0
address add 198.51.100.2/24 dev eth0
link set lo up
link set eth0 up
EOF
    await is_up eth0
}

# A shipped plan with its names, but short, local, and without what a namespace may not do. The
# guest's tests run those parts.
cut_down() {
    sed -E -e '/^\[tuning/,/^$/d' \
        -e '/^(tuning\.|test\.cpu|cpu|fifo|lock_memory|stamps|vlan|priority|stress|iperf3|pc) ?/d' \
        -e '/^test = \{ launch_time/d' \
        -e 's/ssh = "root@server"/local = true, netns = "server"/' \
        -e 's/ssh = "[^"]*"/local = true/; s/enp2s0/eth0/' \
        -e 's/count = [0-9]+/count = 50/; s/(duration|warm_up) = "[^"]*"/\1 = "150ms"/' \
        -e 's/^program = .*/program = ["takt-probe", "send", "--udp", "192.0.2.2:30200", "--count", "60000"]/' \
        -e '/^(\[trace\]|test\.fifo|test = \{ fifo)/d' \
        -e 's/^at = .*/every = "12h"/; s/^kind = "round-trip"/&\ntimeout = "100ms"/' "$1"
}

lay_out_files() {
    mkdir -p resources/plans scripts
    local plan
    for plan in "$plans"/*.toml; do
        cut_down "$plan" | tee "${plan##*/}" >"resources/plans/${plan##*/}"
    done
    # tests/install/first-run has the real one.
    ln -s "$build/bin/takt" scripts/run
    editcap "$examples/etf.pcap" capture.pcapng
    cp "$examples/etf.pcap" before-switch.pcap
    editcap -F nsecpcap -t 0.000003 before-switch.pcap after-switch.pcap
    seq 1000000 1000000 20000000 >sent.txt
    seq 1000900 1000000 20000900 >received.txt
    echo 'taprio num_tc 1 map 0 base-time 0 sched-entry S 1 300000 sched-entry S 0 700000' >taprio.txt
    seq -f 'ptp4l[%g.000]: master offset 12 s2 freq +0 path delay 500' 1 20 >ptp4l.log
    { echo rtt_us && seq 180 200; } >rtos.csv
}

start_responder() {
    ip netns exec server takt-probe echo --udp 0.0.0.0:7788 2>/dev/null &
    helpers+=($!)
    await is_bound 7788 -N server
}

start_tap() {
    ip netns exec server dumpcap -q -i eth0 -f 'udp port 7788' -w recording.pcapng 2>tap.log &
    helpers+=($!)
    await grep -qs '^File:' tap.log
}

tap_has_both_runs() {
    (($(capinfos -TrcM recording.pcapng 2>/dev/null | cut -f2) >= 100))
}

# prepare COMMAND: what a reader would have done, or had, by then.
prepare() {
    case $1 in
    *--dry-run*) ;;
    "takt run "*study-a.toml*) start_tap ;;
    "takt attach "*) await tap_has_both_runs && stop_helpers ;;
    "takt run "*study-d.toml* | "takt-probe round-trip "*) stop_helpers && start_responder ;;
    "takt import damaged.taktlab"*) takt import "$examples/etf.pcap" --workspace damaged.taktlab &>/dev/null ;;
    "dumpcap "*)
        takt-probe send --ethernet 02:00:00:00:00:02 -i eth0 --count 60000 2>/dev/null &
        helpers+=($!)
        ;;
    "takt history"*) [[ -n $(takt list --json | jq '.runs[]') ]] || run_line "takt monitor study-c.toml" ;;
    esac
    local name
    for name in RUN 'Last release'; do
        if [[ $1 == *"$name"* ]] && ! takt show "$name" &>/dev/null; then
            takt import "$examples/normal.pcap" --name "$name" &>/dev/null
        fi
    done
    [[ $1 != "takt "*" ETF "* ]] || takt show ETF &>/dev/null || takt example &>/dev/null
}
