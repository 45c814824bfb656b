#pragma once

#include "core/model/tracks/track.h"

namespace takt {

/// A track that can be read while rows are added, by one thread. Only its last chunk changes.
class GrowingTrack final : public TrackReader {
public:
    explicit GrowingTrack(TrackInfo info) : info_(std::move(info)), open_(info_.columns.size()) {}

    const TrackInfo& info() const override { return info_; }
    /// For what is learnt later. The columns must stay as they are.
    TrackInfo& describe() { return info_; }
    std::int64_t rowCount() const override;
    std::size_t chunkCount() const override { return full_.size() + (open_[0].empty() ? 0 : 1); }
    void read(std::size_t chunk, std::size_t column,
              std::vector<std::int64_t>& values) const override;

    /// One value for each column.
    void append(std::span<const std::int64_t> row);
    void append(std::initializer_list<std::int64_t> row) {
        append(std::span(row.begin(), row.size()));
    }

private:
    TrackInfo info_;
    std::vector<Chunk> full_;
    std::vector<std::vector<std::int64_t>> open_;
};

/// Some chunks of other tracks, one after another, under a description of their own.
class TrackView final : public TrackReader {
public:
    explicit TrackView(TrackInfo info) : info_(std::move(info)) {}
    /// From a chunk to its present end. It must have the same columns.
    void add(const std::shared_ptr<const TrackReader>& track, std::size_t firstChunk = 0);

    const TrackInfo& info() const override { return info_; }
    std::int64_t rowCount() const override { return rows_; }
    std::size_t chunkCount() const override { return chunks_.size(); }
    void read(std::size_t chunk, std::size_t column,
              std::vector<std::int64_t>& values) const override {
        chunks_.at(chunk).first->read(chunks_[chunk].second, column, values);
    }

private:
    TrackInfo info_;
    std::vector<std::pair<std::shared_ptr<const TrackReader>, std::size_t>> chunks_;
    std::int64_t rows_ = 0;
};

} // namespace takt
