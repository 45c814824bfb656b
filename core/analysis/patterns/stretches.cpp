#include "core/analysis/patterns/stretches.h"

#include "core/analysis/patterns/excursions.h"

#include <cmath>

namespace takt {
namespace {

/// Even if every fourth sample stands out, none is passed over.
constexpr std::size_t mostChunksInStretch = 4 * (mostExcursions / chunkRows - 2);
/// Each stretch is one more chance of a false alarm.
constexpr std::int64_t leastInOneStretch = 50;

/// A pattern as far as the stretches so far have it.
struct Tally {
    Pattern pattern;
    std::int64_t stretches = 1;
    std::int64_t mostInOne = 0;

    void add(const Pattern& part) {
        pattern.occurrences += part.occurrences;
        pattern.everyNs += (part.everyNs - pattern.everyNs) *
                           static_cast<double>(part.occurrences) /
                           static_cast<double>(pattern.occurrences);
        pattern.first = std::min(pattern.first, part.first);
        pattern.last = std::max(pattern.last, part.last);
        if (part.occurrences > mostInOne) {
            std::tie(mostInOne, pattern.duration, pattern.sizeNs) =
                std::tie(part.occurrences, part.duration, part.sizeNs);
        }
        ++stretches;
    }
};

bool haveOneInterval(const Pattern& one, const Pattern& other) {
    return std::abs(one.everyNs / other.everyNs - 1) < 0.01;
}

/// It is the same pattern, or every so manyth occurrence of it.
bool isPartOf(const Pattern& part, const Pattern& whole) {
    return haveOneInterval(part, whole) ||
           (part.everyNs > 1.5 * whole.everyNs && std::abs(part.sizeNs / whole.sizeNs - 1) < 0.25 &&
            std::abs(std::remainder(part.everyNs, whole.everyNs)) < 0.02 * whole.everyNs);
}

void tallyStretch(Samples& stretch, Nanos start, const PatternSearch& search,
                  const Progress& progress, std::vector<Tally>& tallies) {
    stretch.start = stretch.track.extent(Samples::time).min;
    for (Pattern part : search(stretch, progress)) {
        part.first += stretch.start - start;
        part.last += stretch.start - start;
        const auto same = std::ranges::find_if(
            tallies, [&](const Tally& each) { return haveOneInterval(each.pattern, part); });
        if (same != tallies.end()) {
            same->add(part);
        } else {
            tallies.push_back({.pattern = part, .mostInOne = part.occurrences});
        }
    }
}

} // namespace

std::vector<Pattern> withPatternsOfStretches(std::vector<Pattern> ofWhole, const Samples& samples,
                                             const PatternSearch& search,
                                             const Progress& progress) {
    const std::size_t chunks = samples.track.chunkCount();
    const std::size_t stretches = (chunks - 1) / mostChunksInStretch + 1;
    if (stretches == 1) {
        return ofWhole;
    }
    std::vector<Tally> tallies;
    Samples stretch = samples.withoutRows();
    std::size_t taken = 0;
    std::size_t searched = 0;
    samples.track.forEachChunk([&](ChunkHead chunk) {
        stretch.track.append(samples.track, chunk);
        if (++taken == (searched + 1) * chunks / stretches) {
            tallyStretch(stretch, samples.start, search, progress.step(searched++, stretches),
                         tallies);
            stretch = samples.withoutRows();
        }
    });

    std::vector<Pattern> found = std::move(ofWhole);
    for (const Tally& each : tallies) {
        if (each.stretches > 1 || each.pattern.occurrences >= leastInOneStretch) {
            found.push_back(each.pattern);
        }
    }
    std::ranges::stable_sort(found, std::greater(), &Pattern::occurrences);
    std::vector<Pattern> distinct;
    for (const Pattern& each : found) {
        if (std::ranges::none_of(distinct,
                                 [&](const Pattern& other) { return isPartOf(each, other); })) {
            distinct.push_back(each);
        }
    }
    std::ranges::stable_sort(distinct, std::greater(), &Pattern::sizeNs);
    distinct.resize(std::min(distinct.size(), mostPatterns));
    return distinct;
}

} // namespace takt
