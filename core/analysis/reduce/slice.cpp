#include "core/analysis/reduce/slice.h"

#include <cmath>

namespace takt {

Samples slice(const Samples& samples, Along along, Span span, const Progress& progress) {
    const SampleAxis axis(samples, along);
    Samples part = samples.withoutRows();
    SampleWriter writer(part);
    const auto touches = [&](ChunkHead chunks) {
        const Span places = axis.spanOf(chunks);
        return places.to >= span.from && places.from <= span.to;
    };
    samples.track.forEachChunk(touches, [&](ChunkHead chunk) {
        progress.throwIfCancelled();
        if (const Span places = axis.spanOf(chunk);
            places.from >= span.from && places.to <= span.to) {
            writer.finish();
            part.track.append(samples.track, chunk);
            return;
        }
        forEachSample(samples, chunk, [&](Nanos time, std::int64_t frame, std::int64_t value) {
            const double at = Sample{time - samples.start, frame}.at(along);
            if (at >= span.from && at <= span.to) {
                writer.add(time, frame, value);
            }
        });
    });
    writer.finish();
    return part;
}

std::vector<Sample> worstSamples(const Samples& samples, std::size_t most, Worst end,
                                 const Progress& progress) {
    const auto badness = [&](double ns) {
        return end == Worst::farthest ? std::abs(ns) : end == Worst::lowest ? -ns : ns;
    };
    std::vector<Sample> worst;
    const auto belongs = [&](std::int64_t value) {
        return worst.size() < most || badness(samples.sample(value)) > badness(worst.back().ns);
    };
    const auto anyBelongs = [&](ChunkHead chunks) {
        const Extent values = chunks[Samples::value].extent;
        return belongs(values.min) || belongs(values.max);
    };
    samples.track.forEachChunk(anyBelongs, [&](ChunkHead chunk) {
        progress.throwIfCancelled();
        forEachSample(samples, chunk, [&](Nanos time, std::int64_t frame, std::int64_t value) {
            if (belongs(value)) {
                const Sample sample{time - samples.start, frame, samples.sample(value)};
                worst.insert(
                    std::ranges::upper_bound(worst, badness(sample.ns), std::greater(),
                                             [&](const Sample& each) { return badness(each.ns); }),
                    sample);
                worst.resize(std::min(worst.size(), most));
            }
        });
    });
    return worst;
}

std::optional<Sample> sampleNear(const Samples& samples, Along along, double at, double ns) {
    const SampleAxis axis(samples, along);
    const auto distanceTo = [&](ChunkHead chunk) {
        const Span places = axis.spanOf(chunk);
        return std::max({0.0, places.from - at, at - places.to});
    };
    const auto distance = [&](const Sample& each) {
        return std::pair(std::round(std::abs(each.at(along) - at)), std::abs(each.ns - ns));
    };
    double least = std::numeric_limits<double>::infinity();
    const auto isNearest = [&](ChunkHead chunks) { return distanceTo(chunks) <= least; };
    samples.track.forEachChunk(isNearest, [&](ChunkHead chunk) { least = distanceTo(chunk); });
    std::optional<Sample> nearest;
    samples.track.forEachChunk(isNearest, [&](ChunkHead chunk) {
        forEachSample(samples, chunk, [&](Nanos time, std::int64_t frame, std::int64_t value) {
            const Sample sample{time - samples.start, frame, samples.sample(value)};
            nearest = !nearest || distance(sample) < distance(*nearest) ? sample : nearest;
        });
    });
    return nearest;
}

} // namespace takt
