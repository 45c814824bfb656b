#include "core/model/tracks/growing_track.h"

namespace takt {

std::int64_t GrowingTrack::rowCount() const {
    return static_cast<std::int64_t>(full_.size() * chunkRows + open_[0].size());
}

void GrowingTrack::read(std::size_t chunk, std::size_t column,
                        std::vector<std::int64_t>& values) const {
    if (chunk == full_.size()) {
        values = open_.at(column);
    } else {
        unpack(full_.at(chunk).at(column), values);
    }
}

void GrowingTrack::append(std::span<const std::int64_t> row) {
    for (std::size_t column = 0; column < open_.size(); ++column) {
        open_[column].push_back(row[column]);
    }
    if (open_[0].size() == chunkRows) {
        Chunk& chunk = full_.emplace_back();
        for (std::vector<std::int64_t>& values : open_) {
            chunk.push_back(pack(values));
            values.clear();
        }
    }
}

void TrackView::add(const std::shared_ptr<const TrackReader>& track, std::size_t firstChunk) {
    std::vector<std::int64_t> values;
    for (std::size_t chunk = firstChunk; chunk < track->chunkCount(); ++chunk) {
        chunks_.emplace_back(track, chunk);
        track->read(chunk, 0, values);
        rows_ += std::ssize(values);
    }
}

} // namespace takt
