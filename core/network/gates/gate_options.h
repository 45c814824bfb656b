#pragma once

#include "core/model/setup.h"
#include "core/network/gates/schedule.h"

namespace takt {

/// How a capture's times become the schedule's. A plan's run has its sender's own timestamps.
enum class GateClock { capture, ptp, fit, sender };

std::string gateClockKey(GateClock clock);

struct GateOptions {
    /// For the streams that have a text in their names, or for one of our probe's.
    struct Priority {
        std::string text;
        std::optional<std::uint64_t> probeStream;
        int priority = 0;
    };

    /// Without one, the cycle and windows that the traffic shows are proposed.
    std::optional<GateSchedule> schedule;
    std::optional<std::int64_t> linkRate;
    std::optional<GateClock> clock;
    std::optional<int> port;
    std::optional<int> domain;
    std::string streams;
    std::vector<Priority> priorities;
    std::optional<Nanos> offset;
};

struct GateOption {
    const char* key;
    const char* valueName;
    const char* help;
    void (*take)(GateOptions& options, const std::string& text);
};

/// As `takt gates` takes them and a run keeps them: add, never rename.
const std::vector<GateOption>& gateOptions();

/// Throws InputError.
GateOptions gateOptionsOf(const KeyValues& options);

} // namespace takt
