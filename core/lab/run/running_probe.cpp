#include "core/lab/run/running_probe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace takt::lab {
namespace {

constexpr std::chrono::seconds usualDelay(2);
// The guard kills a child after six.
constexpr std::chrono::seconds longestStop(8);

std::string time(Nanos ns) {
    return fmt::format("{}ns", ns);
}

/// The probe's advice is for someone who runs it by hand.
std::string inPlansWords(std::string message) {
    for (const std::string kind : {"software", "none"}) {
        if (const std::size_t at = message.find("--stamps " + kind); at != std::string::npos) {
            message.replace(at, kind.size() + sizeof "--stamps",
                            fmt::format(R"(set the plan's stamps to "{}")", kind));
        }
    }
    const bool vlan = message.find("egress-qos-map") != std::string::npos;
    return vlan ? message + " The plan can do that for you, with vlan and its egress in the tuning."
                : message;
}

void addIfSet(Words& words, const char* option, std::optional<std::int64_t> value) {
    if (value) {
        words = words + Words{option, std::to_string(*value)};
    }
}

Words threadOptions(std::optional<std::int64_t> fifo, std::optional<std::int64_t> cpu,
                    bool lockMemory) {
    Words words = lockMemory ? Words{"--lock-memory"} : Words{};
    addIfSet(words, "--fifo", fifo);
    addIfSet(words, "--cpu", cpu);
    return words;
}

Words clientOptions(const EchoPlan& echo) {
    Words words{"--timeout", time(echo.timeout)};
    if (echo.deadline) {
        words = words + Words{"--deadline", time(*echo.deadline)};
    }
    addIfSet(words, "--expect", echo.expected);
    return echo.responders.empty()
               ? words
               : words + Words{"--expect", fmt::format("{}", fmt::join(echo.responders, ","))};
}

} // namespace

RunningProbe::RunningProbe(Device& device, const Words& command)
    : device_(&device), child_(device.link().ask(TAKT_ASK_START, command)),
      longestSilence_(device.patience()) {}

void RunningProbe::poll() {
    if (ended_) {
        return;
    }
    const News news = device_->link().take(child_);
    const bool wasReady = recording.ready;
    try {
        recording.feed({reinterpret_cast<const std::uint8_t*>(news.out.data()), news.out.size()});
    } catch (const BrokenFile& broken) {
        ended_ = true;
        device_->fail(fmt::format("the probe's output {}.", broken.what()));
    }
    errors_ += news.err;
    ended_ = news.status.has_value();
    if (ended_ && !recording.ready) {
        device_->fail(inPlansWords(afterLabel(errors_, "takt-probe:")
                                       .value_or(fmt::format("the probe ended with status {}. {}",
                                                             *news.status, squeezed(errors_)))));
    }
    if (recording.ready && !wasReady) {
        longestSilence_.reset();
    }
    if (!news.out.empty()) {
        lastHeard_ = Clock::now();
    } else if (longestSilence_ && !ended_ && Clock::now() - lastHeard_ > *longestSilence_) {
        device_->link().lose("it stopped answering");
    }
}

void RunningProbe::expectNewsEvery(Nanos interval) {
    lastHeard_ = Clock::now();
    longestSilence_ = std::chrono::nanoseconds(interval + device_->plan().lease) + usualDelay;
}

KeyValues RunningProbe::ownSettings(const Run& run) const {
    KeyValues settings = recording.hello;
    std::erase_if(settings, [&](const auto& entry) {
        return run.setup.contains(device_->name() + "." + entry.first) ||
               entry.first == "kernel_build" || entry.first == "format";
    });
    return settings;
}

void RunningProbe::start() {
    device_->link().tell(TAKT_ASK_INPUT, child_, "\n");
}

void RunningProbe::stop() {
    device_->link().tell(TAKT_ASK_STOP, child_);
    expectNewsEvery(std::chrono::nanoseconds(longestStop).count());
}

Words senderArguments(const Cell& cell, const StreamPlan& stream, const DevicePlan& device) {
    // A fraction can come only from a rate, which the probe follows without drift.
    const std::string period = stream.periodNs == std::round(stream.periodNs)
                                   ? time(static_cast<Nanos>(stream.periodNs))
                                   : fmt::format("{:.6f}Hz", 1e9 / stream.periodNs);
    constexpr std::array commands{"send", "round-trip", "wakeup"};
    Words words = Words{commands.at(static_cast<std::size_t>(cell.kind)),
                        "--await-start",
                        "-o",
                        "-",
                        "--period",
                        period,
                        "--count",
                        std::to_string(stream.warmUpCycles + stream.count)} +
                  threadOptions(stream.fifo, stream.cpu, stream.lockMemory);
    if (cell.kind == TestKind::wakeup) {
        return words;
    }
    words = words + Words{stream.ethernet ? "--ethernet" : "--udp",
                          stream.address,
                          "--stamps",
                          stream.stamps,
                          "--offset",
                          time(stream.offset)};
    addIfSet(words, "--size", stream.payloadBytes);
    addIfSet(words, "--priority", stream.priority);
    addIfSet(words, "--vlan", stream.vlan);
    addIfSet(words, "--pcp", stream.pcp);
    addIfSet(words, "--dscp", stream.dscp);
    if (const auto gate = gateOf(cell, stream)) {
        addIfSet(words, "--base-time", gate->base);
    }
    if (device.interface) {
        words = words + Words{"--interface", *device.interface};
    }
    if (cell.kind == TestKind::roundTrip) {
        return words + clientOptions(stream.echo) +
               (stream.echo.busyPoll ? Words{"--busy-poll"} : Words{});
    }
    if (stream.margin) {
        words = words + Words{"--txtime", "--margin", time(*stream.margin)};
    }
    return stream.stamps == "none" ? words : words + Words{"--stages"};
}

Words echoArguments(const StreamPlan& stream, const DevicePlan& device) {
    Words words = Words{"echo", "-o", "-", "--udp", stream.address} +
                  threadOptions(stream.echo.fifo, stream.echo.cpu, stream.lockMemory);
    addIfSet(words, "--priority", stream.priority);
    addIfSet(words, "--vlan", stream.vlan);
    addIfSet(words, "--dscp", stream.dscp);
    return device.interface ? words + Words{"--interface", *device.interface} : words;
}

Words receiverArguments(const StreamPlan& stream, const DevicePlan& device) {
    Words words = Words{"receive", "-o", "-", "--stamps",
                        stream.receiverHardwareStamps ? "hardware" : "software"} +
                  (stream.ethernet ? Words{"--ethernet"} : Words{"--udp", stream.address});
    // Tagged UDP comes in through a VLAN device, not through the interface itself.
    const bool bound =
        device.interface && (stream.ethernet || !stream.vlan || stream.receiverHardwareStamps);
    return bound ? words + Words{"--interface", *device.interface} : words;
}

std::optional<Gate> gateOf(const Cell& cell, const StreamPlan& stream) {
    const std::optional<RootQdisc>& root = cell.tuningOf(stream.sender).root;
    if (!root || root->schedule.empty()) {
        return std::nullopt;
    }
    Gate gate{.base = root->baseTime, .cycle = 0, .offloaded = root->offload};
    for (const ScheduleEntry& entry : root->schedule) {
        if ((entry.open >> root->classOf(stream.priority) & 1U) != 0) {
            gate.windows.emplace_back(gate.cycle, gate.cycle + entry.duration);
        }
        gate.cycle += entry.duration;
    }
    return gate;
}

} // namespace takt::lab
