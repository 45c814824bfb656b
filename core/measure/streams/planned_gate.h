#pragma once

#include "core/analysis/cycles/gated_frames.h"
#include "core/measure/streams/stream_tracks.h"

namespace takt {

/// A probe's stream under its plan's taprio. The rule has its class alone, as class 0.
struct PlannedGate {
    GateRule rule;
    GatedStream stream;
    int trafficClass = 0;
    /// Whose timestamps are judged: "the sender's NIC".
    std::string witness;
};

/// By the timestamps that are nearest to the gate, among those that are on the schedule's clock.
/// Empty if it has no gate, or there are none.
std::optional<PlannedGate> plannedGateOf(const Tracks& tracks, const StreamTracks& own,
                                         std::optional<std::size_t> observation);

} // namespace takt
