# shellcheck shell=sh
# Time daemons, the plan's and the device's own, and how each kind of ending leaves the clocks.
#
# The kernel starts and ends a slew only at a tick. While idle without ticks, it misses by up to 0.5 ms.
# Kernel options: nohz=off

# shellcheck source=tests/lab/guest/nic-bench.sh
. /nic-bench.sh
start_bench

PTP_OPTIONS='-m -q -2 --logSyncInterval=-2 --logAnnounceInterval=-1 --summary_interval=-7 --tx_timestamp_timeout=50'
cat >/tmp/start-ptp4l <<END
#!/bin/sh
setsid ptp4l $PTP_OPTIONS -i sim0 -s --uds_address /run/own >>/results/own-ptp4l.log 2>&1 </dev/null &
echo \$! >/run/own-ptp4l.pid
END
chmod +x /tmp/start-ptp4l

# The kernel takes up to 0.5 ms off what is pending as a second starts, and slews it over that second.
# So the date can be judged only a second after nothing is pending.
await_slew() {
    until takt-probe clocks | grep -qx clock_pending_ns=0; do
        sleep 1
    done
    sleep 2
}

# try_steering NAME: as `try run NAME`, for a plan that steers the system's clock.
try_steering() {
    await_slew
    try run "$1"
    await_slew
    note_state "$1.after"
}

# The talker follows a master on TAI with a ptp4l of its own, as TSN boards do from boot.
plug like=igb link_ms=1000 crystal_ppb=25000,0
set-tai-offset 37
on listener takt-probe clocks --interface sim1 --set-phc-offset 0
# shellcheck disable=SC2086 # one word for each option
ip netns exec listener ptp4l $PTP_OPTIONS -i sim1 --masterOnly=1 --uds_address /run/master >/tmp/master.log 2>&1 &
master=$!
# A real oscillator wanders, so a servo never rests. This one would, at an offset of exactly 0.
touch /run/wander
while [ -e /run/wander ]; do
    for tenth_ppm in 6554 0 -6554 0; do
        on listener takt-probe clocks --interface sim1 --restore-phc "$tenth_ppm"
        sleep 2
    done
done &
wander=$!
on talker /tmp/start-ptp4l
sleep 15

echo "$PHC2SYS" | offload_plan beside
try doctor beside
echo | offload_plan starved 'synchronised = true'
try run starved
echo | STAMPS=software offload_plan borrowed 'synchronised = true'
try run borrowed
cp borrowed.toml borrowed-doctor.toml
try doctor borrowed-doctor
sleep 8
cp own-ptp4l.log borrowed.log
offload_plan stopped <<PLAN
$PHC2SYS
commands = { first = true, run = "kill \$(cat /run/own-ptp4l.pid); sleep 1", undo = "/tmp/start-ptp4l" }
PLAN
try run stopped
kill "$(cat /run/own-ptp4l.pid)" "$master"
rm /run/wander
wait "$wander"
set-tai-offset 0

# A clock that is 37 s from CLOCK_TAI passes only where the NIC ignores seconds.
plug like=stmmac clock_ahead_s=37 crystal_ppb=0,0
echo | offload_plan seconds
try run seconds

offload_plan gptp <<PLAN
ptp4l = { role = "slave", config = "/etc/gPTP.cfg" }
phc2sys = { steer = "system" }
[tuning.listener]
ptp4l = { role = "master", config = "/etc/gPTP.cfg" }
PLAN
plug like=stmmac clock_ahead_s=-500
# linuxptp 4 would take this over from another ptp4l.
touch /run/ptp4lro
try_steering gptp
ls /run/ptp4lro >gptp.socket

# A master that announces TAI, and keeps UTC.
plug like=stmmac crystal_ppb=25000,0
# shellcheck disable=SC2086
ip netns exec listener ptp4l $PTP_OPTIONS -i sim1 --masterOnly=1 --uds_address /run/master >/tmp/master.log 2>&1 &
master=$!
for name in date stepped; do
    offload_plan "$name" <<PLAN
ptp4l = { role = "slave" }
phc2sys = { steer = "system" }
step_date = $([ "$name" = stepped ] && echo true || echo false)
PLAN
    try_steering "$name"
done
kill "$master"

# A master that is 30 ms ahead. The kernel takes a minute to slew the date back.
plug like=stmmac crystal_ppb=0,0
on listener takt-probe clocks --interface sim1 --set-phc-offset 37030000000
# shellcheck disable=SC2086
ip netns exec listener ptp4l $PTP_OPTIONS -i sim1 --masterOnly=1 --uds_address /run/master >/tmp/master.log 2>&1 &
master=$!
printf '%s\n' 'ptp4l.role = "slave"' 'phc2sys.steer = "system"' | offload_plan slewed
try_steering slewed
kill "$master"

# The device's own phc2sys passes NTP's corrections on to the NIC.
plug like=stmmac
ip netns exec talker phc2sys -q -s CLOCK_REALTIME -c sim0 -O 0 -R 4 &
own=$!
sleep 10
cp /opt/bin/pretend-ntp /tmp/chronyd
/tmp/chronyd &
ntp=$!
echo | offload_plan relayed 'synchronised = true'
try run relayed
kill "$own" "$ntp"
takt-probe clocks --set-pending 0,0
sleep 2

# A program that Taktlab does not know corrects the clock, by less than loses phc2sys its lock.
plug like=stmmac
echo "$PHC2SYS" | LENGTH=2s offload_plan corrected
takt_on run corrected &
await_frames 1
takt-probe clocks --set-pending 30000,0
wait "$!"
takt-probe clocks --set-pending 0,0

# end_by NAME COMMAND: runs the command in mid-run, and notes the state once all is quiet.
end_by() {
    plug like=igb link_ms=1000 clock_ahead_s=5 crystal_ppb=0,0
    printf '%s\n' "$PHC2SYS" 'eee = false' 'timer_priority = 70' | LENGTH=60s OVER_SSH=yes offload_plan "$1"
    note_state "$1.before"
    takt run "$1.toml" --workspace "$1.taktlab" --json >"$1.json" 2>"$1.err" </dev/null &
    runner=$!
    await_frames 100
    note_state "$1.during"
    eval "$2"
    wait "$runner" || true
    [ "$1" != guard-killed ] || takt restore root@talker >"$1.restored" 2>&1 || true
    while probe-pid guard >/dev/null; do
        sleep 1
    done
    note_state "$1.after"
}

/tmp/chronyd &
sleep 1
# shellcheck disable=SC2016 # for eval
{
    end_by interrupted 'kill -TERM $runner'
    end_by killed 'kill -KILL $runner'
    end_by guard-killed 'kill -KILL $(probe-pid guard)'
    end_by cut 'ip link set to-talker down'
}
