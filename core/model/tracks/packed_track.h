#pragma once

#include "core/model/spill/spill_list.h"
#include "core/model/tracks/track.h"

namespace takt {

/// What is known of one column of a chunk without unpacking it.
struct ColumnHead {
    Extent extent;
    std::size_t at = 0;
    std::uint32_t bytes = 0;
    std::uint32_t rows = 0;
};

/// One for each column.
using ChunkHead = std::span<const ColumnHead>;

/// A track of any length, packed in memory or in the spill file. Any number of threads may read it.
class PackedTrack final : public TrackReader {
public:
    explicit PackedTrack(TrackInfo info) : info_(std::move(info)) {}

    const TrackInfo& info() const override { return info_; }
    std::int64_t rowCount() const override { return rows_; }
    std::size_t chunkCount() const override { return chunks_; }
    void read(std::size_t chunk, std::size_t column,
              std::vector<std::int64_t>& values) const override {
        read(headOf(chunk, column), values);
    }
    PackedColumn packed(std::size_t chunk, std::size_t column) const override {
        return packed(headOf(chunk, column));
    }

    void read(const ColumnHead& column, std::vector<std::int64_t>& values) const;
    Extent extent(std::size_t column) const;

    /// `visit(ChunkHead)` for each chunk that is `wanted(ChunkHead)`, in order. That is asked first
    /// of a few hundred chunks as one, so a search of a day's run opens only what it needs.
    template <typename Wanted, typename Visit>
    void forEachChunk(Wanted wanted, Visit visit) const {
        const std::size_t width = info_.columns.size();
        std::vector<ColumnHead> scratch;
        for (std::size_t first = 0; first < chunks_; first += groupChunks) {
            if (!wanted(ChunkHead(groups_).subspan(first / groupChunks * width, width))) {
                continue;
            }
            const std::size_t count = std::min(groupChunks, chunks_ - first);
            const auto heads = heads_.view(first * width, count * width, scratch);
            for (std::size_t at = 0; at < heads.size(); at += width) {
                if (wanted(heads.subspan(at, width))) {
                    visit(heads.subspan(at, width));
                }
            }
        }
    }
    template <typename Visit>
    void forEachChunk(Visit visit) const {
        forEachChunk([](ChunkHead) { return true; }, visit);
    }

    /// If it throws, the track is as it was.
    void append(const Chunk& chunk);
    /// A chunk of another track with the same columns.
    void append(const PackedTrack& other, ChunkHead chunk);
    /// Describes the track anew, and keeps only the columns that `info` names.
    void narrowTo(TrackInfo info);

private:
    static constexpr std::size_t groupChunks = 256;

    ColumnHead headOf(std::size_t chunk, std::size_t column) const;
    PackedColumn packed(const ColumnHead& column) const;
    void addHeads(ChunkHead chunk);

    TrackInfo info_;
    SpillList<std::uint8_t> bytes_;
    SpillList<ColumnHead> heads_;
    /// For each group of chunks, the extent and the rows of each column.
    std::vector<ColumnHead> groups_;
    std::size_t chunks_ = 0;
    std::int64_t rows_ = 0;
};

} // namespace takt
