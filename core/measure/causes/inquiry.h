#pragma once

#include "core/measure/causes/thread_time.h"

namespace takt {

/// What was found of a late cycle.
struct Inquiry {
    TimeAccount late;
    /// The same of a cycle that was on time. Empty where there is none to compare with.
    TimeAccount usual;
    /// The one that sends, or 0.
    int thread = 0;
    /// Set if it could not be followed.
    std::optional<Blame::Lack> lack;
    bool dropped = false;
    /// What its accounts cover.
    MachineHistory::Span span;
};

/// Names the part that explains at least half of the spike's lateness, and fills in the evidence
/// and the timelines. `due` is on the trace's clock.
void conclude(Spike& spike, const MachineHistory& machine, const Inquiry& inquiry, Nanos due);

} // namespace takt
