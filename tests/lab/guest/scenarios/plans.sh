# shellcheck shell=sh
# Plans whose counts must be exact. takt itself runs them in here, on the guest's own clock, and
# leaves what it printed as NAME.json and NAME.err, and the runs in NAME.taktlab.

# write_plan NAME: study A's devices and stream, and then standard input, which starts in [test].
write_plan() {
    cat - >"/tmp/$1.rest"
    cat - "/tmp/$1.rest" >"$1.toml" <<PLAN
name = "$1"
origin = "emulated"
devices.talker = { local = true, interface = "v0" }
devices.listener = { local = true, netns = "peer", interface = "v1" }
[test]
kind = "periodic"
sender = "talker"
address = "$PEER_UDP"
priority = 3
fifo = 80
lock_memory = true
PLAN
}

run_plan() {
    takt run "$1.toml" --workspace "$1.taktlab" --json >"$1.json" 2>"$1.err" </dev/null || true
}

MQPRIO='mqprio = { map = [2, 2, 1, 0, 2], queues = ["1@0", "1@1", "2@2"] }'
ETF='etf = { queue = 0, delta = "150us" }'

# through_etf NAME PERIOD COUNT
through_etf() {
    write_plan "$1" <<PLAN
period = "$2"
count = $3
launch_time = true
dscp = 46
[capture]
device = "listener"
[tuning.talker]
$MQPRIO
$ETF
PLAN
}

make_link

through_etf etf 1ms 1000
run_plan etf

# The probe is frozen from just after frame 19 until half a period after frame 119 was due.
through_etf stalled 200ms 140
listen /tmp/first-frames.pcap --immediate-mode -c 20
run_plan stalled &
runner=$!
until probe=$(probe-pid send --await-start); do
    kill -0 "$runner"
    sleep 0.1
done
# shellcheck disable=SC2154 # from listen
wait "$listener"
kill -STOP "$probe"
sleep 20.1
kill -CONT "$probe"
wait "$runner"

write_plan gates <<PLAN
period = "1ms"
count = 300
receiver = "listener"
[streams.open]
offset = "100us"
[streams.closed]
priority = 2
offset = "200us"
[streams.back]
sender = "listener"
receiver = "talker"
address = "192.0.2.1:7789"
offset = "800us"
[tuning.talker.taprio]
map = [2, 2, 1, 0, 2]
queues = ["1@0", "1@1", "2@2"]
base_time = 1000250000
schedule = [{ open = [0], for = "500us" }, { open = [1, 2], for = "500us" }]
[tuning.talker.cbs]
class = 1
bandwidth = "20Mbit"
frame = 1522
PLAN
run_plan gates

write_plan sweep <<PLAN
period = "1ms"
count = 400
[configurations.wakeup]
test.kind = "wakeup"
[configurations.etf]
test.launch_time = true
tuning.talker.$MQPRIO
tuning.talker.$ETF
sweep = { margin = ["5us", "400us", "600us"], delta = ["1us", "150us", "200us"] }
PLAN
run_plan sweep

write_plan tap <<PLAN
period = "1ms"
count = 200
[capture]
method = "tap-file"
[configurations.first]
[configurations.second]
[configurations.elsewhere]
test.address = "192.0.2.2:7000"
PLAN
listen tap.pcap
run_plan tap
sleep 2.5
kill "$listener"
wait "$listener"

# Its queue overflows before the socket does, and is still draining well after the last send.
write_plan shaped <<PLAN
period = "1ms"
count = 300
payload = 1000
receiver = "listener"
[tuning.talker]
tbf = { rate = "1Mbit", burst = 3000, latency = "400ms" }
PLAN
run_plan shaped

set-tai-offset 37
through_etf tai 1ms 200
run_plan tai
