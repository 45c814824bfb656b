#pragma once

#include "core/network/gates/gated_port.h"

namespace takt {

/// What the traffic shows of a schedule. Each priority is a class.
struct Proposal {
    GateRule rule;
    /// From the capture's clock.
    ClockMap clock;
    double ppm = 0;
    /// How many frames it rests on: the first of each stream.
    std::int64_t frames = 0;
};

/// `open` is a rule with a class for each priority. Empty if no cycle shows.
std::optional<Proposal> proposeGates(const GateRule& open, const GatedPort& port,
                                     const Progress& progress);

} // namespace takt
