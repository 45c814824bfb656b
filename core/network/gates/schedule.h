// What tc says of a port's gates and shapers.
#pragma once

#include "core/analysis/cycles/gate_windows.h"
#include "core/model/notice.h"

#include <array>
#include <optional>

namespace takt {

struct GateSchedule {
    struct Entry {
        /// A bit for each traffic class whose gate is open.
        unsigned open = 0;
        Nanos duration = 0;
    };
    /// cbs
    struct Shaper {
        /// Empty if the text does not tell its class.
        std::optional<int> trafficClass;
        std::int64_t idleSlopeKbit = 0;
        std::int64_t sendSlopeKbit = 0;
        std::int64_t highCreditBytes = 0;
        bool offloaded = false;
    };

    /// By `clockid`. A NIC's own clock has PTP's time, as TAI does.
    enum class Timescale { tai, utc, local };

    Timescale timescale = Timescale::tai;
    int classes = 1;
    std::array<int, 16> classOfPriority{};
    /// Empty where the text has a shell's variable.
    std::optional<Nanos> base = 0;
    /// None without taprio: every gate is then always open.
    std::vector<Entry> entries;
    Nanos cycle = 1;
    std::vector<Shaper> shapers;
    Notices notices;
};

/// From tc commands, or from what `tc qdisc show` prints. Throws InputError, naming the word.
GateSchedule parseSchedule(std::string_view text);

/// The last entry lasts until the cycle ends.
GateWindows windowsOf(std::span<const GateSchedule::Entry> entries, Nanos cycle, int trafficClass);

} // namespace takt
