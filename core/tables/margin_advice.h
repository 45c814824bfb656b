#pragma once

#include "core/model/run.h"
#include "core/tables/table.h"

#include <span>

namespace takt {

/// The runs that had one margin and one delta.
struct MarginTrial {
    Nanos margin = 0;
    Nanos delta = 0;
    std::int64_t frames = 0;
    std::int64_t late = 0;
    std::int64_t expired = 0;
    /// With offload, the largest launch error at the NIC. Too small a delta makes that late, and
    /// drops nothing.
    std::optional<Nanos> worstLaunch;
    bool leftLate = false;

    std::int64_t dropped() const { return late + expired; }
};

struct MarginAdvice {
    /// By margin, then by delta.
    std::vector<MarginTrial> trials;
    /// Over every run given, and how many wake-ups that is.
    std::optional<Nanos> worstWakeUp;
    std::int64_t wakeUps = 0;
    /// The smallest margin, and for it the smallest delta, that is safe: nothing was dropped or
    /// left late with it or with anything larger, and the margin is at least delta plus the worst
    /// wake-up.
    std::optional<MarginTrial> safe;
    /// The frames of that trial and of all with larger values.
    std::int64_t framesBehind = 0;
    /// The advice in sentences, with what it rests on, and the runs' caveats.
    std::vector<std::string> words;
};

/// From runs of a plan with etf, and any of wake-up latency. Failed runs are left out.
MarginAdvice adviseMargin(std::span<const Run> runs);

/// A row for each trial, with the advice as its notes.
Table marginTable(const MarginAdvice& advice);

} // namespace takt
