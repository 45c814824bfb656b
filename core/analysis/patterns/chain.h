// Events that follow each other at a steady interval, and the odds that chance did that.
#pragma once

#include "core/analysis/patterns/excursions.h"

#include <optional>

namespace takt {

/// Fewer could be chance.
inline constexpr std::size_t leastOccurrences = 5;

/// Neighbouring excursions. Times are in ns since the first frame.
struct Event {
    /// Its peak; of blocks, its middle.
    double at = 0;
    double from = 0;
    double to = 0;
    float height = 0;
};

struct Chain {
    double everyNs = 0;
    /// How far an event may be from where it is expected.
    double tolerance = 0;
    /// In time order.
    std::vector<Event> hits;
    /// The log of how much likelier the hits are with a pattern than by chance.
    double evidence = 0;
    /// How many hits are left when those that chance would give are taken off.
    double net = 0;
};

/// The events of a grain that rise above some height.
class Level {
public:
    Level(const Grain& grain, std::span<const Excursion> excursions, double lengthNs);

    const std::vector<Event>& events() const { return events_; }
    /// The first that beats chance, allowing for all that are tried. It is followed only so far.
    std::optional<Chain> findChain() const;
    /// To both ends of the run, from an event near that time. No hits if there is none.
    Chain follow(double at, double everyNs, double tolerance) const;
    /// From the tightest to the loosest that suit the interval.
    std::vector<double> tolerances(double everyNs) const;

private:
    struct Walk;

    void extend(Chain& chain, const Event& start, const Walk& walk) const;
    // `known` is any of the events, and the nearer to `at` the quicker.

    /// The nearest within reach, or null.
    const Event* near(double at, double reach, const Event& known) const;
    double chanceOfHit(double at, double everyNs, double tolerance, const Event& known) const;
    const Event* firstFrom(double at, const Event& known) const;

    double stepNs_;
    double lengthNs_;
    std::vector<Event> events_;
};

} // namespace takt
