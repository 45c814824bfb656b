// Episodes that follow each other at a steady interval, and the odds that chance did that.
#pragma once

#include "core/analysis/patterns/excursions.h"

#include <optional>

namespace takt {

/// Fewer could be chance.
inline constexpr std::size_t leastOccurrences = 5;

/// Neighbouring excursions. Times are in ns since the first frame.
struct Episode {
    /// Its peak; of blocks, its middle.
    double at = 0;
    double from = 0;
    double to = 0;
    float height = 0;
};

struct Chain {
    double everyNs = 0;
    /// How far an episode may be from where it is expected.
    double tolerance = 0;
    /// In time order.
    std::vector<Episode> hits;
    /// The log of how much likelier the hits are with a pattern than by chance.
    double evidence = 0;
    /// How many hits are left when those that chance would give are taken off.
    double net = 0;
};

/// The episodes of a grain that rise above some height.
class Level {
public:
    Level(const Grain& grain, std::span<const Excursion> excursions, double lengthNs);

    const std::vector<Episode>& episodes() const { return episodes_; }
    /// The first that beats chance, allowing for all that are tried. It is followed only so far.
    std::optional<Chain> findChain() const;
    /// To both ends of the run, from an episode near that time. No hits if there is none.
    Chain follow(double at, double everyNs, double tolerance) const;
    /// From the tightest to the loosest that suit the interval.
    std::vector<double> tolerances(double everyNs) const;

private:
    struct Walk;

    void extend(Chain& chain, const Episode& start, const Walk& walk) const;
    /// The nearest within reach, or null.
    const Episode* near(double at, double reach) const;
    double chanceOfHit(double at, double everyNs, double tolerance) const;
    const Episode* firstFrom(double at) const;
    std::size_t sliceOf(double at) const;

    double stepNs_;
    double lengthNs_;
    std::vector<Episode> episodes_;
    /// An index by time: for each equal slice of the run, how many episodes come before it.
    std::vector<std::uint32_t> firstInSlice_;
    double slicesPerNs_ = 0;
};

} // namespace takt
