#pragma once

#include "core/model/track.h"

namespace takt {

/// Where in a run the tracks about one of a probe's streams are.
struct StreamTracks {
    ProbeStream stream;
    /// By the probe's names for them: sends, queued, stamps, hardware, drops, wakeups.
    std::optional<std::size_t> sends;
    std::optional<std::size_t> queued;
    std::optional<std::size_t> stamps;
    std::optional<std::size_t> hardware;
    std::optional<std::size_t> drops;
    std::optional<std::size_t> wakeups;
    /// Those that saw its frames after they had left, the most telling first.
    std::vector<std::size_t> observations;
};

/// In the order of the tracks.
std::vector<StreamTracks> probeStreams(const Tracks& tracks);

} // namespace takt
