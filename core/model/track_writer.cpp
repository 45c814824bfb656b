#include "core/model/track_writer.h"

namespace takt {

void TrackWriter::flush() {
    if (!pending_.empty()) {
        writeChunk();
    }
    pending_.shrink_to_fit();
}

void TrackWriter::writeChunk() {
    const std::size_t stride = columnCount_;
    std::vector<std::int64_t> values(pending_.size() / stride);
    Chunk chunk;
    chunk.reserve(stride);
    for (std::size_t column = 0; column < stride; ++column) {
        for (std::size_t row = 0; row < values.size(); ++row) {
            values[row] = pending_[row * stride + column];
        }
        chunk.push_back(pack(values));
    }
    pending_.clear();
    sink_->append(std::move(chunk));
}

} // namespace takt
