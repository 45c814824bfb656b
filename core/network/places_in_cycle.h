#pragma once

#include "core/network/wire.h"

namespace takt {

/// How long after the start of its cycle each frame came. A frame of the marker starts a cycle.
struct PlacesInCycle {
    /// A cycle is taken to be over after so many periods, if no other has begun.
    static constexpr double reach = 1.25;

    double binNs = 1;
    /// For each lane, how many of its frames are in each bin.
    std::vector<std::vector<std::int64_t>> counts;
    /// The frames that came while no cycle was going on.
    std::int64_t outside = 0;
};

/// `marker` is a stream that has a period.
PlacesInCycle placesInCycle(const Wire& wire, std::size_t marker, Span span, std::size_t bins,
                            const Progress& progress = {});

} // namespace takt
