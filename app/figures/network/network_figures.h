// Figures of a capture as a whole. Their first series has its wire, or its gates.
#pragma once

#include "app/figures/figure.h"

namespace takt {

/// The load, the chosen measurements, and a lane for each stream.
Figure timelineFigure(std::span<const Series> all, const FigureRequest& wanted,
                      const Progress& progress);
/// Each stream's place and spread in the chosen stream's cycle.
Figure cycleFigure(std::span<const Series> all, const FigureRequest& request,
                   const Progress& progress);
/// Each class's frames on its gate, folded at the schedule's cycle.
Figure gatesFigure(std::span<const Series> all, const FigureRequest& request,
                   const Progress& progress);

/// A jumbo frame, on the wire.
inline constexpr double longestFrameBytes = 9240;

/// How many lanes that request could show, but for the last one of all other traffic.
std::size_t laneCountOf(const Wire& wire, const FigureRequest& request);
/// What a panel needs for so many lanes, in pixels.
constexpr int lanesHeight(int lanes) {
    return 15 * lanes + 52;
}
/// Of the timeline's panels above the lanes.
inline constexpr int loadHeight = 66;
inline constexpr int deviationHeight = 62;
/// Of its gates, which it shows in a span of few cycles.
int gatesHeight(const GateCheck* check, Span span);

} // namespace takt
