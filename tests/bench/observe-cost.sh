# shellcheck shell=sh
# What observing adds to the round trip of a 1 ms loop on loopback, beside tcpdump -w. scripts/bench
# runs it in a network namespace. Only as a guest's scenario does it switch tracing on, and there
# its times are counts of instructions.

ROUNDS=${TAKTLAB_BENCH_ROUNDS:-9}
work=$(mktemp -d)
last_cpu=$(($(nproc) - 1))
ip link set lo up

loop() {
    takt-probe round-trip --udp 127.0.0.1:7788 --period 1ms --count 2000 --size 500 \
        --stamps none --fifo 10 --cpu 0 -o "$work/loop.takt" 2>/dev/null
    takt analyze "$work/loop.takt" | awk -v name="$1" \
        '$1 == "p50" && !done++ { gsub(",", "", $2); print $2 >> (ENVIRON["work"] "/" name) }'
}

# beside NAME WORD COMMAND...: the loop, once the command has said that word.
beside() {
    name=$1 word=$2
    shift 2
    : >"$work/said"
    "$@" >/dev/null 2>"$work/said" </dev/null &
    watcher=$!
    until grep -q "$word" "$work/said"; do
        kill -0 "$watcher"
        sleep 0.1
    done
    loop "$name"
    kill "$watcher"
    wait "$watcher"
}

cat >"$work/observe.toml" <<PLAN
name = "cost"
devices.here = { local = true, interface = "lo" }
test = { kind = "observe", device = "here", filter = "udp port 7788" }
PLAN
{ cat "$work/observe.toml" && echo 'trace = {}'; } >"$work/traced.toml"
plans=observe
[ ! -e /etc/taktlab-guest ] || plans="observe traced" ROUNDS=1

export work
takt-probe echo --udp 127.0.0.1:7788 --fifo 10 --cpu "$last_cpu" 2>/dev/null &
echo=$!
for _ in $(seq "$ROUNDS"); do
    loop alone
    beside tcpdump listening tcpdump -Z root -i lo -w "$work/all.pcap" udp port 7788
    for plan in $plans; do
        beside "$plan" Running takt run "$work/$plan.toml" --workspace "$work/runs.taktlab"
    done
done
kill "$echo"

median() { sort -n "$work/$1" | sed -n "$(((ROUNDS + 1) / 2))p"; }
for name in alone tcpdump $plans; do
    echo "$name $(median "$name") $(median tcpdump)"
done | awk '{ printf "Median round trip, %-8s %7.2f us; ratio to tcpdump -w %.2f\n", $1, $2 / 1000, $2 / $3 }'
rm -r "$work"
