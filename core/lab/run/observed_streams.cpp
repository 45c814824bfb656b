#include "core/lab/run/observed_streams.h"

#include "capture/streams/drafts.h"
#include "core/import/capture_import.h"
#include "core/import/exchanges.h"
#include "core/model/tracks/packed_track.h"

namespace takt::lab {

namespace {

/// A stored track cannot be read while the run's tracks are being replaced.
std::shared_ptr<const TrackReader> copyOf(const TrackReader& track) {
    const auto copy = std::make_shared<PackedTrack>(track.info());
    for (std::size_t place = 0; place < track.chunkCount(); ++place) {
        Chunk chunk;
        for (std::size_t column = 0; column < track.info().columns.size(); ++column) {
            chunk.push_back(track.packed(place, column));
        }
        copy->append(chunk);
    }
    return copy;
}

} // namespace

void putOwnStreamFirst(RunData& data) {
    std::vector<Measurement>& all = data.run.measurements;
    const auto own = std::ranges::find_if(all, [&](const Measurement& each) {
        return each.hasCycles() && !each.isDerived() && each.role == all[0].role &&
               data.tracks[each.recipe->track]->info().stream->outbound == true;
    });
    if (own != all.end()) {
        std::rotate(all.begin(), own, own + 1);
    }
}

void replaceDrafts(RunData& data, Capture capture, std::optional<double> periodNs,
                   const Progress& progress) {
    const std::optional<Observing>& observing = data.run.provenance.observing;
    RunData made = measureCapture(
        std::move(capture), {.periodNs = observing ? observing->periodNs : periodNs}, progress);
    if (observing) {
        putOwnStreamFirst(made);
        addRoundTrips(made, progress.part(1, 1));
    }
    for (const auto& each : data.tracks) {
        if (!isDraft(each->info())) {
            made.tracks.push_back(copyOf(*each));
        }
    }
    data.tracks = std::move(made.tracks);
    data.run.measurements = std::move(made.run.measurements);
    data.run.unmeasured = std::move(made.run.unmeasured);
    std::ranges::move(made.run.notices, std::back_inserter(data.run.notices));
    data.run.provenance.unanalysed = false;
}

} // namespace takt::lab
