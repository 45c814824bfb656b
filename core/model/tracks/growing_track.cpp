#include "core/model/tracks/growing_track.h"

namespace takt {

std::int64_t GrowingTrack::rowCount() const {
    return full_.rowCount() + static_cast<std::int64_t>(open_.pendingRows());
}

std::size_t GrowingTrack::chunkCount() const {
    return full_.chunkCount() + (open_.pendingRows() > 0 ? 1 : 0);
}

void GrowingTrack::read(std::size_t chunk, std::size_t column,
                        std::vector<std::int64_t>& values) const {
    if (chunk == full_.chunkCount()) {
        open_.readPending(column, values);
    } else {
        full_.read(chunk, column, values);
    }
}

PackedColumn GrowingTrack::packed(std::size_t chunk, std::size_t column) const {
    return chunk == full_.chunkCount() ? TrackReader::packed(chunk, column)
                                       : full_.packed(chunk, column);
}

} // namespace takt
