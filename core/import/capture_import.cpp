#include "core/import/capture_import.h"

#include "capture/read_capture.h"
#include "core/analysis/cycles/moves.h"
#include "core/import/derived_measurements.h"
#include "core/import/stream_roles.h"
#include "core/measure/measure.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <future>

namespace takt {
namespace {

constexpr double readingShare = 0.7;

/// A network may have several rates. If the period given is one stream's, another that declares
/// its own, and keeps to it, is not meant.
void keepDeclaredPeriods(RunData& data) {
    const auto keeps = [](const Measurement& each, std::optional<double> periodNs) {
        const std::optional<double> fitted = each.summary.cycles->fittedPeriodNs;
        return periodNs && fitted && each.summary.cycles->periodic &&
               std::abs(*fitted - *periodNs) < *periodNs / 100;
    };
    const auto keepsGiven = [&](const Measurement& each) {
        return keeps(each, each.recipeAs<CycleRecipe>()->periodNs);
    };
    if (std::ranges::none_of(data.run.measurements, keepsGiven)) {
        return;
    }
    for (Measurement& each : data.run.measurements) {
        if (!keepsGiven(each) &&
            keeps(each, data.tracks[each.recipe->track]->info().stream->declaredPeriodNs)) {
            each.recipe->kind = CycleRecipe();
            summarise(data.tracks, each);
        }
    }
}

/// A driver or tap that does not timestamp leaves nothing periodic, and nothing else would say why.
void noteFrozenTimes(RunData& data) {
    // A coarse clock may give a short burst one timestamp.
    constexpr std::int64_t longestBurst = 100;
    for (const auto& track : data.tracks) {
        const StreamInfo& stream = *track->info().stream;
        const std::int64_t fewest =
            stream.captureStart == stream.captureEnd ? Regularity::fewestFrames : longestBurst;
        if (track->rowCount() >= fewest && standingOf(*track, nullptr).intervalNs == 0) {
            data.run.notices.push_back(doubt(
                "frozen_timestamps",
                fmt::format("All {} of {} have the same timestamp, so the capture's clock stood "
                            "still. Check that the tap or driver makes timestamps.",
                            formatCount(track->rowCount(), "frame"), track->info().name)));
            return;
        }
    }
}

} // namespace

std::optional<Measurement> measureStream(const Tracks& tracks, std::size_t position,
                                         std::optional<double> periodNs, const Progress& progress) {
    const TrackReader& track = *tracks[position];
    if (track.rowCount() < (periodNs ? 2 : Regularity::fewestFrames)) {
        return std::nullopt;
    }
    const StreamInfo& stream = *track.info().stream;
    Measurement measurement{.name = track.info().name,
                            .interface = stream.interface,
                            .protocol = stream.protocol.empty() || !track.info().counter
                                            ? std::nullopt
                                            : std::optional(stream.protocol),
                            .recipe = Recipe{.track = position,
                                             .timeColumn = std::string(columns::time),
                                             .kind = CycleRecipe{periodNs}},
                            .analysisVersion = analysisVersion};
    summarise(tracks, measurement, progress);
    const Summary& summary = measurement.summary;
    if (!summary.lost) {
        measurement.protocol.reset();
    }
    const bool wanted =
        periodNs ? summary.cycles->longestInterval.has_value() : summary.cycles->periodic;
    return wanted ? std::optional(std::move(measurement)) : std::nullopt;
}

RunData measureCapture(Capture capture, const ImportOptions& options, const Progress& progress) {
    RunData data{runOf(capture, options), std::move(capture.streams)};
    const std::size_t count = data.tracks.size();
    std::vector<std::unique_ptr<Measurement>> measured(count);
    std::atomic<std::size_t> next = 0;
    const auto work = [&](const Progress& own) {
        for (std::size_t position = next++; position < count; position = next++) {
            if (std::optional<Measurement> made = measureStream(
                    data.tracks, position, options.periodNs, own.step(position, count))) {
                measured[position] = std::make_unique<Measurement>(std::move(*made));
            }
        }
    };
    const bool worthAThread = count > 1 && capture.frames > std::int64_t{chunkRows};
    auto second = std::async(worthAThread ? std::launch::async : std::launch::deferred, work,
                             progress.silent());
    work(progress);
    second.get();
    data.run.measurements.reserve(
        count - static_cast<std::size_t>(std::count(measured.begin(), measured.end(), nullptr)));
    for (std::unique_ptr<Measurement>& each : measured) {
        if (each) {
            data.run.measurements.push_back(std::move(*each));
            each.reset();
        }
    }
    keepDeclaredPeriods(data);
    rankStreams(data);
    noteFrozenTimes(data);
    addFindings(data, std::move(capture.findings), options, progress.part(1, 1));
    return data;
}

CaptureOptions captureOptionsOf(const ImportOptions& options) {
    return {options.filter ? std::optional(Filter(*options.filter)) : std::nullopt,
            options.trailer ? std::optional(Trailer::parse(*options.trailer)) : std::nullopt,
            options.counter ? std::optional(UserCounter::parse(*options.counter)) : std::nullopt};
}

Run runOf(const CaptureNotes& notes, const ImportOptions& options) {
    Run run{.state = notes.whole ? RunState::complete : RunState::partial,
            .frames = notes.frames,
            .provenance = {.timestampSource = notes.timestampSource, .captureDrops = notes.drops},
            .notices = notes.notices};
    for (const auto& [key, value] : {std::pair("filter", options.filter),
                                     {"counter", options.counter},
                                     {"trailer", options.trailer}}) {
        if (value) {
            run.settings.set("", key, *value);
        }
    }
    if (!notes.timestamps.empty()) {
        run.provenance.timestampedBy = notes.timestamps;
    }

    return run;
}

RunData importCapture(CaptureFiles& files, const ImportOptions& options, const Progress& progress) {
    return measureCapture(
        readCapture(files, captureOptionsOf(options), progress.part(0, readingShare)), options,
        progress.part(readingShare, 1));
}

} // namespace takt
