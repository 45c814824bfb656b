#pragma once

#include "core/analysis/samples/breaks.h"
#include "core/model/progress.h"
#include "core/model/tracks/packed_track.h"

#include <array>

namespace takt {

/// A measurement's samples, in the order of its track. Values stay integers: a sample is its
/// value minus `zero`, which is how a deviation keeps the fraction of a fractional period.
struct Samples {
    enum Column : std::size_t { time, frame, value };

    Samples();

    /// When each was taken, the number of its frame (from 1), and its value.
    PackedTrack track;
    double zero = 0;
    /// The time of the first frame, from which plots count.
    Nanos start = 0;
    /// Values are a whole number of these apart, but for the few that span a loss.
    Nanos step = 1;

    /// Set only in a stand-in whose track is an outline: each value, ascending, and how often it
    /// comes.
    std::vector<std::pair<std::int64_t, std::int64_t>> counts;
    /// The lowest and the highest of each few of them, if `makeZoomable` found them many.
    std::shared_ptr<const Samples> coarser;
    /// Of a stream's cycles, if it has any.
    std::shared_ptr<const Breaks> breaks;

    std::int64_t count() const;
    double sample(std::int64_t rawValue) const { return static_cast<double>(rawValue) - zero; }
    /// With the same zero, start, step and breaks.
    Samples withoutRows() const;
};

/// `visit(time, frame, rawValue)`
template <typename Visit>
void forEachSample(const Samples& samples, ChunkHead chunk, Visit visit) {
    std::array<std::vector<std::int64_t>, 3> values;
    for (std::size_t column = 0; column < values.size(); ++column) {
        samples.track.read(chunk[column], values[column]);
    }
    for (std::size_t row = 0; row < values[0].size(); ++row) {
        visit(values[Samples::time][row], values[Samples::frame][row], values[Samples::value][row]);
    }
}

template <typename Visit>
void forEachSample(const Samples& samples, const Progress& progress, Visit visit) {
    std::size_t index = 0;
    samples.track.forEachChunk([&](ChunkHead chunk) {
        progress.report(index++, samples.track.chunkCount());
        forEachSample(samples, chunk, visit);
    });
}

/// `visit(rawValue, times)`, in no order. It serves a stand-in too.
template <typename Visit>
void forEachValue(const Samples& samples, const Progress& progress, Visit visit) {
    for (const auto& [value, times] : samples.counts) {
        visit(value, times);
    }
    if (!samples.counts.empty()) {
        return;
    }
    std::vector<std::int64_t> values;
    samples.track.forEachChunk([&](ChunkHead chunk) {
        progress.throwIfCancelled();
        const ColumnHead& column = chunk[Samples::value];
        if (column.extent.min == column.extent.max) {
            visit(column.extent.min, std::int64_t{column.rows});
            return;
        }
        samples.track.read(column, values);
        for (const std::int64_t value : values) {
            visit(value, std::int64_t{1});
        }
    });
}

class SampleWriter {
public:
    explicit SampleWriter(Samples& samples) : track_(&samples.track) {}

    void add(Nanos time, std::int64_t frame, std::int64_t value) {
        if (rows_ == columns_[0].size()) [[unlikely]] {
            makeRoom();
        }
        const std::size_t row = rows_++;
        columns_[Samples::time][row] = time;
        columns_[Samples::frame][row] = frame;
        columns_[Samples::value][row] = value;
    }
    /// Of successive frames: each one's time since the one before.
    void addIntervals(Nanos before, std::span<const Nanos> times, std::int64_t firstFrame);
    /// Hands over the rows that have not yet filled a chunk.
    void finish();

private:
    void makeRoom();

    PackedTrack* track_;
    std::array<std::vector<std::int64_t>, 3> columns_;
    std::size_t rows_ = 0;
};

} // namespace takt
