#include "core/model/tracks/track_writer.h"

#include <atomic>

namespace takt {
namespace {

/// 4 MiB, which stay in the CPU's cache.
constexpr std::size_t mostPlainValues = std::size_t{1} << 19;
/// The room grows fourfold from this to a chunk.
constexpr std::size_t fewestPlainRows = chunkRows / 1024;

std::atomic<std::size_t> plainValuesInAll = 0;

} // namespace

void TrackWriter::setRoom(std::size_t values) {
    std::vector<std::int64_t> room(values);
    std::copy_n(plain_.begin(), std::min(used_, values), room.begin());
    plainValuesInAll += values - plain_.size();
    plain_ = std::move(room);
}

void TrackWriter::appendWithoutRoom(std::span<const std::int64_t> row) {
    if (squeezed_.count() == chunkRows || used_ == chunkRows * row.size()) {
        writeChunk();
    }
    if (squeezed_.count() > 0) {
        squeezed_.add(row);
        return;
    }
    if (used_ == plain_.size()) {
        const std::size_t wanted = std::max(4 * used_, fewestPlainRows * row.size());
        if (plainValuesInAll + wanted - used_ > mostPlainValues) {
            SqueezedRows all;
            for (std::size_t at = 0; at < used_; at += row.size()) {
                all.add(std::span(plain_).subspan(at, row.size()));
            }
            all.add(row);
            squeezed_ = std::move(all);
            setRoom(used_ = 0);
            return;
        }
        setRoom(wanted);
    }
    std::ranges::copy(row, &plain_[used_]);
    used_ += row.size();
}

std::span<const std::int64_t> TrackWriter::pendingValues() const {
    if (squeezed_.count() == 0) {
        return std::span(plain_).first(used_);
    }
    thread_local std::vector<std::int64_t> scratch;
    squeezed_.read(scratch);
    return scratch;
}

void TrackWriter::readPending(std::size_t column, std::vector<std::int64_t>& values) const {
    const std::span<const std::int64_t> all = pendingValues();
    const std::size_t stride = width();
    values.resize(pendingRows());
    for (std::size_t row = 0; row < values.size(); ++row) {
        values[row] = all[row * stride + column];
    }
}

void TrackWriter::flush() {
    if (pendingRows() > 0) {
        writeChunk();
    }
    setRoom(0);
}

void TrackWriter::writeChunk() {
    track_->append(packRows(pendingValues(), width()));
    squeezed_ = {};
    used_ = 0;
}

} // namespace takt
