#include "core/analysis/measure.h"

#include "core/analysis/difference.h"
#include "core/analysis/period_deviation.h"

namespace takt {
namespace {

/// A frame can be reported twice: by the qdisc, and by the call that sent it.
std::int64_t droppedFrames(const TrackReader& drops) {
    const std::size_t column = drops.info().columnIndex(columns::sequence);
    std::vector<std::int64_t> all;
    std::vector<std::int64_t> values;
    for (std::size_t chunk = 0; chunk < drops.chunkCount(); ++chunk) {
        drops.read(chunk, column, values);
        all.insert(all.end(), values.begin(), values.end());
    }
    std::sort(all.begin(), all.end());
    const auto known = std::upper_bound(all.begin(), all.end(), missing);
    return (known - all.begin()) + (std::unique(known, all.end()) - known);
}

} // namespace

Measured measure(const Tracks& tracks, Metric metric, const Recipe& recipe,
                 const Progress& progress) {
    const TrackReader& track = *tracks.at(recipe.track);
    Measured measured = metric == Metric::periodDeviation
                            ? measurePeriodDeviation(track, recipe, progress)
                            : measureDifference(track, recipe, progress);
    if (recipe.dropTrack) {
        measured.summary.lost = droppedFrames(*tracks.at(*recipe.dropTrack));
    }
    return measured;
}

} // namespace takt
