#include "core/analysis/measure.h"

#include "core/analysis/beside.h"
#include "core/analysis/clock_check.h"
#include "core/analysis/difference.h"
#include "core/analysis/fates.h"
#include "core/analysis/outline.h"
#include "core/analysis/patterns/patterns.h"
#include "core/analysis/period_deviation.h"
#include "core/analysis/phase_error.h"
#include "core/analysis/pooling.h"
#include "core/analysis/readings.h"
#include "core/analysis/round_trip.h"
#include "core/analysis/slice.h"
#include "core/analysis/statistics.h"
#include "core/analysis/warm_up.h"
#include "core/model/error.h"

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
        const Notices notices =
            noticesOf(fates, !observation || observation == own->observations.front());
        summary.notices.insert(summary.notices.begin(), notices.begin(), notices.end());
    }
}

Measured measureAll(const Tracks& tracks, Metric metric, const Recipe& recipe,
                    const Progress& progress) {
    if (recipe.readings) {
        return measureReadings(*tracks.at(recipe.track), recipe, progress);
    }
    if (recipe.replies) {
        return measureReplies(tracks, metric, recipe, progress);
    }
    if (metric == Metric::phaseError) {
        return measurePhaseError(*tracks.at(recipe.track), recipe, progress);
    }
    Measured measured = metric == Metric::periodDeviation
                            ? measurePeriodDeviation(*tracks.at(recipe.track), recipe, progress)
                            : measureDifference(tracks, recipe, progress);
    if (recipe.stream && metric != Metric::wakeupLatency) {
        accountForCycles(tracks, metric, recipe, measured.summary);
    }
    if (recipe.deadline) {
        measured.summary.deadline = recipe.deadline;
        measured.summary.missedDeadlines = countAbove(measured.samples, *recipe.deadline);
    }
    return measured;
}

/// The rest keep their times and frame numbers, so that a plot shows the hole.
Measured measureAfter(Nanos warmUp, const Tracks& tracks, Metric metric, const Recipe& recipe,
                      const Progress& progress) {
    const Measured whole = measureAll(tracks, metric, recipe, progress.part(0, 0.5));
    const Nanos start = whole.samples.start;
    Measured rest = measureAll(withoutStart(tracks, recipe, start, warmUp), metric, recipe,
                               progress.part(0.5, 1));
    const std::int64_t skipped =
        recipe.replies || recipe.readings
            ? 0
            : whole.summary.frames.value_or(0) - rest.summary.frames.value_or(0);
    Samples kept = rest.samples.withoutRows();
    kept.start = start;
    SampleWriter writer(kept);
    forEachSample(rest.samples, progress, [&](Nanos time, std::int64_t frame, std::int64_t value) {
        writer.add(time, frame + skipped, value);
    });
    writer.finish();

    const Span before{-1, static_cast<double>(kept.track.extent(Samples::frame).min) - 0.5};
    rest.samples = std::move(kept);
    rest.summary.warmUp = warmUp;
    rest.summary.leftOut = statistics(slice(whole.samples, Along::frame, before, progress));
    return rest;
}

} // namespace

Measured measure(const Tracks& recorded, Metric metric, const Recipe& recipe,
                 const Progress& progress) {
    const auto isGone = [&](std::size_t track) { return track >= recorded.size(); };
    if (isGone(recipe.track) || isGone(recipe.referenceTrack.value_or(0)) ||
        std::ranges::any_of(recipe.pooled, isGone)) {
        throw InputError("The run has lost a track that this measurement needs.");
    }
    const Adjustment& chosen = recipe.adjustment;
    Recipe adjusted = recipe;
    Tracks tracks;
    if (recipe.stream || recipe.referenceTrack || recipe.replies) {
        tracks = recipe.stream ? withoutWarmUp(recorded) : recorded;
    } else {
        const auto own =
            recipe.pooled.empty() ? recorded[recipe.track] : pooledTrack(recorded, recipe);
        tracks = {chosen.until ? withoutEnd(own, recipe.timeColumn, *chosen.until) : own};
        adjusted.track = 0;
    }
    adjusted.periodNs = chosen.periodNs ? chosen.periodNs : recipe.periodNs;
    adjusted.deadline = chosen.deadline ? chosen.deadline : recipe.deadline;
    Measured measured = chosen.warmUp
                            ? measureAfter(*chosen.warmUp, tracks, metric, adjusted, progress)
                            : measureAll(tracks, metric, adjusted, progress);
    measured.summary.until = chosen.until;
    return measured;
}

Samples summarise(const Tracks& tracks, Measurement& measurement, const Progress& progress) {
    Measured measured =
        measure(tracks, measurement.metric, measurement.recipe.value(), progress.part(0, 0.8));
    measurement.summary = std::move(measured.summary);
    std::ranges::move(clockNotices(measurement, measured.samples),
                      std::back_inserter(measurement.summary.notices));
    measurement.analysisVersion = analysisVersion;
    // Most streams of a capture are neither periodic nor kept.
    if (measurement.backing() == Backing::times &&
        (measurement.summary.periodic != false || measurement.summary.periodInferred == false)) {
        auto outline = beside(measured.samples, [&] { return outlineOf(measured.samples); });
        measurement.summary.patterns =
            findPatterns(measured.samples, measurement.metric, progress.part(0.8, 1));
        measurement.outline = outline.get();
    }
    return std::move(measured.samples);
}

void readjust(const Tracks& tracks, Measurement& measurement, const Adjustment& adjustment,
              const Progress& progress) {
    Recipe& recipe = measurement.recipe.value();
    if (recipe.adjustment == adjustment) {
        return;
    }
    recipe.adjustment = adjustment;
    summarise(tracks, measurement, progress);
}

} // namespace takt
