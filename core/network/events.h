#pragma once

#include "core/network/network.h"

namespace takt {

inline constexpr std::size_t mostEvents = 10'000;

/// Gives the network its events. It has its streams.
void findEvents(Network& network, const Run& run, const Tracks& tracks, const Progress& progress);

/// Empty unless a daemon's log is among the tracks.
std::optional<Network> eventsOfLog(const Tracks& tracks);

/// The network has its starts and stops, which tell the exact time of a jump that they caused.
std::vector<Event> loadJumpsOf(const Network& network, const Tracks& tracks,
                               const Progress& progress);

} // namespace takt
