#include "core/analysis/samples/samples.h"

#include <numeric>

namespace takt {

Samples::Samples() : track(TrackInfo{.name = "samples", .columns = {"time", "frame", "value"}}) {}

std::int64_t Samples::count() const {
    std::int64_t sum = 0;
    for (const auto& each : counts) {
        sum += each.second;
    }
    return counts.empty() ? track.rowCount() : sum;
}

Samples Samples::withoutRows() const {
    Samples empty;
    empty.zero = zero;
    empty.start = start;
    empty.step = step;
    empty.breaks = breaks;
    return empty;
}

void SampleWriter::makeRoom() {
    if (rows_ == chunkRows) {
        finish();
        return;
    }
    for (std::vector<std::int64_t>& column : columns_) {
        // Most streams of a capture are short.
        column.resize(std::clamp<std::size_t>(4 * rows_, 256, chunkRows));
    }
}

void SampleWriter::addIntervals(Nanos before, std::span<const Nanos> times,
                                std::int64_t firstFrame) {
    while (!times.empty()) {
        if (rows_ == columns_[0].size()) {
            makeRoom();
        }
        const std::size_t count = std::min(times.size(), columns_[0].size() - rows_);
        const auto place = [&](Samples::Column column) {
            return std::span(columns_[column]).subspan(rows_, count);
        };
        std::ranges::copy(times.first(count), place(Samples::time).begin());
        std::iota(place(Samples::frame).begin(), place(Samples::frame).end(), firstFrame);
        const std::span<Nanos> values = place(Samples::value);
        values[0] = times[0] - before;
        std::ranges::transform(times.subspan(1, count - 1), times, values.begin() + 1,
                               std::minus());
        before = times[count - 1];
        firstFrame += std::ssize(values);
        times = times.subspan(count);
        rows_ += count;
    }
}

void SampleWriter::finish() {
    if (rows_ == 0) {
        return;
    }
    Chunk chunk;
    for (const std::vector<std::int64_t>& column : columns_) {
        chunk.push_back(pack(std::span(column).first(rows_)));
    }
    track_->append(chunk);
    rows_ = 0;
}

} // namespace takt
