#include "core/network/gates/gate_options.h"

#include "core/model/units.h"
#include "core/model/words.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace takt {
namespace {

const Vocabulary<GateClock> captureClocks{
    {"capture", GateClock::capture}, {"ptp", GateClock::ptp}, {"fit", GateClock::fit}};

void takePriorities(GateOptions& options, const std::string& text) {
    for (const std::string_view part : partsOf(text, ',')) {
        const std::size_t equals = std::min(part.rfind('='), part.size());
        const std::optional<std::int64_t> priority =
            wholeNumber(withoutBlankEnds(part.substr(std::min(equals + 1, part.size()))));
        const std::string_view name = withoutBlankEnds(part.substr(0, equals));
        if (name.empty() || priority < 0 || priority > 15) {
            throw InputError(fmt::format("'{}' is not a part of a stream's name and a priority "
                                         "from 0 to 15, such as :7788=3.",
                                         singleLine(part)));
        }
        GateOptions::Priority& own = options.priorities.emplace_back(
            GateOptions::Priority{std::string(name), {}, static_cast<int>(*priority)});
        // As a plan names its streams. Anything shorter is a part of a name, like any other.
        constexpr std::string_view mark = "probe ";
        if (std::uint64_t id = 0;
            name.starts_with(mark) && name.size() == mark.size() + 16 &&
            std::from_chars(name.data() + mark.size(), name.data() + name.size(), id, 16).ptr ==
                name.data() + name.size()) {
            own.probeStream = id;
        }
    }
}

void takePort(GateOptions& options, const std::string& text) {
    const std::optional<std::int64_t> port = wholeNumber(withoutBlankEnds(text));
    if (port < 0 || port > 65535) {
        throw InputError(fmt::format("'{}' is not the number of a port.", singleLine(text)));
    }
    options.port = *port;
}

void takeDomain(GateOptions& options, const std::string& text) {
    const std::optional<std::int64_t> domain = wholeNumber(withoutBlankEnds(text));
    if (domain < 0 || domain > 255) {
        throw InputError(fmt::format("'{}' is not a PTP domain, from 0 to 255.", singleLine(text)));
    }
    options.domain = *domain;
}

void takeOffset(GateOptions& options, const std::string& text) {
    const std::string_view plain = withoutBlankEnds(text);
    const bool negative = plain.starts_with('-');
    const Nanos size = plain == "0"
                           ? 0
                           : std::llround(parseDuration(
                                 plain.substr(negative || plain.starts_with('+') ? 1 : 0), 0));
    options.offset = negative ? -size : size;
}

} // namespace

std::string gateClockKey(GateClock clock) {
    return clock == GateClock::sender ? "sender" : wordFor(clock, captureClocks);
}

const std::vector<GateOption>& gateOptions() {
    using Text = const std::string&;
    static const std::vector<GateOption> options{
        {"schedule", "TEXT|FILE",
         "tc commands with taprio or cbs, or what `tc qdisc show` prints. Without one, a cycle and "
         "windows are proposed",
         [](GateOptions& all, Text text) { all.schedule = parseSchedule(text); }},
        {"rate", "RATE", "The link's, such as 1Gbit",
         [](GateOptions& all, Text text) { all.linkRate = parseBitRate(text); }},
        {"clock", "WORD",
         "ptp, the default if the capture has Sync; else fit, which checks only the shape; or "
         "capture, if that has the schedule's time",
         [](GateOptions& all, Text text) { all.clock = oneOf(text, captureClocks); }},
        {"domain", "NUMBER", "The PTP domain whose time the schedule has. Default: the lowest",
         takeDomain},
        {"port", "NUMBER",
         "The capture's port that has the gated frames. Default: the main stream's", takePort},
        {"streams", "TEXT,...", "Only the streams with one of these in their names",
         [](GateOptions& all, Text text) { all.streams = text; }},
        {"priority", "TEXT=N,...",
         "The priority of the streams with that in their names. Default: each frame's PCP, or 0",
         takePriorities},
        {"offset", "DURATION",
         "Added to the capture's times, such as 37s from UTC to TAI, or -500ns for the way from "
         "the port",
         takeOffset}};
    return options;
}

GateOptions gateOptionsOf(const KeyValues& options) {
    GateOptions all;
    for (const GateOption& option : gateOptions()) {
        if (const auto given = options.find(option.key); given != options.end()) {
            option.take(all, given->second);
        }
    }
    return all;
}

} // namespace takt
