#include "core/analysis/cycle_shape.h"

#include "core/analysis/sequence_tracker.h"

#include <cmath>
#include <numeric>

namespace takt {
namespace {

constexpr std::size_t sampledChunks = 32;
constexpr int gapsTried = 4;
constexpr std::size_t fewestBursts = 4;
constexpr std::size_t fewestUnequalBursts = 10;

/// From one frame to the next, duplicates aside.
struct Move {
    double ns;
    double counterNs;
    /// How far the counter advanced; 1 without a counter.
    std::int64_t frames;
};

std::vector<Move> sampleMoves(const StreamFrames& frames) {
    const std::size_t chunks = frames.track().chunkCount();
    const std::size_t first = (chunks - std::min(chunks, sampledChunks)) / 2;
    SequenceTracker tracker(frames.counter().value_or(Counter{}), std::nullopt, 1);
    std::vector<Move> moves;
    moves.reserve(
        std::min(static_cast<std::size_t>(frames.track().rowCount()), sampledChunks * chunkRows));
    StreamFrame previous{missing, missing, missing};
    std::int64_t previousIndex = 0;
    frames.forEach(first, std::min(chunks, first + sampledChunks), {}, [&](StreamFrame frame) {
        SequenceTracker::Placement placed{SequenceTracker::Kind::fresh, previousIndex + 1};
        if (frames.counter()) {
            placed = tracker.place(frame.sequence, frame.counterTime);
        }
        if (placed.kind == SequenceTracker::Kind::duplicate) {
            return;
        }
        if (frame.counterTime == missing) {
            frame.time = missing;
        }
        if (placed.kind == SequenceTracker::Kind::fresh && frame.time != missing &&
            previous.time != missing) {
            moves.push_back({static_cast<double>(frame.time - previous.time),
                             static_cast<double>(frame.counterTime - previous.counterTime),
                             placed.index - previousIndex});
        }
        previous = frame;
        previousIndex = placed.index;
    });
    return moves;
}

double median(std::vector<double>& values) {
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

/// The length of the interval that the stream is in for the median instant.
double timeWeightedMedian(std::vector<double> intervals) {
    auto low = intervals.begin();
    auto high = intervals.end();
    double remaining = std::accumulate(low, high, 0.0) / 2;
    while (high - low > 1) {
        const auto middle = low + (high - low) / 2;
        std::nth_element(low, middle, high);
        const double below = std::accumulate(low, middle, 0.0);
        if (below > remaining) {
            high = middle;
        } else {
            remaining -= below;
            low = middle;
        }
    }
    return *low;
}

CycleShape shapeOf(std::vector<double> intervals) {
    CycleShape shape;
    if (intervals.empty()) {
        return shape;
    }
    const double middle = median(intervals);
    double sum = 0;
    std::int64_t regular = 0;
    for (const double interval : intervals) {
        if (std::abs(interval - middle) <= Regularity::tolerance * middle) {
            sum += interval;
            ++regular;
        }
    }
    shape.regular =
        middle > 0 && Regularity::enough(regular, static_cast<std::int64_t>(intervals.size()));
    shape.cycleNs = middle > 0 ? sum / static_cast<double>(regular) : 1;
    return shape;
}

/// The stream read as bursts that start after `gap`, if that makes it regular.
std::optional<CycleShape> asBursts(const std::vector<Move>& moves, double gap) {
    std::vector<double> intervals;
    std::vector<double> sizes;
    bool inBurst = false;
    double elapsed = 0;
    std::int64_t size = 0;
    for (const Move& move : moves) {
        elapsed += move.ns;
        size += move.frames;
        if (move.ns >= gap) {
            if (inBurst) {
                intervals.push_back(elapsed);
                sizes.push_back(static_cast<double>(size));
            }
            inBurst = true;
            elapsed = 0;
            size = 0;
        }
    }
    if (sizes.size() < fewestBursts) {
        return std::nullopt;
    }
    // A few bursts at even spacing happen by chance; a few of equal size as well do not.
    const auto [smallest, largest] = std::minmax_element(sizes.begin(), sizes.end());
    if (sizes.size() < fewestUnequalBursts && *smallest != *largest) {
        return std::nullopt;
    }
    CycleShape shape = shapeOf(std::move(intervals));
    shape.burstGap = static_cast<Nanos>(std::ceil(gap));
    shape.framesPerCycle = static_cast<std::int64_t>(median(sizes));
    return shape.regular && shape.framesPerCycle > 1 ? std::optional(shape) : std::nullopt;
}

/// The regular readings of a stream as bursts, longest gap first. Bursts spend most of their time
/// in the gap between them, which a stream that merely stalls now and then does not. A long pause
/// can take more time still, so the search goes on below each gap that it has tried.
std::vector<CycleShape> burstReadings(const std::vector<Move>& moves) {
    std::vector<double> intervals;
    for (const Move& move : moves) {
        // A gap that lost frames left says nothing about bursts.
        if (move.frames == 1) {
            intervals.push_back(move.ns);
        }
    }
    std::vector<CycleShape> readings;
    for (int attempt = 0; attempt < gapsTried && !intervals.empty(); ++attempt) {
        const double longGap = timeWeightedMedian(intervals);
        std::erase_if(intervals, [&](double ns) { return ns >= 0.75 * longGap; });
        if (intervals.empty()) {
            break;
        }
        if (const auto shape = asBursts(moves, (median(intervals) + longGap) / 2)) {
            readings.push_back(*shape);
        }
    }
    return readings;
}

/// Bursts may also fill most of their cycle, as video does. Only a given period reveals those:
/// if there is one gap to a period, the gaps are the longest so many intervals.
std::optional<CycleShape> burstsOfPeriod(const std::vector<Move>& moves, double periodNs) {
    std::vector<double> intervals;
    intervals.reserve(moves.size());
    for (const Move& move : moves) {
        intervals.push_back(move.ns);
    }
    const double cycles = std::accumulate(intervals.begin(), intervals.end(), 0.0) / periodNs;
    if (cycles < 1 || cycles * 2 > static_cast<double>(intervals.size())) {
        return std::nullopt;
    }
    const auto typicalGap = intervals.end() - 1 - static_cast<std::ptrdiff_t>(cycles / 2);
    std::nth_element(intervals.begin(), typicalGap, intervals.end());
    const double longGap = *typicalGap;
    const double shortGap = median(intervals);
    return shortGap < 0.75 * longGap ? asBursts(moves, (shortGap + longGap) / 2) : std::nullopt;
}

std::optional<double> meanFrameNs(const std::vector<Move>& moves, double cycleNs) {
    double ns = 0;
    double frames = 0;
    for (const Move& move : moves) {
        const auto steps = static_cast<double>(move.frames);
        if (move.ns <= pausePeriods * cycleNs * std::max(1.0, std::abs(steps))) {
            ns += move.counterNs;
            frames += steps;
        }
    }
    return ns > 0 && frames > 0 ? std::optional(ns / frames) : std::nullopt;
}

/// What the search would find, where every interval is near every other.
std::optional<CycleShape> evenShape(const std::vector<Move>& moves) {
    double shortest = std::numeric_limits<double>::infinity();
    double longest = 0;
    double sum = 0;
    for (const Move& move : moves) {
        if (move.frames != 1) {
            return std::nullopt;
        }
        shortest = std::min(shortest, move.ns);
        longest = std::max(longest, move.ns);
        sum += move.ns;
    }
    if (moves.empty() || shortest <= 0 || longest > (1 + Regularity::tolerance) * shortest) {
        return std::nullopt;
    }
    CycleShape shape;
    shape.regular = Regularity::enough(std::ssize(moves), std::ssize(moves));
    shape.cycleNs = sum / static_cast<double>(moves.size());
    shape.frameNs = meanFrameNs(moves, shape.cycleNs);
    return shape;
}

} // namespace

CycleShape findCycleShape(const StreamFrames& frames, std::optional<double> givenPeriodNs) {
    const std::vector<Move> moves = sampleMoves(frames);
    if (const std::optional<CycleShape> even = evenShape(moves)) {
        return *even;
    }
    std::vector<double> intervals;
    for (const Move& move : moves) {
        if (move.frames > 0) {
            intervals.push_back(move.ns / static_cast<double>(move.frames));
        }
    }
    CycleShape shape = shapeOf(std::move(intervals));

    std::vector<CycleShape> bursts = burstReadings(moves);
    if (givenPeriodNs) {
        if (const auto dense = burstsOfPeriod(moves, *givenPeriodNs)) {
            bursts.push_back(*dense);
        }
        const auto mismatch = [&](const CycleShape& each) {
            return std::abs(std::log(each.cycleNs / *givenPeriodNs));
        };
        for (const CycleShape& reading : bursts) {
            shape = mismatch(reading) < mismatch(shape) ? reading : shape;
        }
    } else if (!bursts.empty()) {
        shape = bursts.front();
    }
    shape.frameNs = meanFrameNs(moves, shape.cycleNs);
    return shape;
}

} // namespace takt
