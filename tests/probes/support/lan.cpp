#include "tests/probes/support/lan.h"

#include "tests/probes/support/network.h"

namespace takt::test {

Lan::Lan(int hosts, const std::string& listenOn) {
    // An earlier generated case may have left it.
    runProgram("ip", {"link", "delete", "lan"});
    ip({"link", "add", "lan", "up", "type", "bridge", "mcast_snooping", "0"});
    const std::string join = R"(
            ip link add eth0 up type veth peer name h$0 netns $PPID &&
            nsenter -t $PPID -n ip link set h$0 up master lan &&
            ip address add 192.0.2.$0/24 dev eth0 &&
            { [ ! -e /proc/net/if_inet6 ] || ip address add 2001:db8::$0/64 dev eth0 nodad; } &&
            until ip link show eth0 | grep -q 'state UP'; do sleep 0.02; done && exec "$@")";
    for (int host = 1; host <= hosts; host++) {
        echoes_.emplace_back("echo", Words{"--udp", listenOn, "-i", "eth0"},
                             Words{"unshare", "-n", "sh", "-c", join, std::to_string(host)});
    }
    ip({"address", "add", "192.0.2.254/24", "dev", "lan"});
    if (hasIpv6()) {
        ip({"address", "add", "2001:db8::254/64", "dev", "lan", "nodad"});
    }
    waitUntil([&] {
        const std::string ports = runProgram("bridge", {"link"}).out;
        return ports.find("state disabled") == std::string::npos &&
               runProgram("ip", {"link", "show", "lan"}).out.find("state UP") != std::string::npos;
    });
}

} // namespace takt::test
