// Figures of a capture as a whole. Their series has its wire.
#pragma once

#include "app/figures/figure.h"

namespace takt {

/// The load, the chosen stream's period deviation, and a lane for each stream.
Figure timelineFigure(const Series& series, const FigureRequest& request, const Progress& progress);
/// Each stream's place and spread in the chosen stream's cycle.
Figure cycleFigure(const Series& series, const FigureRequest& request, const Progress& progress);

/// How many lanes that request could show, but for the last one of all other traffic.
std::size_t laneCountOf(const Wire& wire, const FigureRequest& request);
/// What a panel needs for so many lanes, in pixels.
constexpr int lanesHeight(int lanes) {
    return 15 * lanes + 52;
}
/// Of the timeline's panels above the lanes.
inline constexpr int loadHeight = 66;
inline constexpr int deviationHeight = 62;

} // namespace takt
