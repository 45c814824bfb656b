#include "capture/streams/counter_pace.h"

#include "capture/streams/flow_rows.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace takt {
namespace {

using namespace flow_rows;

struct Move {
    std::int64_t from = 0;
    std::int64_t to = 0;
    double elapsedNs = 0;

    std::int64_t unitsOf(const Counter& counter) const {
        return shortestMove(from, to, counter.modulus);
    }
};

/// From each frame that has a time to the next.
template <typename Visit>
void forEachMove(const TrackReader& track, Visit visit) {
    Nanos lastTime = missing;
    std::int64_t last = 0;
    forEach<timeColumn, sequenceColumn>(track, [&](Nanos time, std::int64_t value) {
        if (time != missing && lastTime != missing) {
            visit(Move{last, value, static_cast<double>(wrappingDifference(time, lastTime))});
        }
        lastTime = time;
        last = value;
    });
}

/// The median of the means of blocks: jitter averages out, and a stall spoils only one.
template <typename StepsOf>
std::optional<double> timeOfAStep(const TrackReader& track, StepsOf stepsOf) {
    constexpr double mostBlocks = 65536;
    const auto rows = static_cast<double>(track.rowCount());
    const double blockSteps = std::max(std::clamp(rows / 16, 1.0, 256.0), rows / mostBlocks);
    std::vector<double> means;
    double steps = 0;
    double elapsedNs = 0;
    forEachMove(track, [&](const Move& move) {
        const double own = stepsOf(move);
        steps += own;
        elapsedNs += own > 0 ? move.elapsedNs : 0;
        if (steps >= blockSteps) {
            means.push_back(elapsedNs / steps);
            steps = elapsedNs = 0;
        }
    });
    if (means.empty() && steps > 0) {
        means.push_back(elapsedNs / steps);
    }
    const auto middle = means.begin() + std::ssize(means) / 2;
    std::ranges::nth_element(means, middle);
    return !means.empty() && *middle >= 1 ? std::optional(*middle) : std::nullopt;
}

/// From the moves of exactly one.
std::optional<double> timeOfOwnStep(const TrackReader& track, const Counter& counter) {
    return timeOfAStep(
        track, [&](const Move& move) { return move.unitsOf(counter) == counter.step ? 1 : 0; });
}

bool isWithin(double share, double value, double wanted) {
    return std::abs(value - wanted) <= share * wanted;
}

/// Of IEC 61850-9-2LE and IEC 61869-9, at 50 and 60 Hz.
std::optional<std::int64_t> standardRateNear(double rate) {
    for (const std::int64_t standard : {4000, 4800, 5760, 12800, 14400, 15360}) {
        if (isWithin(0.02, rate, static_cast<double>(standard))) {
            return standard;
        }
    }
    return std::nullopt;
}

} // namespace

bool followsTheClock(const TrackReader& track, const Counter& counter) {
    const std::optional<double> stepNs = timeOfOwnStep(track, counter);
    if (!stepNs) {
        return false;
    }
    bool follows = false;
    forEachMove(track, [&](const Move& move) {
        const std::int64_t units = move.unitsOf(counter);
        const double steps = static_cast<double>(units) / static_cast<double>(counter.step);
        follows = follows || (units > 0 && units % counter.step != 0 &&
                              std::abs(steps - move.elapsedNs / *stepNs) < 0.25);
    });
    return follows;
}

bool skipsOnTime(const TrackReader& track, const Counter& counter) {
    constexpr std::int64_t fewestSkips = 3;
    std::optional<double> intervalNs = timeOfOwnStep(track, counter);
    intervalNs = intervalNs ? intervalNs : timeOfAStep(track, [](const Move&) { return 1; });
    std::int64_t skips = 0;
    std::int64_t onTime = 0;
    bool overtaken = false;
    forEachMove(track, [&](const Move& move) {
        const std::int64_t units = move.unitsOf(counter);
        // After a frame that was overtaken, the count only returns to where it was.
        if (!std::exchange(overtaken, units < 0) && units > counter.step) {
            ++skips;
            onTime += intervalNs && isWithin(0.25, move.elapsedNs, *intervalNs) ? 1 : 0;
        }
    });
    return onTime >= fewestSkips && onTime * 10 >= skips * 7;
}

std::int64_t wrapOfSampleCount(const TrackReader& track, std::int64_t step, std::int64_t highest) {
    constexpr std::int64_t fieldsRange = 65536;
    const std::optional<double> frameNs = timeOfAStep(track, [&](const Move& move) {
        const std::int64_t frames = (move.to - move.from) / step;
        return frames > 0 && frames <= 8 ? static_cast<double>(frames) : 0;
    });
    const double sampleNs = frameNs.value_or(0) / static_cast<double>(step);
    const double rate = frameNs ? 1e9 / sampleNs : 0;
    const std::int64_t seen = std::min((highest / step + 1) * step, fieldsRange);

    int wrapsAtHighest = 0;
    std::optional<std::int64_t> timed;
    forEachMove(track, [&](const Move& move) {
        if (move.from - move.to <= highest / 2) {
            return;
        }
        wrapsAtHighest += move.from == highest && move.to < step ? 1 : 0;
        const double frames = frameNs ? std::min(move.elapsedNs / *frameNs, 1e6) : 1;
        const std::int64_t wrap = move.from - move.to + std::llround(frames) * step;
        // A restart, or a stall just here, is unlikely to give so round a number.
        const bool round = wrap % 80 == 0 || std::has_single_bit(static_cast<std::uint64_t>(wrap));
        if (!timed && round && wrap > highest && wrap <= fieldsRange) {
            timed = wrap;
        }
    });

    const bool wrapsEachSecond = isWithin(0.01, static_cast<double>(seen), rate);
    if (wrapsAtHighest >= 2 && static_cast<double>(seen) < 0.9 * rate) {
        return seen;
    }
    if (const auto standard = standardRateNear(rate); standard > highest) {
        return *standard;
    }
    return timed.value_or(wrapsAtHighest >= 2 || wrapsEachSecond ? seen : fieldsRange);
}

} // namespace takt
