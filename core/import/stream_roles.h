#pragma once

#include "core/model/run.h"

namespace takt {

/// What decides a stream's role and its place.
struct StreamStanding {
    StreamInfo info;
    std::int64_t frames = 0;
    bool periodic = false;
    /// Its own period; or if it has none, the mean time between its frames.
    double intervalNs = 0;
};

struct Ranked {
    /// Among the standings.
    std::size_t index = 0;
    Role role = Role::cyclic;
};

/// `summary` is that of the track's period deviation, if it has one.
StreamStanding standingOf(const TrackReader& track, const Summary* summary);

/// The main one first, and then by role and by frames.
std::vector<Ranked> rank(std::span<const StreamStanding> streams);

/// Gives the period deviations of a capture's streams their roles and their order. Then calls
/// `noteUnmeasured`.
void rankStreams(RunData& data);

/// Its protocol is one of real-time data that has a cycle whenever it is sound.
bool shouldHaveCycle(const StreamInfo& stream);

/// Sets what the run says of its streams that have no measurement, within its chosen span.
void noteUnmeasured(RunData& data);

/// Most frames first.
Unmeasured unmeasuredOf(std::span<const OtherStream> streams);

} // namespace takt
