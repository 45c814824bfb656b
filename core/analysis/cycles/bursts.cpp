#include "core/analysis/cycles/bursts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace takt {
namespace {

constexpr int gapsTried = 4;
constexpr std::size_t fewestBursts = 4;
constexpr std::size_t fewestUnequalBursts = 10;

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

/// The stream read as bursts that start after `gap`, if that makes it regular.
std::optional<Bursts> asBursts(const Moves& moves, double gap) {
    Bursts bursts{.gap = static_cast<Nanos>(std::min(std::ceil(gap), 0x1p62))};
    std::vector<double> sizes;
    std::vector<double> spacings;
    std::vector<double> lengths;
    std::vector<bool> lossy;
    std::optional<Move> open;
    std::int64_t seen = 0;
    for (const Move& move : moves) {
        if (open) {
            open = {open->ns + move.ns, open->counterNs + move.counterNs,
                    open->frames + move.frames};
            ++seen;
        }
        if (move.ns < gap) {
            spacings.push_back(move.ns / static_cast<double>(move.frames));
            continue;
        }
        if (open) {
            bursts.cycles.push_back(*open);
            sizes.push_back(static_cast<double>(open->frames));
            lengths.push_back(open->ns - move.ns);
            lossy.push_back(seen < open->frames);
        }
        open = Move{};
        seen = 0;
    }
    if (sizes.size() < fewestBursts || spacings.empty()) {
        return std::nullopt;
    }
    const double size = median(sizes);
    const auto equal = std::ranges::count(sizes, size);
    // A few bursts at even spacing happen by chance; a few of equal size as well do not.
    if (sizes.size() < fewestUnequalBursts && equal < std::ssize(sizes)) {
        return std::nullopt;
    }
    std::vector<double> intervals;
    for (std::size_t index = 0; index < bursts.cycles.size(); ++index) {
        const Move& cycle = bursts.cycles[index];
        const double spanned = lossy[index] ? static_cast<double>(cycle.frames) / size : 1;
        intervals.push_back(cycle.ns / std::max(1.0, std::round(spanned)));
    }
    const TypicalInterval typical = typicalOf(std::move(intervals));
    // Most cycles of a video may be one frame. A stream that catches up has no frames to spare.
    const double elapsed =
        std::accumulate(bursts.cycles.begin(), bursts.cycles.end(), 0.0,
                        [](double sum, const Move& each) { return sum + each.ns; });
    if (size < 2 &&
        std::accumulate(sizes.begin(), sizes.end(), 0.0) < 1.25 * elapsed / typical.ns) {
        return std::nullopt;
    }
    bursts.frames = static_cast<std::int64_t>(size);
    bursts.even = size > 1 && Regularity::enough(equal, std::ssize(sizes));
    bursts.cycleNs = typical.ns;
    bursts.lengthNs = median(lengths);
    bursts.spacingNs = median(spacings);
    return typical.regular ? std::optional(std::move(bursts)) : std::nullopt;
}

} // namespace

std::vector<Bursts> burstReadings(const Moves& moves) {
    std::vector<double> intervals;
    for (const Move& move : moves) {
        // A gap that lost frames left says nothing about bursts.
        if (move.frames == 1) {
            intervals.push_back(move.ns);
        }
    }
    std::vector<Bursts> readings;
    for (int attempt = 0; attempt < gapsTried && !intervals.empty(); ++attempt) {
        const double longGap = timeWeightedMedian(intervals);
        std::erase_if(intervals, [&](double ns) { return ns >= 0.75 * longGap; });
        if (intervals.empty()) {
            break;
        }
        if (auto bursts = asBursts(moves, (median(intervals) + longGap) / 2)) {
            readings.push_back(std::move(*bursts));
        }
    }
    return readings;
}

std::optional<Bursts> burstsOfPeriod(const Moves& moves, double periodNs) {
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

} // namespace takt
