#include "core/analysis/outline.h"

#include <algorithm>

namespace takt {
namespace {

constexpr std::size_t leastChunks = 1000;
constexpr std::size_t mostStretches = 1500;

} // namespace

std::shared_ptr<const Outline> outlineOf(const Samples& samples) {
    const std::vector<Chunk>& chunks = samples.track.chunks();
    if (chunks.size() < leastChunks) {
        return nullptr;
    }
    Outline outline{samples.zero, samples.start, samples.step};
    std::vector<std::array<std::int64_t, 3>> kept;
    std::vector<std::int64_t> values;
    const auto keep = [&](const Chunk& chunk, std::size_t row) {
        for (std::size_t column = 0; auto& value : kept.emplace_back()) {
            unpack(chunk[column++], values);
            value = values[row];
        }
    };
    const auto keepExtreme = [&](const Chunk& chunk, std::int64_t Extent::*end) {
        unpack(chunk[Samples::value], values);
        keep(chunk,
             static_cast<std::size_t>(std::ranges::find(values, chunk[Samples::value].extent.*end) -
                                      values.begin()));
    };
    const std::size_t stride = chunks.size() / mostStretches + 1;
    for (std::size_t first = 0; first < chunks.size(); first += stride) {
        const auto stretch =
            std::span(chunks).subspan(first, std::min(stride, chunks.size() - first));
        const auto lowest = [](const Chunk& each) { return each[Samples::value].extent.min; };
        const auto highest = [](const Chunk& each) { return each[Samples::value].extent.max; };
        keepExtreme(*std::ranges::min_element(stretch, {}, lowest), &Extent::min);
        keepExtreme(*std::ranges::max_element(stretch, {}, highest), &Extent::max);
    }
    keep(chunks.back(), chunks.back()[0].rows - 1);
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
    SampleWriter writer(samples);
    for (std::size_t at = 0; at + 3 <= outline.rows.size(); at += 3) {
        writer.add(outline.rows[at], outline.rows[at + 1], outline.rows[at + 2]);
    }
    writer.finish();
    return samples;
}

} // namespace takt
