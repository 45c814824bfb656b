// A sample of a stream's intervals, from which its shape is told.
#pragma once

#include "core/analysis/cycles/stream_frames.h"

namespace takt {

/// From one frame, or burst, to the next. Copies and overtaken frames are set aside.
struct Move {
    double ns;
    double counterNs;
    /// How far the counter advanced; without a counter, the frames that were seen.
    std::int64_t frames;
};

using Moves = std::vector<Move>;

inline double perFrame(const Move& move) {
    return move.ns / static_cast<double>(move.frames);
}
std::vector<double> intervalsOf(const Moves& moves);

/// Of up to 131,072 frames from the middle of the stream.
Moves sampleMoves(const StreamFrames& frames);

/// The value of that rank, from 0. These two reorder the values.
double ranked(std::vector<double>& values, std::size_t rank);
double median(std::vector<double>& values);

/// What "periodic" asks of a stream's cycle intervals.
struct Regularity {
    static constexpr std::int64_t fewestFrames = 10;
    /// How far from their median the regular ones may be, as a share of it.
    static constexpr double tolerance = 0.25;

    static constexpr bool enough(std::int64_t regular, std::int64_t all) {
        return all > 0 && regular * 10 >= all * 7;
    }
};

struct TypicalInterval {
    /// The mean of those near the median.
    double ns = 1;
    /// Enough of them are.
    bool regular = false;
};

TypicalInterval typicalOf(std::vector<double> intervals);

} // namespace takt
