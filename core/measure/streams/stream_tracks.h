#pragma once

#include "core/model/tracks/track.h"

namespace takt {

/// Where in a run the tracks about one of a probe's streams are.
struct StreamTracks {
    ProbeStream stream;
    /// By the probe's names for them, but that `timestamps` is its "stamps".
    std::optional<std::size_t> sends;
    std::optional<std::size_t> queued;
    std::optional<std::size_t> timestamps;
    std::optional<std::size_t> hardware;
    std::optional<std::size_t> drops;
    std::optional<std::size_t> wakeups;
    /// Those that saw its frames after they had left, the most telling first.
    std::vector<std::size_t> observations;
    /// Of a round-trip client, one for each responder.
    std::vector<std::size_t> replies;

    /// Those that were expected by number only, and so have no track.
    std::int64_t unheardResponders() const;
};

/// In the order of the tracks.
std::vector<StreamTracks> probeStreams(const Tracks& tracks);
/// Throws InputError if the run has no such stream.
StreamTracks probeStream(const Tracks& tracks, std::uint64_t id);

} // namespace takt
