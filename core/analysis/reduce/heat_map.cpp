#include "core/analysis/reduce/heat_map.h"

#include "core/analysis/reduce/slice.h"

namespace takt {

HeatMap heatMap(const Samples& samples, Along along, Span span, std::size_t stretches, int bins,
                const Progress& progress) {
    const Samples* const set = &samples;
    const Histogram all = histogram(samples, chooseBinWidth({&set, 1}, bins), progress);
    HeatMap map{all.startNs, all.binWidth,
                std::vector(stretches, std::vector<std::int64_t>(all.counts.size()))};
    const double perPlace = static_cast<double>(stretches) / std::max(span.width(), 1.0);
    const auto width = static_cast<double>(all.binWidth);
    forEachSample(samples, progress, [&](Nanos time, std::int64_t frame, std::int64_t value) {
        const double at = Sample{time - samples.start, frame}.at(along);
        const auto stretch = static_cast<std::size_t>((at - span.from) * perPlace);
        const auto bin = static_cast<std::size_t>((samples.sample(value) - all.startNs) / width);
        ++map.counts[std::min(stretch, stretches - 1)][std::min(bin, all.counts.size() - 1)];
    });
    return map;
}

} // namespace takt
