#include "core/model/tracks/track_writer.h"

namespace takt {

std::span<const std::int64_t> TrackWriter::pendingValues() const {
    thread_local std::vector<std::int64_t> scratch;
    return pending_.view(0, pending_.size() / sizeof(std::int64_t), scratch);
}

void TrackWriter::readPending(std::size_t column, std::vector<std::int64_t>& values) const {
    const std::span<const std::int64_t> all = pendingValues();
    const std::size_t width = track_->info().columns.size();
    values.resize(rows_);
    for (std::size_t row = 0; row < values.size(); ++row) {
        values[row] = all[row * width + column];
    }
}

void TrackWriter::flush() {
    if (rows_ > 0) {
        writeChunk();
    }
    pending_ = {};
}

void TrackWriter::writeChunk() {
    track_->append(packRows(pendingValues(), track_->info().columns.size()));
    pending_.rewind();
    rows_ = 0;
}

} // namespace takt
