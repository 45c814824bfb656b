# shellcheck shell=sh
# The shipped plan with three classes and gPTP, on a sound NIC and on one whose gates leak.

# shellcheck source=tests/lab/guest/nic-bench.sh
. /nic-bench.sh
start_bench

# three_classes NAME COUNT [SED_EXPRESSION]
three_classes() {
    shipped "$1" three-classes "$2" 's/"enp3s0"/"sim1"/; s|/usr/share/doc/linuxptp/configs|/etc|
        s/^ssh = "root@([a-z]+)"/local = true\nnetns = "\1"/; s/^name = .*/&\norigin = "emulated"/'"
        ${3-}"
}

# tapped NAME LEAK_EVERY [SED_EXPRESSION]
tapped() {
    plug like=stmmac "leak_every=$2"
    three_classes "$1" 1000 "${3-}"
    try run "$1"
    cp "$TAP/tap.pcapng" "$1.pcapng"
}

tapped sound 0
# Each frame is sent 200 µs before its window, so that the gate should hold it.
tapped leaking 101 's/^offset = "20us"/offset = "800us"/; s/^offset = "220us"/offset = "0us"/
    s/^offset = "620us"/offset = "400us"/'

plug like=stmmac
three_classes narrow 100 's/open = .1., for = "400us"/open = [1], for = "5us"/'
try doctor narrow
three_classes starving 100 's/open = .0., for/open = [1], for/; /^.streams.status/,+2d'
try doctor starving
