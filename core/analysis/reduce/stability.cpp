#include "core/analysis/reduce/stability.h"

#include "core/analysis/samples/median.h"

#include <cmath>
#include <map>
#include <numeric>

namespace takt {
namespace {

using Errors = SpillList<std::int64_t>;
/// For each sample, the extremes from there on over some number of steps.
using Extremes = SpillList<Extent>;

struct Sums {
    double mtie = 0;
    double squares = 0;
    double terms = 0;
};

/// Over `firstSteps` and the steps of `second` together.
Extremes joinedExtremes(const Extremes& first, std::size_t firstSteps, const Extremes& second) {
    Extremes joined;
    Extremes::Reader before(first);
    Extremes::Reader after(second);
    for (std::size_t at = 0; at + firstSteps < second.size(); ++at) {
        Extent both = before[at];
        both.add(after[at + firstSteps]);
        joined.add(both);
    }
    return joined;
}

void addInterval(const Errors& errors, const Extremes& extremes, std::size_t steps,
                 std::map<std::size_t, Sums>& all) {
    if (extremes.empty()) {
        return;
    }
    Sums& sums = all[steps];
    for (const Extent each : extremes) {
        sums.mtie = std::max(sums.mtie, static_cast<double>(Int128{each.max} - each.min));
    }
    // The sum of `steps` second differences moves on by a third difference.
    std::array readers{Errors::Reader(errors), Errors::Reader(errors), Errors::Reader(errors),
                       Errors::Reader(errors)};
    Int128 sum = 0;
    for (std::size_t at = 0; at + 2 * steps < errors.size(); ++at) {
        const Int128 own = readers[1][at];
        const Int128 middle = readers[2][at + steps];
        sum += readers[3][at + 2 * steps] - 2 * middle + own;
        sum -= at >= steps ? middle - 2 * own + readers[0][at - steps] : 0;
        if (at + 1 >= steps) {
            sums.squares += std::pow(static_cast<double>(sum), 2);
            ++sums.terms;
        }
    }
}

void addStretch(const Errors& errors, std::map<std::size_t, Sums>& all, const Progress& progress) {
    Extremes single;
    for (const std::int64_t each : errors) {
        single.add({each, each});
    }
    Extremes once = joinedExtremes(single, 1, single);
    for (std::size_t steps = 1; !once.empty(); steps *= 10) {
        progress.throwIfCancelled();
        const Extremes twice = joinedExtremes(once, steps, once);
        const Extremes fivefold =
            joinedExtremes(once, steps, joinedExtremes(twice, 2 * steps, twice));
        addInterval(errors, once, steps, all);
        addInterval(errors, twice, 2 * steps, all);
        addInterval(errors, fivefold, 5 * steps, all);
        once = joinedExtremes(fivefold, 5 * steps, fivefold);
    }
}

/// The mean of those near the median, which timestamps that are coarse or that alternate would
/// bias.
double usualStepOf(const Samples& samples) {
    std::vector<Nanos> times;
    samples.track.read(samples.track.chunkCount() / 2, Samples::time, times);
    if (times.size() < 100) {
        samples.track.read(0, Samples::time, times);
    }
    std::vector<double> steps;
    for (std::size_t row = 1; row < times.size(); ++row) {
        steps.push_back(static_cast<double>(times[row] - times[row - 1]));
    }
    const double median = medianOf(steps);
    std::erase_if(steps, [&](double each) { return each > 1.5 * median; });
    return steps.empty()
               ? 0
               : std::reduce(steps.begin(), steps.end()) / static_cast<double>(steps.size());
}

} // namespace

Stability stabilityOf(const Samples& samples, const Progress& progress) {
    Stability stability{.stepNs = samples.count() > 1 ? usualStepOf(samples) : 0};
    if (stability.stepNs <= 0) {
        return stability;
    }
    std::map<std::size_t, Sums> all;
    Errors errors;
    Nanos latest = 0;
    const auto endStretch = [&] {
        addStretch(std::exchange(errors, {}), all, progress);
        ++stability.stretches;
    };
    forEachSample(samples, progress, [&](Nanos time, std::int64_t /*frame*/, std::int64_t value) {
        if (!errors.empty() && static_cast<double>(time - latest) > 1.5 * stability.stepNs) {
            endStretch();
        }
        latest = time;
        errors.add(value);
    });
    endStretch();
    double mtie = 0;
    for (const auto& [steps, sums] : all) {
        // What happened within a short stretch happened within any longer interval too.
        mtie = std::max(mtie, sums.mtie);
        stability.points.push_back({static_cast<std::int64_t>(steps), mtie,
                                    sums.terms > 0
                                        ? std::optional(std::sqrt(sums.squares / (6 * sums.terms)) /
                                                        static_cast<double>(steps))
                                        : std::nullopt});
    }
    return stability;
}

} // namespace takt
