#pragma once

#include "core/model/tracks/track.h"

namespace takt {

/// A track held packed in memory, at a few bytes a row. Any number of threads may read it.
class MemoryTrack final : public TrackReader, public ChunkSink {
public:
    explicit MemoryTrack(TrackInfo info) : info_(std::move(info)) {}

    const TrackInfo& info() const override { return info_; }
    std::int64_t rowCount() const override { return rows_; }
    std::size_t chunkCount() const override { return chunks_.size(); }
    void read(std::size_t chunk, std::size_t column,
              std::vector<std::int64_t>& values) const override;
    void append(Chunk chunk) override;

    const std::vector<Chunk>& chunks() const { return chunks_; }
    Extent extent(std::size_t column) const;

    /// Describes the track anew, and keeps only the columns that `info` names.
    void narrowTo(TrackInfo info);

private:
    TrackInfo info_;
    std::vector<Chunk> chunks_;
    std::int64_t rows_ = 0;
};

} // namespace takt
