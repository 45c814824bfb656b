#pragma once

#include "core/model/progress.h"
#include "core/model/tracks/track.h"

namespace takt {

/// Some chunks of other tracks, one after another, under a description of their own.
class TrackView final : public TrackReader {
public:
    /// Reading throws Cancelled once `progress` is stopped.
    explicit TrackView(TrackInfo info, const Progress& progress = {})
        : info_(std::move(info)), progress_(progress.silent()) {}
    /// From a chunk to its present end. In a column that it lacks, every value is missing.
    void add(const std::shared_ptr<const TrackReader>& track, std::size_t firstChunk = 0);

    const TrackInfo& info() const override { return info_; }
    std::int64_t rowCount() const override { return rows_; }
    std::size_t chunkCount() const override { return parts_.empty() ? 0 : parts_.back().end; }
    void read(std::size_t chunk, std::size_t column,
              std::vector<std::int64_t>& values) const override;

private:
    struct Part {
        std::shared_ptr<const TrackReader> track;
        /// One past its last chunk: in that track, and in this.
        std::size_t ownEnd;
        std::size_t end;
    };

    TrackInfo info_;
    Progress progress_;
    std::vector<Part> parts_;
    std::int64_t rows_ = 0;
};

/// The same tracks, so that whatever reads them can be stopped.
Tracks stoppable(Tracks tracks, const Progress& progress);

} // namespace takt
