#pragma once

#include "core/analysis/cycles/moves.h"

namespace takt {

/// A stream read as regular bursts.
struct Bursts {
    /// A gap at least this long starts one.
    Nanos gap = 0;
    std::int64_t frames = 1;
    /// Most have just so many frames.
    bool even = false;
    double cycleNs = 1;
    /// From one frame to the next within a burst.
    double spacingNs = 0;
    /// From a burst's first frame to its last.
    double lengthNs = 0;
    /// From the start of each to that of the next.
    Moves cycles;
};

/// The regular readings of a stream as bursts, longest gap first. Bursts spend most of their time
/// in the gap between them, which a stream that merely stalls now and then does not. A long pause
/// can take more time still, so the search goes on below each gap that it has tried.
std::vector<Bursts> burstReadings(const Moves& moves);

/// Bursts may also fill most of their cycle, as video does. Only a given period reveals those:
/// if there is one gap to a period, the gaps are the longest so many intervals.
std::optional<Bursts> burstsOfPeriod(const Moves& moves, double periodNs);

} // namespace takt
