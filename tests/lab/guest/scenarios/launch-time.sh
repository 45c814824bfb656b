# shellcheck shell=sh
# shellcheck disable=SC2154 # lab.sh sets listener and probe
# The runs that the guest tests examine. Unless an option says otherwise, the period is 1 ms and
# the margin 400 µs. Where a test reads etf's counters, the qdisc is made anew.

# The probe is frozen from just after frame 19 until half a period after frame 119 was due. The
# period is long, so that this script's own delays are small beside it.
record_stalled_run() {
    listen /tmp/first-frames.pcap --immediate-mode -c 20
    trigger=$listener
    start_run "$@" --txtime --priority 3 --period 200ms --count 140
    wait "$trigger"
    kill -STOP "$probe"
    sleep 20.1
    kill -CONT "$probe"
    finish_run
}

make_link
ip link add link v0 name v0.5 type vlan id 5 egress-qos-map 3:6
ip address add 198.51.100.1/24 dev v0.5
ip link set v0.5 up
ip neighbour add 198.51.100.2 lladdr "$PEER_MAC" dev v0.5

use_mqprio
record_run udp-normal --udp "$PEER_UDP" --priority 3 --count 3000
record_run ethernet-normal --ethernet "$PEER_MAC" -i v0 --priority 3 --count 3000
record_run no-etf --udp "$PEER_UDP" --txtime --priority 3 --count 200

use_etf 150000
record_run udp-etf --udp "$PEER_UDP" --txtime --priority 3 --count 3000
use_etf 150000
record_run ethernet-etf --ethernet "$PEER_MAC" -i v0 --txtime --priority 3 --count 3000
record_run udp6-etf --udp "$PEER_UDP6" --txtime --priority 3 --count 200
record_run wrong-priority --udp "$PEER_UDP" --txtime --priority 0 --count 200
record_run udp-no-txtime --udp "$PEER_UDP" --priority 3 --count 200
record_run ethernet-no-txtime --ethernet "$PEER_MAC" -i v0 --priority 3 --count 200

set -- -i v0 --txtime --priority 3 --count 200
record_run ethernet-vlan --ethernet "$PEER_MAC" "$@" --vlan 7 --pcp 5
record_run udp-vlan --udp 198.51.100.2:7788 "$@" --vlan 5 --pcp 6
record_run udp-wrong-pcp --udp 198.51.100.2:7788 "$@" --vlan 5 --pcp 2
record_run udp-wrong-vlan --udp 198.51.100.2:7788 "$@" --vlan 7

use_etf 150000
record_stalled_run udp-stalled --udp "$PEER_UDP"
use_etf 150000
record_stalled_run ethernet-stalled --ethernet "$PEER_MAC" -i v0

use_etf 150000
record_run short-margin --udp "$PEER_UDP6" --txtime --margin 5us --priority 3 --count 200
use_etf 1000
record_run short-delta --udp "$PEER_UDP" --txtime --priority 3 --count 200

use_etf 150000
set-tai-offset 37
record_run tai-37 --udp "$PEER_UDP" --txtime --priority 3 --count 200
