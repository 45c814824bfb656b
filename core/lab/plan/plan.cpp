#include "core/lab/plan/plan.h"

#include <fmt/core.h>

#include <cmath>

namespace takt::lab {

bool ObservePlan::mentions(std::string_view placeholder) const {
    return std::ranges::any_of(program, [&](const std::string& word) {
        return word.find(placeholder) != std::string::npos;
    });
}

std::vector<std::string> ObservePlan::programWords() const {
    std::vector<std::string> words = program;
    for (const auto& [placeholder, value] :
         {std::pair<std::string_view, double>("{period_ns}", std::round(periodNs.value_or(0))),
          {"{period_us}", periodNs.value_or(0) / 1000},
          {"{payload}", static_cast<double>(payloadBytes)}}) {
        for (std::string& word : words) {
            for (std::size_t at = 0; (at = word.find(placeholder)) != std::string::npos;) {
                word.replace(at, placeholder.size(), fmt::format("{:.15g}", value));
            }
        }
    }
    return words;
}

std::vector<std::string> Cell::tracedDevices() const {
    std::vector<std::string> devices;
    if (trace && observe) {
        devices.push_back(observe->device);
    } else if (trace) {
        std::ranges::transform(streams, std::back_inserter(devices), &StreamPlan::sender);
    }
    return devices;
}

Nanos Cell::length() const {
    double longest = observe ? static_cast<double>(observe->duration.value_or(0)) : 0;
    for (const StreamPlan& stream : streams) {
        longest = std::max(longest, stream.periodNs *
                                        static_cast<double>(stream.count + stream.warmUpCycles));
    }
    // So that the most cells still add up within an int64.
    return static_cast<Nanos>(std::min(longest, 9e14));
}

const Tuning& Cell::tuningOf(const std::string& device) const {
    static const Tuning none;
    const auto found = tuning.find(device);
    return found != tuning.end() ? found->second : none;
}

std::set<std::string> Cell::addresses() const {
    std::set<std::string> hosts;
    for (const StreamPlan& stream : streams) {
        if (kind.sendsFrames && !stream.ethernet) {
            std::string host = stream.address.substr(0, stream.address.rfind(':'));
            std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
            hosts.insert(host);
        }
    }
    for (const IperfPlan& iperf : load.iperf) {
        hosts.insert(iperf.address);
    }
    return hosts;
}

std::set<std::string> Plan::devicesOf(const Cell& cell) const {
    std::set<std::string> names;
    for (const StreamPlan& stream : cell.streams) {
        names.insert({stream.sender, stream.receiver.value_or(stream.sender)});
        names.insert(stream.echo.servers.begin(), stream.echo.servers.end());
    }
    if (cell.observe) {
        names.insert(cell.observe->device);
    }
    for (const StressPlan& stress : cell.load.stress) {
        names.insert(stress.device);
    }
    for (const IperfPlan& iperf : cell.load.iperf) {
        names.insert({iperf.from, iperf.to});
    }
    for (const auto& entry : cell.tuning) {
        names.insert(entry.first);
    }
    if (cell.kind.isOneWay() && capture && capture->device) {
        names.insert(*capture->device);
    }
    return names;
}

Run Plan::runOf(const Cell& cell) const {
    return {.name = cell.name,
            .state = RunState::running,
            .origin = origin,
            .source = source,
            .tags = cell.tags,
            .campaign = CampaignPlace{.plan = name,
                                      .coordinates = cell.coordinates,
                                      .repeat = cell.repeat,
                                      .place = static_cast<std::int64_t>(cell.place),
                                      .runsInPlan = std::ssize(cells),
                                      .fingerprint = cell.fingerprint,
                                      .round = cell.round},
            .limits = cell.limits};
}

Nanos Plan::length() const {
    Nanos whole = 0;
    for (const Cell& cell : cells) {
        whole += cell.length();
    }
    return whole;
}

const DevicePlan& Plan::device(const std::string& deviceName) const {
    return *std::ranges::find(devices, deviceName, &DevicePlan::name);
}

} // namespace takt::lab
