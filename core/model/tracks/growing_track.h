#pragma once

#include "core/model/tracks/track_writer.h"

namespace takt {

/// A track that can be read while rows are added, by one thread. Only its last chunk changes.
class GrowingTrack final : public TrackReader {
public:
    explicit GrowingTrack(TrackInfo info)
        : info_(std::move(info)), full_({.columns = info_.columns}), open_(full_) {}
    GrowingTrack(GrowingTrack&&) = delete;

    const TrackInfo& info() const override { return info_; }
    /// For what is learnt later. The columns must stay as they are.
    TrackInfo& describe() { return info_; }
    std::int64_t rowCount() const override;
    std::size_t chunkCount() const override;
    void read(std::size_t chunk, std::size_t column,
              std::vector<std::int64_t>& values) const override;
    PackedColumn packed(std::size_t chunk, std::size_t column) const override;

    /// One value for each column.
    void append(std::span<const std::int64_t> row) {
        open_.append(row.first(info_.columns.size()));
    }
    void append(std::initializer_list<std::int64_t> row) {
        append(std::span(row.begin(), row.size()));
    }

private:
    TrackInfo info_;
    PackedTrack full_;
    TrackWriter open_;
};

} // namespace takt
