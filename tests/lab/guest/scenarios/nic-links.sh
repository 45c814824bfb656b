# shellcheck shell=sh
# Links that reset, queues, interrupts and timestamps.

# shellcheck source=tests/lab/guest/nic-bench.sh
. /nic-bench.sh
start_bench

# Like systemd-networkd, it takes the address away with the carrier, and is slow to give it back.
plug like=igb link_ms=1000
echo "$PHC2SYS" | offload_plan address
(
    until [ "$(on talker cat /sys/class/net/sim0/carrier)" = 0 ]; do sleep 0.2; done
    ip -n talker address flush dev sim0
    sleep 12
    ip -n talker address add 192.0.2.1/24 dev sim0
) &
try run address

plug like=stmmac
write_plan silent </dev/null
sed -i 's/192.0.2.2:/192.0.2.9:/' silent.toml
try run silent

# The link goes in mid-run, and the far end is deaf for a while after it.
plug like=igb link_ms=500 deaf_ms=3500
PERIOD=10ms LENGTH=7s write_plan flap <<PLAN
launch_time = true
stamps = "hardware"
[tuning.talker]
$MQPRIO
etf = { class = 0, delta = "150us" }
PLAN
takt_on run flap &
await_frames 20
on talker ethtool --set-eee sim0 eee off
wait "$!"
cp "$TAP/truth.txt" flap.truth

# Raw frames that etf refuses as late also fail their send, and take a timestamp's number with them.
plug like=stmmac
echo "$PHC2SYS" | PERIOD=10ms LENGTH=2s offload_plan refused
sed -i 's/192.0.2.2:7788/02:00:00:00:03:02/' refused.toml
takt_on run refused &
runner=$!
until [ "$(wc -l <"$TAP/truth.txt")" -ge 20 ]; do sleep 0.1; done
probe=$(probe-pid send --await-start)
kill -STOP "$probe"
sleep 0.3
kill -CONT "$probe"
wait "$runner"
cp "$TAP/truth.txt" refused.truth

plug like=stmmac fetch_ns=200000
echo "$PHC2SYS" | offload_plan late
try run late
cp late.toml late-doctor.toml
takt_on doctor late-doctor

# Everything that stands in the way at once. The listener's interface is in no use.
plug like=stmmac
write_plan obstacles <<PLAN
launch_time = true
[tuning.talker]
mqprio = { map = [2, 2, 1, 0, 2], queues = ["1@0", "1@1", "4@2"] }
etf = { queue = 0, delta = "150us", offload = true }
[loads.busy]
stress = { on = ["talker", "listener"], options = "-c 1" }
PLAN
sed -i 's/, interface = "sim1"//' obstacles.toml
ip -n talker link set sim0 down
takt_on doctor obstacles
ip -n talker link set sim0 up

# ssh comes in through the NIC itself.
write_plan ssh <<PLAN
launch_time = true
[tuning.talker]
mqprio = { map = [2, 2, 1, 0, 2], queues = ["1@0", "1@1", "2@2"] }
etf = { queue = 0, delta = "150us" }
PLAN
sed -i 's/^devices.talker = .*/devices.talker = { ssh = "wired", interface = "sim0" }/' ssh.toml
printf 'Host wired\n  HostName 192.0.2.1\n  HostKeyAlias talker\n' >>/root/.ssh/config
on listener takt run ssh.toml --workspace ssh.taktlab >ssh.json 2>ssh.err </dev/null || true

plug like=stmmac
write_plan gates <<PLAN
stamps = "hardware"
offset = "100us"
[streams.gated]
[streams.shaped]
priority = 2
address = "192.0.2.2:7789"
[tuning.talker]
$PHC2SYS
coalesce = { rx-usecs = 50 }
cbs = { class = 1, idleslope = 20000, sendslope = -980000, hicredit = 30, locredit = -1470, offload = true }
[tuning.talker.taprio]
map = [2, 2, 1, 0, 2]
queues = ["1@1", "1@2", "1@3"]
schedule = [{ open = [1, 2], for = "600us" }, { open = [0], for = "400us" }]
offload = true
PLAN
try run gates

plug like=igb link_ms=1000
echo "$PHC2SYS" | PERIOD=1000016ns offload_plan steps
try run steps

# round_trip NAME IRQ
round_trip() {
    write_plan "$1" <<PLAN
server = "listener"
[tuning.talker]
$MQPRIO
irq = $2
PLAN
    sed -i 's/"periodic"/"round-trip"/; s/^sender/client/' "$1.toml"
    try run "$1"
}
round_trip pinned '{ class = 0, cpus = "0", priority = 90 }'
tell_nic receive_queue 2
round_trip elsewhere '{ class = 0, cpus = "0" }'
round_trip unused '{ name = "sim0-TxRx-3", cpus = "0" }'
plug like=fec
round_trip board '{ class = 0, cpus = "0", priority = 90 }'

write_plan load <<PLAN
[loads.tx]
iperf3 = { from = "talker", to = "listener", address = "192.0.2.2", rate = "2Mbit", payload = 100 }
PLAN
try run load

# A capture with the NIC's timestamps, left alone, and then with their filter narrowed.
plug like=stmmac
note_state watch.before
on listener takt watch sim1 --stamps hardware --duration 1s --workspace watch.taktlab >watch.json 2>watch.err || true
note_state watch.after
on listener takt watch sim1 --stamps hardware --duration 20s --workspace narrowed.taktlab >narrowed.json 2>narrowed.err &
until on listener takt-probe clocks --interface sim1 | grep -q '^stamping=1,1'; do
    kill -0 "$!"
    sleep 0.5
done
on listener takt-probe clocks --interface sim1 --set-stamping 1,12
wait "$!" || true
