#include "core/analysis/measure.h"

#include "core/analysis/difference.h"
#include "core/analysis/fates.h"
#include "core/analysis/period_deviation.h"
#include "core/analysis/round_trip.h"
#include "core/analysis/warm_up.h"

#include <algorithm>

namespace takt {
namespace {

/// A counter sees only the holes between frames, and a hole in a sender's own track is a missing
/// stamp. So where the sender's records are at hand, loss comes from them.
void accountForCycles(const Tracks& tracks, Metric metric, const Recipe& recipe, Summary& summary) {
    const std::vector<StreamTracks> streams = probeStreams(tracks);
    const auto own =
        std::ranges::find(streams, recipe.stream, [](const auto& each) { return each.stream.id; });
    if (own == streams.end() || !own->sends) {
        return;
    }
    const std::optional<Observer>& observer = tracks[recipe.track]->info().observer;
    std::optional<std::size_t> observation;
    if (!own->observations.empty()) {
        observation = observer ? recipe.track : own->observations.front();
    }
    const Fates fates = fatesOf(tracks, *own, observation);
    summary.lost = std::max(fates.lost(), observer ? summary.lost.value_or(0) : 0);
    // With nothing at the far end, a frame that the driver did not stamp may or may not be lost.
    const std::int64_t stamped = own->stamps ? tracks[*own->stamps]->rowCount() : 0;
    if (!observation && summary.lost == 0 && stamped < tracks[*own->sends]->rowCount()) {
        summary.lost.reset();
    }
    if (metric == Metric::periodDeviation) {
        summary.fates = fates;
        summary.stampSource = observer ? observer->stamps : std::string(stamp_sources::sender);
        const std::vector<std::string> warnings =
            warningsAbout(fates, !observation || observation == own->observations.front());
        summary.warnings.insert(summary.warnings.begin(), warnings.begin(), warnings.end());
    }
}

} // namespace

Measured measure(const Tracks& recorded, Metric metric, const Recipe& recipe,
                 const Progress& progress) {
    const Tracks tracks = recipe.stream ? withoutWarmUp(recorded) : recorded;
    if (recipe.replies) {
        return measureReplies(tracks, metric, recipe, progress);
    }
    Measured measured = metric == Metric::periodDeviation
                            ? measurePeriodDeviation(*tracks.at(recipe.track), recipe, progress)
                            : measureDifference(tracks, recipe, progress);
    if (recipe.stream && metric != Metric::wakeupLatency) {
        accountForCycles(tracks, metric, recipe, measured.summary);
    }
    return measured;
}

} // namespace takt
