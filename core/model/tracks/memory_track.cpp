#include "core/model/tracks/memory_track.h"

namespace takt {

void MemoryTrack::read(std::size_t chunk, std::size_t column,
                       std::vector<std::int64_t>& values) const {
    unpack(chunks_.at(chunk).at(column), values);
}

void MemoryTrack::append(Chunk chunk) {
    rows_ += static_cast<std::int64_t>(chunk.front().rows);
    chunks_.push_back(std::move(chunk));
}

Extent MemoryTrack::extent(std::size_t column) const {
    Extent whole;
    for (const Chunk& chunk : chunks_) {
        whole.add(chunk.at(column).extent);
    }
    return whole;
}

void MemoryTrack::narrowTo(TrackInfo info) {
    for (Chunk& chunk : chunks_) {
        Chunk kept;
        for (const std::string& column : info.columns) {
            kept.push_back(std::move(chunk[info_.columnIndex(column)]));
        }
        chunk = std::move(kept);
    }
    info_ = std::move(info);
}

} // namespace takt
