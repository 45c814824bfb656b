# shellcheck shell=sh
# A control loop with one planted fault at a time, observed by takt. It leaves what plans.sh does.

# observe NAME FAULT: standard input goes on in [test].
observe() {
    cat - >"/tmp/$1.rest"
    cat - "/tmp/$1.rest" >"$1.toml" <<PLAN
name = "$1"
origin = "emulated"
devices.controller = { local = true, interface = "v0" }
trace = {}
[test]
kind = "observe"
device = "controller"
filter = "udp port 30200"
trigger = "300us"
program = ["control-loop", "run", "192.0.2.2", "2400", "$2"]
fifo = 50
PLAN
    takt run "$1.toml" --workspace "$1.taktlab" --json >"$1.json" 2>"$1.err" </dev/null || true
}

# Above all else, as it stands for another machine.
respond() {
    ip netns exec peer chrt -f 90 control-loop respond 192.0.2.2 "$@" &
    responder=$!
}

make_link
respond

for fault in none compute fault sleep; do
    observe "loop-$fault" "$fault" </dev/null
done

chrt -f 70 control-loop plan &
planner=$!
observe loop-planner none <<PLAN
[configurations.plain]
[configurations.latency]
tuning.controller.cpu_latency = "0us"
[configurations.priority]
test.fifo = 80
PLAN
kill "$planner"

control-loop upload 192.0.2.2 &
uploader=$!
observe loop-queue none <<PLAN
[tuning.controller]
tbf = { rate = "10Mbit", burst = 1600, latency = "50ms" }
PLAN
# The queue has room for one of the uploader's frames, and no more.
observe loop-drop none <<PLAN
[tuning.controller]
tbf = { rate = "10Mbit", burst = 1500, latency = "1us" }
PLAN
kill "$uploader"

kill "$responder"
wait "$responder" || true
respond slow
observe loop-responder none </dev/null
kill "$responder"
