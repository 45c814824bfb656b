#include "core/analysis/patterns/patterns.h"

#include "core/analysis/patterns/chain.h"
#include "core/analysis/patterns/stretches.h"
#include "core/analysis/samples/median.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace takt {
namespace {

constexpr int mostRounds = 24;
/// A rise that fills fewer blocks is better seen in a finer grain.
constexpr double leastBlocks = 3;

template <typename Statistic>
double medianOfEpisodes(const std::vector<Episode>& episodes, Statistic statistic) {
    std::vector<double> values;
    std::ranges::transform(episodes, std::back_inserter(values), statistic);
    return medianOf(values);
}

/// Highest first, each with about a third of the next one's excursions.
std::vector<Level> levelsOf(const Grain& grain, double lengthNs) {
    std::vector<Level> levels;
    std::vector<Excursion> above = grain.excursions;
    std::vector<float> heights;
    while (above.size() >= leastOccurrences) {
        levels.emplace_back(grain, above, lengthNs);
        heights.resize(above.size());
        std::ranges::transform(above, heights.begin(), &Excursion::height);
        const auto cut = heights.begin() + std::ssize(heights) * 2 / 3;
        std::ranges::nth_element(heights, cut);
        // Equal heights stay together, and above the lowest if there are any others.
        const bool atLowest = *cut == *std::ranges::min_element(heights);
        std::erase_if(above, [&](const Excursion& each) {
            return each.height < *cut || (atLowest && each.height == *cut);
        });
    }
    std::ranges::reverse(levels);
    return levels;
}

/// A hit in the middle that is in step with its neighbours, and so no stray one.
double anchorOf(const Chain& chain) {
    const std::vector<Episode>& hits = chain.hits;
    const auto slip = [&](std::size_t at) {
        return std::abs(std::remainder(hits[at].at - hits[at - 1].at, chain.everyNs)) +
               std::abs(std::remainder(hits[at + 1].at - hits[at].at, chain.everyNs));
    };
    std::size_t best = hits.size() / 2;
    for (std::size_t at = best + 1; at + 1 < hits.size() && at < hits.size() / 2 + 8; ++at) {
        best = slip(at) < slip(best) ? at : best;
    }
    return hits[best].at;
}

/// How many intervals lie between four in five of its hits, if that is one number; else 1.
double usualStride(const Chain& chain) {
    std::map<double, std::size_t> strides;
    for (std::size_t at = 1; at < chain.hits.size(); ++at) {
        const double stride =
            std::round((chain.hits[at].at - chain.hits[at - 1].at) / chain.everyNs);
        if (5 * ++strides[stride] > 4 * chain.hits.size()) {
            return stride;
        }
    }
    return 1;
}

/// A much smaller disturbance that happens to be in step with a large one is another pattern.
bool isAlike(const Chain& chain, const Chain& seed) {
    if (chain.everyNs > 0.9 * seed.everyNs) {
        return true;
    }
    const double least = medianOfEpisodes(seed.hits, &Episode::height) / 2.5;
    return 4 * std::ranges::count_if(chain.hits,
                                     [&](const Episode& hit) { return hit.height > least; }) >
           3 * std::ssize(chain.hits);
}

/// The median of some gaps between the episodes from a time on.
double usualGap(const Level& level, double at) {
    const std::vector<Episode>& all = level.episodes();
    std::vector<double> gaps;
    for (auto each = std::ranges::lower_bound(all, at, {}, &Episode::at);
         all.end() - each > 1 && gaps.size() < 15; ++each) {
        gaps.push_back(each[1].at - each->at);
    }
    return medianOf(gaps);
}

/// The whole of a chain that was found in part, and perhaps at a multiple of its interval.
Chain completed(const Chain& seed, const std::vector<Level>& levels, const Level& own) {
    Chain best = own.follow(seed.hits[1].at, seed.everyNs, seed.tolerance);
    const auto improve = [&](const Level& level, double everyNs, double leastGain) {
        const double at = anchorOf(best.hits.size() > 2 ? best : seed);
        bool better = false;
        for (const double tolerance : level.tolerances(everyNs)) {
            if (Chain chain = level.follow(at, everyNs, tolerance);
                chain.net > best.net * leastGain && chain.evidence > best.evidence / 8 &&
                isAlike(chain, seed)) {
                best = std::move(chain);
                better = true;
            }
        }
        return better;
    };
    const auto divide = [&](const Level& level) {
        if (const double gap = usualGap(level, seed.hits[1].at); gap < best.everyNs / 19) {
            improve(level, gap, 4);
        }
        // From the smallest again after each success, as a better chain may divide where a poor one
        // did not.
        constexpr std::array primes{2, 3, 5, 7, 11, 13, 17, 19};
        while (std::ranges::any_of(
            primes, [&](int parts) { return improve(level, best.everyNs / parts, 1.5); })) {
        }
    };
    for (const Level& level : std::span(&own, levels.data() + levels.size())) {
        improve(level, best.everyNs, 1.001);
        divide(level);
        if (const double stride = usualStride(best); stride > 1) {
            improve(level, best.everyNs * stride, 0.8);
        }
    }
    return best.hits.size() >= seed.hits.size() ? best : seed;
}

bool isAmong(double at, const std::vector<Episode>& occurrences, double reach) {
    const auto found = std::ranges::lower_bound(occurrences, at - reach, {}, &Episode::to);
    return found != occurrences.end() && found->from <= at + reach;
}

/// Only the rises of three samples or more, which single spikes would otherwise hide.
Grain lastingOf(const Grain& grain) {
    Grain lasting{grain.stepNs};
    const std::vector<Excursion>& all = grain.excursions;
    for (auto first = all.begin(); first != all.end();) {
        auto last =
            std::adjacent_find(first, all.end(), [&](const Excursion& a, const Excursion& b) {
                return static_cast<double>(b.time - a.time) > 1.5 * grain.stepNs;
            });
        last += last != all.end() ? 1 : 0;
        if (last - first >= 3) {
            lasting.excursions.insert(lasting.excursions.end(), first, last);
        }
        first = last;
    }
    return lasting;
}

class Finder {
public:
    explicit Finder(double lengthNs) : lengthNs_(lengthNs) {}

    void search(Grain& grain, const Progress& progress) {
        for (int round = 0; round < mostRounds && found_.size() < mostPatterns; ++round) {
            progress.throwIfCancelled();
            std::optional<Chain> chain = nextChain(grain);
            if (!chain) {
                return;
            }
            const Found* owner = ownerOf(*chain);
            std::erase_if(grain.excursions, [&](const Excursion& each) {
                const auto at = static_cast<double>(each.time);
                return isAmong(at, chain->hits, 0) ||
                       (owner != nullptr && isAmong(at, owner->hits, owner->stepNs));
            });
            if (owner == nullptr) {
                list(grain, std::move(*chain));
            }
        }
    }

    std::vector<Pattern> patterns() const {
        std::vector<Pattern> all;
        std::ranges::transform(found_, std::back_inserter(all), &Found::pattern);
        std::ranges::stable_sort(all, std::greater(), &Pattern::sizeNs);
        return all;
    }

private:
    struct Found {
        Pattern pattern;
        std::vector<Episode> hits;
        double stepNs;
    };

    std::optional<Chain> nextChain(const Grain& grain) const {
        const std::vector<Level> levels = levelsOf(grain, lengthNs_);
        for (const Level& level : levels) {
            if (const std::optional<Chain> seed = level.findChain()) {
                Chain chain = completed(*seed, levels, level);
                widen(chain, levels.back());
                return chain;
            }
        }
        return std::nullopt;
    }

    /// Each hit down to the noise, unless that runs into the next.
    static void widen(Chain& chain, const Level& lowest) {
        const std::vector<Episode>& all = lowest.episodes();
        for (Episode& hit : chain.hits) {
            const Episode& whole = *std::ranges::lower_bound(all, hit.at, {}, &Episode::to);
            if (whole.to - whole.from < chain.everyNs / 2) {
                std::tie(hit.from, hit.to) = std::tie(whole.from, whole.to);
            }
        }
    }

    /// The listed pattern that most of its hits are part of.
    const Found* ownerOf(const Chain& chain) const {
        const auto owner = std::ranges::find_if(found_, [&](const Found& other) {
            const auto shared = std::ranges::count_if(chain.hits, [&](const Episode& hit) {
                return isAmong(hit.at, other.hits, other.stepNs);
            });
            return 4 * shared > 3 * std::ssize(chain.hits);
        });
        return owner != found_.end() ? &*owner : nullptr;
    }

    /// Every so manyth occurrence may have been listed first, as a pattern of its own.
    void absorbMultiples(Pattern& pattern, Chain& chain, double stepNs) {
        const auto fillsHole = [&](const Episode& hit) {
            const auto next = std::ranges::lower_bound(chain.hits.begin(), chain.hits.end() - 1,
                                                       hit.at, {}, &Episode::at);
            return std::abs(std::remainder(hit.at - next->at, chain.everyNs)) <= 2 * stepNs &&
                   std::abs(hit.at - next->at) > chain.everyNs / 2;
        };
        std::erase_if(found_, [&](const Found& other) {
            const bool isPart =
                other.pattern.everyNs > 1.5 * pattern.everyNs &&
                std::abs(other.pattern.sizeNs / pattern.sizeNs - 1) < 0.25 &&
                10 * std::ranges::count_if(other.hits, fillsHole) > 9 * std::ssize(other.hits);
            if (isPart) {
                std::ranges::copy(other.hits, std::back_inserter(chain.hits));
                std::ranges::sort(chain.hits, {}, &Episode::at);
            }
            return isPart;
        });
        pattern.occurrences = std::ssize(chain.hits);
        pattern.first = std::llround(chain.hits.front().at);
        pattern.last = std::llround(chain.hits.back().at);
    }

    void list(const Grain& grain, Chain chain) {
        const double duration = medianOfEpisodes(
            chain.hits, [&](const Episode& hit) { return hit.to - hit.from + grain.stepNs; });
        if (grain.ofBlocks && duration < (leastBlocks - 0.5) * grain.stepNs) {
            return;
        }
        Pattern pattern{chain.everyNs,
                        std::ssize(chain.hits),
                        std::llround(chain.hits.front().at),
                        std::llround(chain.hits.back().at),
                        std::llround(duration),
                        std::round(medianOfEpisodes(chain.hits, &Episode::height))};
        absorbMultiples(pattern, chain, grain.stepNs);
        // A pattern that paused, or whose phase jumped, is still one.
        const auto earlier = std::ranges::find_if(found_, [&](const Found& other) {
            return std::abs(other.pattern.everyNs / pattern.everyNs - 1) < 0.01 &&
                   (pattern.first > other.pattern.last || pattern.last < other.pattern.first ||
                    !isAmong(chain.hits[chain.hits.size() / 2].at, other.hits, pattern.everyNs));
        });
        if (earlier == found_.end()) {
            found_.push_back({pattern, std::move(chain.hits), grain.stepNs});
            return;
        }
        earlier->pattern.occurrences += pattern.occurrences;
        earlier->pattern.first = std::min(earlier->pattern.first, pattern.first);
        earlier->pattern.last = std::max(earlier->pattern.last, pattern.last);
        std::ranges::copy(chain.hits, std::back_inserter(earlier->hits));
        std::ranges::sort(earlier->hits, {}, &Episode::to);
    }

    double lengthNs_;
    std::vector<Found> found_;
};

/// With whether some of its excursions had to be passed over.
std::pair<std::vector<Pattern>, bool> searchAtOnce(const Samples& samples, Metric metric,
                                                   const Progress& progress) {
    Finder finder(static_cast<double>(samples.track.extent(Samples::time).max - samples.start) + 1);
    bool thinned = false;
    for (Grain& grain : grainsOf(samples, !isLatency(metric), progress)) {
        thinned = thinned || grain.thinned;
        finder.search(grain, progress);
        if (!grain.ofBlocks) {
            Grain lasting = lastingOf(grain);
            finder.search(lasting, progress);
        }
    }
    return {finder.patterns(), thinned};
}

} // namespace

std::vector<Pattern> findPatterns(const Samples& samples, Metric metric, const Progress& progress) {
    if (samples.count() == 0) {
        return {};
    }
    auto [patterns, thinned] = searchAtOnce(samples, metric, progress.part(0, 0.3));
    const auto search = [metric](const Samples& stretch, const Progress& own) {
        return searchAtOnce(stretch, metric, own).first;
    };
    return thinned ? withPatternsOfStretches(std::move(patterns), samples, search,
                                             progress.part(0.3, 1))
                   : patterns;
}

} // namespace takt
