#include "core/analysis/patterns/fold.h"

#include <algorithm>
#include <cmath>

namespace takt {

std::vector<FoldColumn> fold(const Samples& samples, double everyNs, double centre, int columnCount,
                             std::optional<Span> part, const Progress& progress) {
    const Span span = part.value_or(Span{-everyNs / 2, everyNs / 2});
    struct Tally {
        Extent extent;
        double sum = 0;
        double count = 0;
    };
    // An odd number, so that an occurrence is in the middle of a column.
    std::vector<Tally> tallies(static_cast<std::size_t>(columnCount) | 1U);
    const auto width = static_cast<double>(tallies.size());
    forEachSample(samples, progress, [&](Nanos time, std::int64_t, std::int64_t value) {
        const double turns = (static_cast<double>(time - samples.start) - centre) / everyNs + 0.5;
        const double at = (turns - std::floor(turns) - 0.5) * everyNs;
        if (at < span.from || at > span.to) {
            return;
        }
        const auto column = static_cast<std::size_t>((at - span.from) / span.width() * width);
        Tally& tally = tallies[std::min(column, tallies.size() - 1)];
        tally.extent.add({value, value});
        tally.sum += samples.sample(value);
        ++tally.count;
    });
    std::vector<FoldColumn> all;
    for (std::size_t column = 0; column < tallies.size(); ++column) {
        if (const Tally& tally = tallies[column]; tally.count > 0) {
            all.push_back({span.from + (static_cast<double>(column) + 0.5) / width * span.width(),
                           samples.sample(tally.extent.min), tally.sum / tally.count,
                           samples.sample(tally.extent.max)});
        }
    }
    return all;
}

} // namespace takt
