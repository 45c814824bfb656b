#pragma once

#include "core/model/tracks/packed_track.h"
#include "core/model/tracks/squeezed_rows.h"

#include <array>
#include <initializer_list>

namespace takt {

/// Gathers rows into chunks for a track, which must outlive it. All writers share a little room for
/// plain rows, which are the quickest. One that finds none squeezes its rows.
class TrackWriter {
public:
    explicit TrackWriter(PackedTrack& track) : track_(&track) {}
    TrackWriter(TrackWriter&&) = default;
    ~TrackWriter() { setRoom(0); }

    /// One value for each column. If it throws SpillFailed, the earlier rows are still there.
    void append(std::span<const std::int64_t> row) {
        if (used_ == plain_.size()) {
            appendWithoutRoom(row);
            return;
        }
        std::ranges::copy(row, &plain_[used_]);
        used_ += row.size();
    }
    /// The same, but each goes straight to its place: the CPU stalls at a copy of what it has just
    /// stored piece by piece.
    void appendEach(std::same_as<std::int64_t> auto... row) {
        if (used_ == plain_.size()) {
            appendWithoutRoom(std::array{row...});
            return;
        }
        std::int64_t* place = &plain_[used_];
        used_ += sizeof...(row);
        ((*place++ = row), ...);
    }
    void append(std::initializer_list<std::int64_t> row) {
        append(std::span(row.begin(), row.size()));
    }

    void prefetch() const { squeezed_.prefetch(); }

    /// The rows that the track does not have yet.
    std::size_t pendingRows() const { return squeezed_.count() + used_ / width(); }
    void readPending(std::size_t column, std::vector<std::int64_t>& values) const;
    /// Hands them over.
    void flush();

private:
    std::size_t width() const { return track_->info().columns.size(); }
    void appendWithoutRoom(std::span<const std::int64_t> row);
    void setRoom(std::size_t values);
    std::span<const std::int64_t> pendingValues() const;
    void writeChunk();

    /// Row after row. Only one of this and `squeezed_` has rows.
    std::vector<std::int64_t> plain_;
    std::size_t used_ = 0;
    SqueezedRows squeezed_;
    PackedTrack* track_;
};

} // namespace takt
