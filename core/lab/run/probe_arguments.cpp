#include "core/lab/run/probe_arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace takt::lab {
namespace {

std::string timeArgument(Nanos ns) {
    return fmt::format("{}ns", ns);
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
    Words words{"--timeout", timeArgument(echo.timeout)};
    if (echo.deadline) {
        words = words + Words{"--deadline", timeArgument(*echo.deadline)};
    }
    addIfSet(words, "--expect", echo.expected);
    return echo.responders.empty()
               ? words
               : words + Words{"--expect", fmt::format("{}", fmt::join(echo.responders, ","))};
}

} // namespace

Words senderArguments(const Cell& cell, const StreamPlan& stream, const DevicePlan& device) {
    // A fraction can come only from a rate, which the probe follows without drift.
    const std::string period = stream.periodNs == std::round(stream.periodNs)
                                   ? timeArgument(static_cast<Nanos>(stream.periodNs))
                                   : fmt::format("{:.6f}Hz", 1e9 / stream.periodNs);

    Words words = Words{cell.kind.probeCommand,
                        "--await-start",
                        "-o",
                        "-",
                        "--period",
                        period,
                        "--count",
                        std::to_string(stream.warmUpCycles + stream.count)} +
                  threadOptions(stream.fifo, stream.cpu, stream.lockMemory);
    if (!cell.kind.sendsFrames) {
        return words;
    }
    words = words + Words{stream.ethernet ? "--ethernet" : "--udp",
                          stream.address,
                          "--stamps",
                          stream.timestamps,
                          "--offset",
                          timeArgument(stream.offset)};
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
    if (cell.kind.awaitsReplies) {
        return words + clientOptions(stream.echo) +
               (stream.echo.busyPoll ? Words{"--busy-poll"} : Words{});
    }
    if (stream.margin) {
        words = words + Words{"--txtime", "--margin", timeArgument(*stream.margin)};
    }
    return stream.timestamps == "none" ? words : words + Words{"--stages"};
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
                        stream.receiverHardwareTimestamps ? "hardware" : "software"} +
                  (stream.ethernet ? Words{"--ethernet"} : Words{"--udp", stream.address});
    // Tagged UDP comes in through a VLAN device, not through the interface itself.
    const bool bound =
        device.interface && (stream.ethernet || !stream.vlan || stream.receiverHardwareTimestamps);
    return bound ? words + Words{"--interface", *device.interface} : words;
}

std::optional<Gate> gateOf(const Cell& cell, const StreamPlan& stream) {
    const std::optional<RootQdisc>& root = cell.tuningOf(stream.sender).root;
    if (!root || root->schedule.empty()) {
        return std::nullopt;
    }
    Gate gate{.base = root->baseTime,
              .cycle = 0,
              .offloaded = root->offload,
              .trafficClass = root->classOf(stream.priority),
              .frameBytes = stream.frameBytes()};
    for (const GateSchedule::Entry& entry : root->schedule) {
        if ((entry.open >> gate.trafficClass & 1U) != 0) {
            gate.windows.emplace_back(gate.cycle, gate.cycle + entry.duration);
        }
        gate.cycle += entry.duration;
    }
    return gate;
}

} // namespace takt::lab
