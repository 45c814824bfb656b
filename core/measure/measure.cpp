#include "core/measure/measure.h"

#include "core/analysis/patterns/patterns.h"
#include "core/analysis/reduce/outline.h"
#include "core/analysis/reduce/slice.h"
#include "core/analysis/samples/statistics.h"
#include "core/measure/recipes/difference.h"
#include "core/measure/recipes/period_deviation.h"
#include "core/measure/recipes/pooling.h"
#include "core/measure/recipes/readings.h"
#include "core/measure/recipes/round_trip.h"
#include "core/measure/recipes/time_interval_error.h"
#include "core/measure/streams/fates.h"
#include "core/measure/streams/warm_up.h"
#include "core/measure/verdict/clock_check.h"
#include "core/model/error.h"
#include "core/model/tracks/track_view.h"

#include <algorithm>
#include <future>

namespace takt {
namespace {

/// They are worth a second thread.
constexpr std::int64_t manySamples = 1'000'000;

/// A counter sees only the holes between frames, and a hole in a sender's own track is a missing
/// timestamp. So where the sender's records are at hand, loss comes from them.
void accountForCycles(const Tracks& tracks, const Recipe& recipe, Summary& summary) {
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
    // With nothing at the far end, a frame that the driver did not timestamp may or may not be
    // lost.
    const std::int64_t timestamped = own->timestamps ? tracks[*own->timestamps]->rowCount() : 0;
    if (!observation && summary.lost == 0 && timestamped < tracks[*own->sends]->rowCount()) {
        summary.lost.reset();
    }
    if (summary.cycles) {
        summary.fates = fates;
        summary.timestampSource =
            observer ? observer->timestamps : std::string(timestamp_sources::sender);
        const Notices notices =
            noticesOf(fates, !observation || observation == own->observations.front());
        summary.notices.insert(summary.notices.begin(), notices.begin(), notices.end());
    }
}

Measured measureAll(const Tracks& tracks, Metric metric, const Recipe& recipe,
                    const Progress& progress) {
    if (recipe.as<Readings>() != nullptr) {
        return measureReadings(*tracks.at(recipe.track), recipe, progress);
    }
    if (recipe.as<ReplyRecipe>() != nullptr) {
        return measureReplies(tracks, metric, recipe, progress);
    }
    if (metric == Metric::timeIntervalError) {
        return measureTimeIntervalError(*tracks.at(recipe.track), recipe, progress);
    }
    Measured measured = recipe.as<CycleRecipe>() != nullptr
                            ? measurePeriodDeviation(*tracks.at(recipe.track), recipe, progress)
                            : measureDifference(tracks, recipe, progress);
    if (recipe.stream && traitsOf(metric).isOfFrames) {
        accountForCycles(tracks, recipe, measured.summary);
    }
    if (recipe.stream && !tracks[recipe.track]->info().observer) {
        // A hole in a sender's own track may be only a missing timestamp.
        measured.samples.breaks.reset();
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
        recipe.as<ReplyRecipe>() != nullptr || recipe.as<Readings>() != nullptr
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

std::vector<std::size_t> tracksOf(const Recipe& recipe) {
    std::vector<std::size_t> all{recipe.track};
    if (const auto* readings = recipe.as<Readings>()) {
        all.insert(all.end(), readings->pooled.begin(), readings->pooled.end());
    } else if (const auto* difference = recipe.difference();
               difference != nullptr && difference->referenceTrack) {
        all.push_back(*difference->referenceTrack);
    }
    return all;
}

} // namespace

Measured measure(const Tracks& recorded, Metric metric, const Recipe& recipe,
                 const Progress& progress) {
    const std::vector<std::size_t> needed = tracksOf(recipe);
    if (std::ranges::max(needed) >= recorded.size()) {
        throw InputError("The run has lost a track that this measurement needs.");
    }
    const Adjustment& chosen = recipe.adjustment;
    Recipe adjusted = recipe;
    Tracks tracks;
    if (recipe.stream || (recipe.difference() != nullptr && needed.size() > 1)) {
        tracks = stoppable(recorded, progress);
        tracks = recipe.stream ? withoutWarmUp(tracks) : tracks;
    } else {
        const auto own = needed.size() == 1 ? recorded[recipe.track]
                                            : pooledTrack(stoppable(recorded, progress), recipe);
        tracks = {chosen.until
                      ? withoutEnd(stoppable({own}, progress)[0], recipe.timeColumn, *chosen.until)
                      : own};
        adjusted.track = 0;
    }
    if (auto* cycles = adjusted.as<CycleRecipe>(); cycles != nullptr && chosen.periodNs) {
        cycles->periodNs = chosen.periodNs;
    }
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
    std::ranges::move(clockNotices(measurement, measured.samples, progress.silent()),
                      std::back_inserter(measurement.summary.notices));
    measurement.analysisVersion = analysisVersion;
    // Most streams of a capture are neither periodic nor kept.
    if (const std::optional<CycleSummary>& cycles = measurement.summary.cycles;
        measurement.backing() == Backing::times &&
        (!cycles || cycles->periodic || cycles->periodSource == PeriodSource::given)) {
        auto outline = std::async(measured.samples.count() > manySamples ? std::launch::async
                                                                         : std::launch::deferred,
                                  outlineOf, std::cref(measured.samples), progress.silent());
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
