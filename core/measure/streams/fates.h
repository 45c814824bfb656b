#pragma once

#include "core/analysis/samples/sequence_set.h"
#include "core/measure/streams/stream_tracks.h"
#include "core/model/measurement.h"

namespace takt {

/// The sequence numbers below `count` in a track, if there is one; of drops, those for a reason.
SequenceSet cyclesIn(const Tracks& tracks, std::optional<std::size_t> position, std::int64_t count,
                     std::optional<std::int64_t> reason = {});

/// Joins what the sender recorded, what its kernel reported, and what one observer saw. Without an
/// observer, no frame is known to have reached the wire.
Fates fatesOf(const Tracks& tracks, const StreamTracks& own,
              std::optional<std::size_t> observation);

/// What a user must be told of them, each with its remedy.
Notices noticesOf(const Fates& fates, bool withSendersSide);

/// What to add to a clock's times to get the sender's CLOCK_TAI, given how far ahead of that they
/// usually are. Clocks that are synchronised differ by nothing, or by the offset of UTC from TAI.
/// Empty if these are evidently not.
std::optional<Nanos> timescaleLead(double usualDifferenceNs, const ProbeStream& stream);

} // namespace takt
