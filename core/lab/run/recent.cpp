#include "core/lab/run/recent.h"

#include "core/measure/measure.h"
#include "core/measure/streams/probe_measurements.h"
#include "core/model/tracks/track_view.h"

namespace takt::lab {
namespace {

constexpr std::size_t liveChunks = 3;

std::shared_ptr<const TrackReader> latestOf(const std::shared_ptr<const TrackReader>& whole) {
    const auto latest = std::make_shared<TrackView>(whole->info());
    latest->add(whole, whole->chunkCount() - std::min(whole->chunkCount(), liveChunks));
    return latest;
}

void addStream(const RunData& data, const StreamTracks& stream, std::optional<std::int64_t> dropped,
               Live& live) {
    Measurement main = mainMeasurement(data.tracks, stream);
    Recipe& recipe = *main.recipe;
    const bool ofReplies = recipe.as<ReplyRecipe>() != nullptr;
    Tracks latest;
    if (ofReplies) {
        std::ranges::transform(data.tracks, std::back_inserter(latest), latestOf);
    } else {
        latest = {latestOf(data.tracks[recipe.track])};
        recipe.track = 0;
        recipe.stream.reset();
    }
    Measured measured = measure(latest, main.metric, recipe);
    main.summary = std::move(measured.summary);
    if (main.metric == Metric::periodDeviation) {
        const std::optional<Observer>& observer = latest[0]->info().observer;
        main.summary.timestampSource =
            observer ? observer->timestamps : std::string(timestamp_sources::sender);
    }
    // The latest replies need not reach back as far as the latest requests.
    main.summary.lost = ofReplies ? std::nullopt : std::max(main.summary.lost, dropped);
    if (measured.samples.count() > 0) {
        live.recent.measurements.push_back(std::move(main));
        live.samples.push_back(std::make_shared<Samples>(std::move(measured.samples)));
    }
}

} // namespace

void measureRecent(const RunData& data, Live& live) {
    live.recent = data.run;
    live.recent.measurements.clear();
    live.samples.clear();
    const std::vector<StreamTracks> streams = probeStreams(data.tracks);
    for (std::size_t index = 0; index < streams.size(); ++index) {
        addStream(data, streams[index],
                  index < live.streams.size() ? live.streams[index].dropped : std::nullopt, live);
    }
}

} // namespace takt::lab
