#include "core/model/tracks/packed_track.h"

#include <stdexcept>

namespace takt {

ColumnHead PackedTrack::headOf(std::size_t chunk, std::size_t column) const {
    if (chunk >= chunks_ || column >= info_.columns.size()) {
        throw std::out_of_range("The track has no such chunk or column.");
    }
    return heads_.at(chunk * info_.columns.size() + column);
}

void PackedTrack::read(const ColumnHead& column, std::vector<std::int64_t>& values) const {
    thread_local std::vector<std::uint8_t> scratch;
    unpack(bytes_.view(column.at, column.bytes, scratch), column.rows, values);
}

PackedColumn PackedTrack::packed(const ColumnHead& column) const {
    std::vector<std::uint8_t> scratch;
    const std::span<const std::uint8_t> bytes = bytes_.view(column.at, column.bytes, scratch);
    return {column.rows, column.extent, {bytes.begin(), bytes.end()}};
}

Extent PackedTrack::extent(std::size_t column) const {
    Extent whole;
    for (std::size_t at = column; at < groups_.size(); at += info_.columns.size()) {
        whole.add(groups_[at].extent);
    }
    return whole;
}

void PackedTrack::addHeads(ChunkHead chunk) {
    heads_.add(chunk);
    if (chunks_++ % groupChunks == 0) {
        groups_.resize(groups_.size() + chunk.size());
    }
    const std::span<ColumnHead> group = std::span(groups_).last(chunk.size());
    for (std::size_t column = 0; column < chunk.size(); ++column) {
        group[column].extent.add(chunk[column].extent);
        group[column].rows += chunk[column].rows;
    }
    rows_ += chunk.front().rows;
}

void PackedTrack::append(const Chunk& chunk) {
    std::vector<ColumnHead> heads;
    heads.reserve(chunk.size());
    for (const PackedColumn& column : chunk) {
        heads.push_back({column.extent, bytes_.size(),
                         static_cast<std::uint32_t>(column.bytes.size()),
                         static_cast<std::uint32_t>(column.rows)});
        bytes_.add(column.bytes);
    }
    addHeads(heads);
}

void PackedTrack::append(const PackedTrack& other, ChunkHead chunk) {
    Chunk copy;
    for (const ColumnHead& column : chunk) {
        copy.push_back(other.packed(column));
    }
    append(copy);
}

void PackedTrack::narrowTo(TrackInfo info) {
    PackedTrack narrow(std::move(info));
    std::vector<ColumnHead> kept;
    forEachChunk([&](ChunkHead chunk) {
        kept.clear();
        for (const std::string& column : narrow.info_.columns) {
            kept.push_back(chunk[info_.columnIndex(column)]);
        }
        narrow.addHeads(kept);
    });
    narrow.bytes_ = std::move(bytes_);
    *this = std::move(narrow);
}

} // namespace takt
