#pragma once

#include "core/model/tracks/track.h"

#include <initializer_list>
#include <span>

namespace takt {

/// Gathers rows into chunks for a sink, which must outlive it.
class TrackWriter {
public:
    TrackWriter(ChunkSink& sink, std::size_t columnCount)
        : sink_(&sink), columnCount_(columnCount) {}

    /// One value for each column.
    void append(std::span<const std::int64_t> row) {
        if (used_ + row.size() > pending_.size()) {
            grow();
        }
        std::int64_t* out = pending_.data() + used_;
        for (const std::int64_t value : row) {
            *out++ = value;
        }
        used_ += row.size();
        if (used_ >= chunkRows * columnCount_) {
            writeChunk();
        }
    }
    void append(std::initializer_list<std::int64_t> row) {
        append(std::span(row.begin(), row.size()));
    }

    /// Hands over the rows that have not yet filled a chunk.
    void flush();

private:
    void grow();
    void writeChunk();

    ChunkSink* sink_;
    std::size_t columnCount_;
    // Row after row, so that each of a thousand interleaved writers touches one cache line.
    std::vector<std::int64_t> pending_;
    std::size_t used_ = 0;
};

} // namespace takt
