#include "core/analysis/reduce/outline.h"

#include <algorithm>
#include <map>

namespace takt {
namespace {

constexpr std::size_t leastChunks = 1000;
constexpr std::size_t mostStretches = 700;

/// Empty if there are over about 200,000 values.
std::vector<std::pair<std::int64_t, std::int64_t>> countsOf(const Samples& samples,
                                                            const Progress& progress) {
    constexpr std::uint64_t nearValues = 1U << 17;
    constexpr std::size_t mostFarValues = 1U << 16;
    std::vector<std::int64_t> values;
    samples.track.read(samples.track.chunkCount() / 2, Samples::value, values);
    std::ranges::sort(values);
    const std::int64_t least = wrappingDifference(values[values.size() / 2], nearValues / 2);
    std::vector<std::int64_t> near(nearValues);
    std::map<std::int64_t, std::int64_t> far;
    forEachValue(samples, progress, [&](std::int64_t value, std::int64_t times) {
        if (const auto offset = static_cast<std::uint64_t>(wrappingDifference(value, least));
            offset < nearValues) {
            near[offset] += times;
        } else if (far.size() <= mostFarValues) {
            far[value] += times;
        }
    });
    if (far.size() > mostFarValues) {
        return {};
    }
    std::vector<std::pair<std::int64_t, std::int64_t>> counts(far.begin(), far.end());
    for (std::int64_t offset = 0; const std::int64_t times : near) {
        if (times > 0) {
            counts.emplace_back(wrappingDifference(least, -offset), times);
        }
        ++offset;
    }
    std::ranges::sort(counts);
    return counts;
}

} // namespace

std::shared_ptr<const Outline> outlineOf(const Samples& samples, const Progress& progress) {
    const PackedTrack& track = samples.track;
    if (track.chunkCount() < leastChunks) {
        return nullptr;
    }
    Outline outline{samples.zero, samples.start, samples.step, {}, countsOf(samples, progress)};
    std::vector<std::array<std::int64_t, 3>> kept;
    std::vector<std::int64_t> values;
    const auto keep = [&](ChunkHead chunk, std::size_t row) {
        for (std::size_t column = 0; auto& value : kept.emplace_back()) {
            track.read(chunk[column++], values);
            value = values[row];
        }
    };
    const auto keepExtreme = [&](ChunkHead chunk, std::int64_t Extent::*end) {
        track.read(chunk[Samples::value], values);
        keep(chunk,
             static_cast<std::size_t>(std::ranges::find(values, chunk[Samples::value].extent.*end) -
                                      values.begin()));
    };
    const std::size_t stride = track.chunkCount() / mostStretches + 1;
    std::array<ColumnHead, 3> lowest;
    std::array<ColumnHead, 3> highest;
    std::size_t index = 0;
    track.forEachChunk([&](ChunkHead chunk) {
        const Extent own = chunk[Samples::value].extent;
        const bool first = index++ % stride == 0;
        if (first || own.min < lowest[Samples::value].extent.min) {
            std::ranges::copy(chunk, lowest.begin());
        }
        if (first || own.max > highest[Samples::value].extent.max) {
            std::ranges::copy(chunk, highest.begin());
        }
        if (index % stride == 0 || index == track.chunkCount()) {
            keepExtreme(lowest, &Extent::min);
            keepExtreme(highest, &Extent::max);
        }
        if (index == track.chunkCount()) {
            keep(chunk, chunk[0].rows - 1);
        }
    });
    std::ranges::sort(kept);
    for (const auto& row : kept) {
        outline.rows.insert(outline.rows.end(), row.begin(), row.end());
    }
    return std::make_shared<Outline>(std::move(outline));
}

Samples samplesOf(const Outline& outline) {
    Samples samples;
    std::tie(samples.zero, samples.start, samples.step) =
        std::tie(outline.zero, outline.start, outline.step);
    samples.counts = outline.counts;
    SampleWriter writer(samples);
    for (std::size_t at = 0; at + 3 <= outline.rows.size(); at += 3) {
        writer.add(outline.rows[at], outline.rows[at + 1], outline.rows[at + 2]);
    }
    writer.finish();
    return samples;
}

} // namespace takt
