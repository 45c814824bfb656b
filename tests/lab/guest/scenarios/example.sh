# shellcheck shell=sh
# The example that ships with Taktlab: study A's settings, with the smallest frames.

make_link
set -- --udp "$PEER_UDP" --period 1ms --count 10000 --size 32 --priority 3

use_etf 150000
record_run etf "$@" --txtime --margin 400us

use_mqprio
record_run normal "$@"
