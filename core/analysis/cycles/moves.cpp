#include "core/analysis/cycles/moves.h"

#include "core/analysis/cycles/sequence_tracker.h"

#include <algorithm>
#include <cmath>

namespace takt {

Moves sampleMoves(const StreamFrames& frames) {
    using Kind = SequenceTracker::Kind;
    constexpr std::size_t sampledChunks = 32;
    const std::size_t chunks = frames.track().chunkCount();
    const std::size_t first = (chunks - std::min(chunks, sampledChunks)) / 2;
    SequenceTracker tracker(frames.counter().value_or(Counter{}), {});
    Moves moves;
    moves.reserve(
        std::min(static_cast<std::size_t>(frames.track().rowCount()), sampledChunks * chunkRows));
    StreamFrame previous{missing, missing, missing};
    std::int64_t previousIndex = 0;
    const auto take = [&](const StreamChunk& chunk, std::size_t row) {
        const SequenceTracker::Placement placed =
            frames.counter() ? tracker.place(chunk, row)
                             : SequenceTracker::Placement{Kind::next, previousIndex + 1};
        if (placed.kind == Kind::duplicate || placed.kind == Kind::overtaken) {
            return;
        }
        StreamFrame frame = chunk[row];
        frame.time = frame.counterTime == missing ? missing : frame.time;
        if (placed.kind == Kind::next && frame.time != missing && previous.time != missing) {
            moves.push_back(
                {static_cast<double>(frame.time - previous.time),
                 static_cast<double>(wrappingDifference(frame.counterTime, previous.counterTime)),
                 placed.index - previousIndex});
        }
        previous = frame;
        previousIndex = placed.index;
    };
    frames.forEachChunk(first, std::min(chunks, first + sampledChunks), {},
                        [&](const StreamChunk& chunk) {
                            for (std::size_t row = 0; row < chunk.times.size(); ++row) {
                                take(chunk, row);
                            }
                        });
    return moves;
}

std::vector<double> intervalsOf(const Moves& moves) {
    std::vector<double> intervals(moves.size());
    std::ranges::transform(moves, intervals.begin(), perFrame);
    return intervals;
}

double ranked(std::vector<double>& values, std::size_t rank) {
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(rank);
    std::ranges::nth_element(values, place);
    return *place;
}

double median(std::vector<double>& values) {
    return ranked(values, (values.size() - 1) / 2);
}

TypicalInterval typicalOf(std::vector<double> intervals) {
    const double middle = intervals.empty() ? 0 : median(intervals);
    if (middle <= 0) {
        return {};
    }
    double sum = 0;
    std::int64_t regular = 0;
    for (const double interval : intervals) {
        if (std::abs(interval - middle) <= Regularity::tolerance * middle) {
            sum += interval;
            ++regular;
        }
    }
    return {sum / static_cast<double>(regular), Regularity::enough(regular, std::ssize(intervals))};
}

} // namespace takt
