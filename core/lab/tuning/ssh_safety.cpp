#include "core/lab/tuning/ssh_safety.h"

#include "core/lab/device/link_state.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt::lab {
namespace {

// ARP and unmarked traffic, and what the kernel makes of the TOS values that ssh servers set.
constexpr std::array sshPriorities{0, 2, 4, 6};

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

} // namespace

std::optional<std::string> threatToSsh(const Tuning& tuning, const Driver& driver) {
    if (tuning.nic.speedMbit) {
        return "at another speed the link may not come up again";
    }
    if (driver.segmentsOnQueue0 && std::ranges::any_of(tuning.queues, [](const QueueQdisc& each) {
            return std::holds_alternative<Etf>(each.settings) && each.queue == 0;
        })) {
        return "etf on queue 0 would drop the large TCP segments, which this driver always sends "
               "there";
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
            std::ranges::none_of(tuning.root->schedule, [&](const GateSchedule::Entry& entry) {
                return (entry.open >> trafficClass & 1U) != 0;
            })) {
            return fmt::format("taprio never opens the gate of priority {}", priority);
        }
    }
    return std::nullopt;
}

bool carriesSsh(Device& device, const Words& peerAddresses) {
    return std::ranges::any_of(peerAddresses, [&](const std::string& peer) {
        return carries(device, device.plan().interface.value_or(""), peer);
    });
}

std::optional<std::string> sshObstacle(Device& device, const Tuning& tuning, const Driver& driver,
                                       const Words& peerAddresses) {
    if (const auto threat = threatToSsh(tuning, driver);
        threat && carriesSsh(device, peerAddresses)) {
        return fmt::format(
            "refused, as it would cut off ssh: {} carries the connection, and {}. Reach the "
            "device through another interface, or change the tuning.",
            device.plan().interface.value_or(""), *threat);
    }
    for (const std::string& peer : peerAddresses) {
        if (tuning.vlan && tuning.vlan->address && inSubnet(peer, *tuning.vlan->address)) {
            return fmt::format(
                "refused, as it would cut off ssh: the VLAN's address {} would take over the "
                "route to {}. Give the VLAN a subnet of its own.",
                *tuning.vlan->address, peer);
        }
    }
    return std::nullopt;
}

} // namespace takt::lab
