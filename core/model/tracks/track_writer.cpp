#include "core/model/tracks/track_writer.h"

namespace takt {

void TrackWriter::flush() {
    if (used_ > 0) {
        writeChunk();
    }
    pending_ = std::vector<std::int64_t>();
}

void TrackWriter::grow() {
    // Most flows of a capture have only a few frames.
    pending_.resize(std::clamp(4 * pending_.size(), 4 * columnCount_, chunkRows * columnCount_));
}

void TrackWriter::writeChunk() {
    const std::size_t stride = columnCount_;
    std::vector<std::int64_t> values(used_ / stride);
    Chunk chunk;
    chunk.reserve(stride);
    for (std::size_t column = 0; column < stride; ++column) {
        for (std::size_t row = 0; row < values.size(); ++row) {
            values[row] = pending_[row * stride + column];
        }
        chunk.push_back(pack(values));
    }
    used_ = 0;
    sink_->append(std::move(chunk));
}

} // namespace takt
