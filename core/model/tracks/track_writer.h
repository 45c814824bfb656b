#pragma once

#include "core/model/tracks/packed_track.h"

#include <initializer_list>

namespace takt {

/// Gathers rows into chunks for a track, which must outlive it.
class TrackWriter {
public:
    explicit TrackWriter(PackedTrack& track) : track_(&track) {}

    /// One value for each column. If it throws SpillFailed, the earlier rows are still there.
    void append(std::span<const std::int64_t> row) {
        if (rows_ == chunkRows) [[unlikely]] {
            writeChunk();
        }
        pending_.append(row.data(), row.size_bytes());
        ++rows_;
    }
    /// The same, and quicker.
    void appendEach(std::same_as<std::int64_t> auto... row) {
        if (rows_ == chunkRows) [[unlikely]] {
            writeChunk();
        }
        pending_.appendEach(row...);
        ++rows_;
    }
    void append(std::initializer_list<std::int64_t> row) {
        append(std::span(row.begin(), row.size()));
    }

    /// The rows that the track does not have yet.
    std::size_t pendingRows() const { return rows_; }
    void readPending(std::size_t column, std::vector<std::int64_t>& values) const;
    /// Hands them over.
    void flush();

private:
    std::span<const std::int64_t> pendingValues() const;
    void writeChunk();

    // Row after row, so that each of a thousand interleaved writers touches one cache line.
    SpillBuffer pending_;
    std::size_t rows_ = 0;
    PackedTrack* track_;
};

} // namespace takt
