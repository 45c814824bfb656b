#include "core/lab/tuning/ssh_safety.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>

namespace takt::lab {
namespace {

// ARP and unmarked traffic, and what the kernel makes of the TOS values that ssh servers set.
constexpr std::array sshPriorities{0, 2, 6};

bool carries(Device& device, const std::string& interface, const std::string& peer) {
    // Down through VLANs, bridges and bonds, to the ports.
    constexpr const char* withLowerLinks = R"(
        links() { echo "$1"; for lower in "/sys/class/net/$1"/lower_*; do [ ! -e "$lower" ] || links "${lower##*/lower_}"; done; }
        links "$1")";
    const std::size_t zone = peer.find('%');
    const std::optional<std::string> route =
        zone != std::string::npos
            ? peer.substr(zone + 1)
            : wordAfter(device.attempt({"ip", "route", "get", peer}).out, "dev");
    // What cannot be told is not risked.
    if (!route) {
        return true;
    }
    const Words links = wordsOf(device.run(script(withLowerLinks, {*route})));
    return std::ranges::find(links, interface) != links.end();
}

bool inSubnet(const std::string& address, const std::string& subnet) {
    const int family = address.find(':') != std::string::npos ? AF_INET6 : AF_INET;
    std::array<unsigned char, 16> host{};
    std::array<unsigned char, 16> network{};
    const std::size_t slash = subnet.find('/');
    if (inet_pton(family, address.c_str(), host.data()) != 1 ||
        inet_pton(family, subnet.substr(0, slash).c_str(), network.data()) != 1) {
        return false;
    }
    for (std::size_t bit = 0;
         bit < std::min<std::size_t>(std::stoul(subnet.substr(slash + 1)), 128); ++bit) {
        if (((host.at(bit / 8) ^ network.at(bit / 8)) & (0x80U >> bit % 8)) != 0) {
            return false;
        }
    }
    return true;
}

} // namespace

std::optional<std::string> threatToSsh(const Tuning& tuning) {
    if (tuning.nic.speedMbit) {
        return "at another speed the link may not come up again";
    }
    for (const int priority : sshPriorities) {
        const int trafficClass = tuning.root ? tuning.root->classOf(priority) : 0;
        const QueueRange range =
            tuning.root ? tuning.root->queuesOfClass.at(static_cast<std::size_t>(trafficClass))
                        : QueueRange{};
        for (const QueueQdisc& each : tuning.queues) {
            const int queue = each.queue.value_or(0);
            if (std::holds_alternative<Etf>(each.settings) && queue >= range.first &&
                queue < range.first + range.count) {
                return each.queue
                           ? fmt::format("etf on queue {} would drop the traffic of priority {}",
                                         queue, priority)
                           : "etf as the root qdisc would drop all ordinary traffic";
            }
        }
        if (tuning.root && tuning.root->kind == "taprio" &&
            std::ranges::none_of(tuning.root->schedule, [&](const ScheduleEntry& entry) {
                return (entry.open >> trafficClass & 1U) != 0;
            })) {
            return fmt::format("taprio never opens the gate of priority {}", priority);
        }
    }
    return std::nullopt;
}

void protectSsh(Device& device, const Tuning& tuning, const Words& peerAddresses) {
    const std::optional<std::string> threat = threatToSsh(tuning);
    const std::string interface = device.plan().interface.value_or("");
    for (const std::string& peer : peerAddresses) {
        if (threat && carries(device, interface, peer)) {
            device.fail(fmt::format("refused, as it would cut off ssh: {} carries the connection, "
                                    "and {}. Reach the device through another interface, or change "
                                    "the tuning.",
                                    interface, *threat));
        }
        if (tuning.vlan && tuning.vlan->address && inSubnet(peer, *tuning.vlan->address)) {
            device.fail(fmt::format("refused, as it would cut off ssh: the VLAN's address {} would "
                                    "take over the route to {}. Give the VLAN a subnet of its own.",
                                    *tuning.vlan->address, peer));
        }
    }
}

} // namespace takt::lab
