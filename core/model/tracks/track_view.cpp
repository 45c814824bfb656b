#include "core/model/tracks/track_view.h"

#include <stdexcept>

namespace takt {
namespace {

std::int64_t rowsBetween(const TrackReader& track, std::size_t firstChunk, std::size_t endChunk) {
    std::int64_t rows = 0;
    std::vector<std::int64_t> values;
    for (std::size_t chunk = firstChunk; chunk < endChunk; ++chunk) {
        track.read(chunk, 0, values);
        rows += std::ssize(values);
    }
    return rows;
}

} // namespace

void TrackView::add(const std::shared_ptr<const TrackReader>& track, std::size_t firstChunk) {
    const std::size_t end = track->chunkCount();
    rows_ += firstChunk <= end / 2 ? track->rowCount() - rowsBetween(*track, 0, firstChunk)
                                   : rowsBetween(*track, firstChunk, end);
    parts_.push_back({track, end, chunkCount() + end - firstChunk});
}

void TrackView::read(std::size_t chunk, std::size_t column,
                     std::vector<std::int64_t>& values) const {
    progress_.throwIfCancelled();
    const auto part = std::ranges::upper_bound(parts_, chunk, {}, &Part::end);
    if (part == parts_.end()) {
        throw std::out_of_range("The track has no such chunk.");
    }
    const std::optional<std::size_t> own = part->track->info().findColumn(info_.columns.at(column));
    part->track->read(part->ownEnd - (part->end - chunk), own.value_or(0), values);
    if (!own) {
        std::ranges::fill(values, missing);
    }
}

Tracks stoppable(Tracks tracks, const Progress& progress) {
    for (auto& track : tracks) {
        const auto view = std::make_shared<TrackView>(track->info(), progress);
        view->add(track);
        track = view;
    }
    return tracks;
}

} // namespace takt
