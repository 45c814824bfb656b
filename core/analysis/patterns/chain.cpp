// Each step looks where the chain so far predicts the next episode. As that place is fixed before
// looking, the ratio of likelihoods passes x by chance at most once in x trials (Ville's
// inequality).
#include "core/analysis/patterns/chain.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace takt {
namespace {

/// How often a real pattern's occurrence is taken to show.
constexpr double hitRate = 0.8;
constexpr std::size_t mostStarts = 96;
constexpr std::size_t mostPartners = 32;
/// Tolerances, levels and grains that each pair is tried in, over the false alarms allowed in a
/// run.
constexpr double trialsPerPair = 4 * 12 / 0.001;
constexpr double leastSteps = 3.5;
constexpr std::size_t slicesPerEpisode = 4;

} // namespace

struct Level::Walk {
    /// 1 is forwards, and -1 backwards.
    double direction = 1;
    /// It ends when its evidence has fallen so far below its best, or is enough.
    double patience = 0;
    double enough = std::numeric_limits<double>::infinity();
    std::size_t mostSteps = std::numeric_limits<std::size_t>::max();
};

Level::Level(const Grain& grain, std::span<const Excursion> excursions, double lengthNs)
    : stepNs_(grain.stepNs), lengthNs_(lengthNs) {
    // Noise makes holes in a low plateau. A late frame also delays its sample.
    const double reach = grain.stepNs * (grain.ofBlocks ? 3.5 : 1.5);
    for (const Excursion& each : excursions) {
        const auto at = static_cast<double>(each.time);
        if (episodes_.empty() || at - episodes_.back().to > reach) {
            episodes_.push_back({at, at, at, each.height});
            continue;
        }
        Episode& episode = episodes_.back();
        episode.to = at;
        episode.at = grain.ofBlocks                 ? (episode.from + at) / 2
                     : each.height > episode.height ? at
                                                    : episode.at;
        episode.height = std::max(episode.height, each.height);
    }
    firstInSlice_.resize(slicesPerEpisode * episodes_.size() + 2);
    slicesPerNs_ = static_cast<double>(firstInSlice_.size()) / lengthNs;
    for (const Episode& each : episodes_) {
        ++firstInSlice_[sliceOf(each.at) + 1];
    }
    std::partial_sum(firstInSlice_.begin(), firstInSlice_.end(), firstInSlice_.begin());
}

std::size_t Level::sliceOf(double at) const {
    const auto last = static_cast<double>(firstInSlice_.size() - 2);
    return static_cast<std::size_t>(
        static_cast<std::int64_t>(std::clamp(at * slicesPerNs_, 0.0, last)));
}

const Episode* Level::firstFrom(double at) const {
    const std::size_t slice = sliceOf(at);
    return std::ranges::lower_bound(episodes_.data() + firstInSlice_[slice],
                                    episodes_.data() + firstInSlice_[slice + 1], at, {},
                                    &Episode::at);
}

const Episode* Level::near(double at, double reach) const {
    const Episode* const end = episodes_.data() + episodes_.size();
    const Episode* found = firstFrom(at);
    if (found != episodes_.data() && (found == end || at - found[-1].at < found->at - at)) {
        --found;
    }
    return std::abs(found->at - at) <= reach ? found : nullptr;
}

std::vector<double> Level::tolerances(double everyNs) const {
    std::vector<double> all;
    for (const double each : {0.75 * stepNs_, std::clamp(everyNs / 5, 1.25 * stepNs_, 2 * stepNs_),
                              std::max(6 * stepNs_, 0.003 * everyNs), 0.04 * everyNs}) {
        if (each * leastSteps / 0.75 <= everyNs && (all.empty() || each > 1.5 * all.back())) {
            all.push_back(each);
        }
    }
    return all;
}

/// By the densest of the surroundings, because real disturbances come in bursts.
double Level::chanceOfHit(double at, double everyNs, double tolerance) const {
    const auto within = [&](double reach) {
        return static_cast<double>(firstFrom(at + reach) - firstFrom(at - reach));
    };
    const double inWindow = within(tolerance);
    double density = static_cast<double>(episodes_.size()) / lengthNs_;
    for (const double reach : {9 * tolerance, 65 * tolerance, 2.5 * everyNs}) {
        density = std::max(density, (within(reach) - inWindow) / (2 * (reach - tolerance)));
    }
    return std::min(density * (2 * tolerance + stepNs_ / 2), 1.0);
}

void Level::extend(Chain& chain, const Episode& start, const Walk& walk) const {
    std::size_t kept = chain.hits.size();
    double evidence = chain.evidence;
    double everyNs = chain.everyNs;
    // The interval is known from the cycles that the chain has so far, or else from one.
    double cycles = std::max(1.0, static_cast<double>(kept) - 1);
    double place = start.at;
    double since = 0;
    for (std::size_t step = 0; step < walk.mostSteps && evidence > chain.evidence - walk.patience;
         ++step) {
        const double expected = place + walk.direction * everyNs * ++since;
        if (expected < -chain.tolerance || expected > lengthNs_ + chain.tolerance) {
            break;
        }
        const Episode* hit = near(expected, chain.tolerance);
        // Years from the start, a double may be too coarse for a step to leave the last hit.
        if (hit == nullptr || walk.direction * (hit->at - chain.hits.back().at) <= 0) {
            evidence += std::log(1 - hitRate);
            continue;
        }
        evidence += std::log(hitRate / chanceOfHit(expected, everyNs, chain.tolerance));
        cycles += std::exchange(since, 0);
        everyNs += walk.direction * (hit->at - expected) / (cycles + 1);
        place = (expected + 3 * hit->at) / 4;
        chain.hits.push_back(*hit);
        if (evidence > chain.evidence) {
            std::tie(kept, chain.evidence, chain.everyNs) =
                std::tuple(chain.hits.size(), evidence, everyNs);
        }
        if (chain.evidence >= walk.enough && kept >= leastOccurrences) {
            break;
        }
    }
    chain.hits.resize(kept);
}

std::optional<Chain> Level::findChain() const {
    const std::size_t stride = episodes_.size() / mostStarts + 1;
    const auto pairs = static_cast<double>(std::min(episodes_.size(), mostStarts) *
                                           std::min(episodes_.size(), mostPartners));
    const Walk walk{.patience = 4, .enough = std::log(pairs * trialsPerPair), .mostSteps = 200};
    Chain chain;
    for (std::size_t apart = 1; apart <= mostPartners; ++apart) {
        for (std::size_t first = 0; first + apart < episodes_.size(); first += stride) {
            const Episode& second = episodes_[first + apart];
            const double everyNs = second.at - episodes_[first].at;
            for (const double tolerance : tolerances(everyNs)) {
                chain.hits.assign({episodes_[first], second});
                std::tie(chain.everyNs, chain.tolerance, chain.evidence) =
                    std::tuple(everyNs, tolerance, 0);
                extend(chain, second, walk);
                if (chain.evidence >= walk.enough && chain.hits.size() >= leastOccurrences) {
                    return chain;
                }
            }
        }
    }
    return std::nullopt;
}

Chain Level::follow(double at, double everyNs, double tolerance) const {
    Chain chain{.everyNs = everyNs, .tolerance = tolerance};
    const Episode* start = episodes_.empty() ? nullptr : near(at, std::max(tolerance, 2 * stepNs_));
    if (start == nullptr) {
        return chain;
    }
    // About 60 misses in a row.
    constexpr double patience = 100;
    chain.hits = {*start};
    extend(chain, *start, {.direction = 1, .patience = patience});
    std::ranges::reverse(chain.hits);
    extend(chain, *start, {.direction = -1, .patience = patience});
    std::ranges::reverse(chain.hits);

    const auto hits = static_cast<double>(chain.hits.size());
    const double slots = (chain.hits.back().at - chain.hits.front().at) / chain.everyNs + 1;
    const double others = (static_cast<double>(episodes_.size()) - hits) / lengthNs_;
    chain.net = hits - slots * others * 2 * tolerance;
    return chain;
}

} // namespace takt
