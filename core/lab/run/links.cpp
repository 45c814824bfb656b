#include "core/lab/run/links.h"

#include "core/import/recording.h"
#include "core/lab/tuning/drivers.h"

#include <fmt/ranges.h>

namespace takt::lab {
namespace {

using namespace std::chrono_literals;

constexpr Nanos steadyTime = nanosPerSecond;
// The guard gives an undo step 30 s.
constexpr Nanos linkLimit = 20 * nanosPerSecond;
// DHCP, and a switch port that learns for 30 s before it forwards.
constexpr auto limitAfterReset = 45s;
constexpr auto usualLimit = 4s;
constexpr auto betweenTries = 200ms;

/// A frame gets its timestamp at the qdisc only once its neighbour is known, whatever the driver.
bool reachedQdisc(const std::string& output) {
    Recording recording;
    recording.feed({reinterpret_cast<const std::uint8_t*>(output.data()), output.size()});
    return std::ranges::any_of(recording.tracks, [](const auto& track) {
        return track->info().name == "queued" && track->rowCount() > 0;
    });
}

} // namespace

Links::Links(Bench& bench, const Cell& cell) : bench_(bench), cell_(cell) {
    mayReset_ = std::ranges::any_of(cell.tuning, [](const auto& each) {
        return mayResetLink(each.second) ||
               std::ranges::any_of(each.second.commands, &OwnCommand::first);
    });
    for (const std::string& name : bench.plan().devicesOf(cell)) {
        if (mayReset_) {
            found_[name] = LinkState::read(bench.device(name));
        }
    }
}

void Links::awaitWhenUndone(Tuner& tuner) const {
    const std::string& name = tuner.device().name();
    if (mayResetLink(cell_.tuningOf(name)) && found_.at(name).up) {
        tuner.undoLater(
            Device::probeCommand(linkArguments(tuner.interface(), steadyTime, linkLimit)));
    }
}

Words Links::lacking(Device& device, const LinkState& now) const {
    const std::set<std::string> targets = cell_.addresses();
    Words gone;
    const auto found = found_.find(device.name());
    if (found == found_.end() || targets.empty()) {
        return gone;
    }
    for (const LinkState::Address& earlier : found->second.addresses) {
        const auto shares = [&](const std::string& other) {
            return inSubnet(other, earlier.subnet);
        };
        const bool ipv4 = earlier.subnet.find(':') == std::string::npos;
        const bool needed = std::ranges::any_of(targets, shares) ||
                            (ipv4 && earlier.interface == device.plan().interface);
        // DHCP may give it another in the same subnet.
        if (needed && std::ranges::none_of(now.addresses, [&](const LinkState::Address& each) {
                return shares(each.subnet.substr(0, each.subnet.find('/')));
            })) {
            gone.push_back(fmt::format("{} on {}", earlier.subnet, earlier.interface));
        }
    }
    return gone;
}

void Links::await(const Listener& listener, const Progress& progress) {
    for (const std::string& name : bench_.plan().devicesOf(cell_)) {
        Device& device = bench_.device(name);
        const std::optional<std::string>& interface = device.plan().interface;
        if (!mayReset_ && (!interface || !cell_.kind.needsLink())) {
            continue;
        }
        if (mayReset_ && interface) {
            listener.step(fmt::format("{}: waiting for a steady link on {}", name, *interface));
        }
        // A wake-up test needs no link, but must not run into a reset.
        const bool needed = interface && cell_.kind.needsLink();
        LinkState now = LinkState::read(device, mayReset_ ? steadyTime : 0,
                                        needed || found_.at(name).up ? linkLimit : 0, progress);
        if (needed && !now.up) {
            device.fail(fmt::format("{0} has had no {1}link for {2} s. Check the cable, the far "
                                    "end's speed, and `ip link set {0} up`.",
                                    *interface, now.unsteady ? "steady " : "",
                                    linkLimit / nanosPerSecond));
        }
        for (const auto deadline = Clock::now() + limitAfterReset; !lacking(device, now).empty();) {
            if (Clock::now() > deadline) {
                device.fail(fmt::format(
                    "it lost the address {} when the link was reset, and has not got it back in {} "
                    "s. "
                    "Tell its network manager to keep the address without a carrier, or to leave "
                    "the interface alone.",
                    fmt::join(lacking(device, now), ", "), limitAfterReset.count()));
            }
            progress.throwIfCancelled();
            std::this_thread::sleep_for(betweenTries);
            now = LinkState::read(device);
        }
        ready_[name] = now;
    }
}

void Links::greet(Device& device, const std::string& address, const Words& options,
                  const Listener& listener, const Progress& progress) const {
    if (address.starts_with("127.") || address == "[::1]") {
        return;
    }
    const Words send = device.probe(
        Words{"send", "--count", "1", "--stages", "-o", "-", "--udp", address + ":9"} + options);
    const auto limit = mayReset_ ? limitAfterReset : usualLimit;
    const Clock::time_point deadline = Clock::now() + limit;
    for (bool first = true;; first = false) {
        // If it fails, so will the stream's own probe, which says why.
        if (const CommandResult result = device.attempt(send);
            result.status != 0 || reachedQdisc(result.out)) {
            return;
        }
        if (first) {
            listener.step(fmt::format("{}: waiting for {} to answer", device.name(), address));
        }
        progress.throwIfCancelled();
        if (Clock::now() > deadline) {
            device.fail(
                fmt::format("{} has not answered ARP for {} s, so no frame would leave. Check "
                            "the address and the cable, or give it a permanent entry with "
                            "`ip neigh add`.",
                            address, limit.count()));
        }
    }
}

void Links::greetNeighbours(const Listener& listener, const Progress& progress) const {
    std::set<std::tuple<std::string, std::string, Words>> greetings;
    for (const StreamPlan& stream : cell_.streams) {
        const std::optional<std::string>& interface = bench_.device(stream.sender).plan().interface;
        if (cell_.kind.sendsFrames && !stream.ethernet) {
            greetings.emplace(
                stream.sender, stream.address.substr(0, stream.address.rfind(':')),
                (interface ? Words{"--interface", *interface} : Words{}) +
                    (stream.vlan ? Words{"--vlan", std::to_string(*stream.vlan)} : Words{}));
        }
    }
    for (const IperfPlan& iperf : cell_.load.iperf) {
        if (mayReset_) {
            const bool ipv6 = iperf.address.find(':') != std::string::npos;
            greetings.emplace(iperf.from, ipv6 ? "[" + iperf.address + "]" : iperf.address,
                              Words{});
        }
    }
    for (const auto& [sender, address, options] : greetings) {
        greet(bench_.device(sender), address, options, listener, progress);
    }
}

void Links::readAfter(Run& run) const {
    for (const auto& [name, before] : ready_) {
        Device& device = bench_.device(name);
        if (!cell_.kind.needsLink()) {
            continue;
        }
        const LinkState now = LinkState::read(device);
        if (now.carrierChanges != before.carrierChanges) {
            run.notices.push_back(
                doubt("link_dropped",
                      fmt::format("{}: the link of {} went down during the run. Check the "
                                  "cable, and `dmesg` for a reset of the adapter.",
                                  name, device.plan().interface.value_or(""))));
        }
        if (const Words gone = lacking(device, now); !gone.empty()) {
            run.notices.push_back(doubt(
                "address_lost", fmt::format("{}: it lost the address {} during the run. Tell its "
                                            "network manager to leave the interface alone.",
                                            name, fmt::join(gone, ", "))));
        }
    }
}

} // namespace takt::lab
