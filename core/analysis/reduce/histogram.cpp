#include "core/analysis/reduce/histogram.h"

#include <cmath>
#include <numeric>

namespace takt {

Span extentOf(std::span<const Samples* const> sets) {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (const Samples* samples : sets) {
        if (samples->count() > 0) {
            const Extent extent = samples->track.extent(Samples::value);
            low = std::min(low, samples->sample(extent.min));
            high = std::max(high, samples->sample(extent.max));
        }
    }
    return {low, high};
}

Nanos chooseBinWidth(std::span<const Samples* const> sets, int bins) {
    const double wanted = std::max(extentOf(sets).width(), 1.0) / bins;

    Nanos step = 1;
    for (const Samples* samples : sets) {
        const Int128 common = Int128{step / std::gcd(step, samples->step)} * samples->step;
        step = static_cast<double>(common) <= 2 * wanted ? static_cast<Nanos>(common)
                                                         : std::max(step, samples->step);
    }
    for (Nanos decade = step;; decade *= 10) {
        for (const Nanos factor : {1, 2, 5}) {
            if (static_cast<double>(decade * factor) >= wanted) {
                return decade * factor;
            }
        }
    }
}

std::vector<double> growingEdges(std::span<const Samples* const> sets, double leastWidth,
                                 double growth) {
    const auto step = static_cast<double>(std::ranges::max(sets, {}, &Samples::step)->step);
    const auto [low, high] = extentOf(sets);
    // Outwards from the edge nearest to zero, so that widths never go back and draw no comb.
    const double middle =
        low + std::round((std::clamp(0.0, low, high) - low) / step) * step - step / 2;
    const auto widthAt = [&](double edge) {
        return std::max(1.0, std::floor(std::max(leastWidth, std::abs(edge) * growth) / step)) *
               step;
    };
    std::vector<double> edges{middle};
    while (edges.back() >= low) {
        edges.push_back(edges.back() - widthAt(edges.back()));
    }
    std::ranges::reverse(edges);
    while (edges.back() <= high) {
        edges.push_back(edges.back() + widthAt(edges.back()));
    }
    return edges;
}

std::vector<std::int64_t> countsBetween(const Samples& samples, std::span<const double> edges,
                                        const Progress& progress) {
    std::vector<std::int64_t> counts(edges.size() - 1);
    forEachValue(samples, progress, [&](std::int64_t value, std::int64_t times) {
        const auto above = std::ranges::upper_bound(edges, samples.sample(value));
        counts.at(static_cast<std::size_t>(above - edges.begin() - 1)) += times;
    });
    return counts;
}

Histogram histogram(const Samples& samples, Nanos binWidth, const Progress& progress) {
    Histogram result{.binWidth = ((binWidth - 1) / samples.step + 1) * samples.step};
    if (samples.count() == 0) {
        return result;
    }
    const Extent extent = samples.track.extent(Samples::value);
    const auto width = static_cast<std::uint64_t>(result.binWidth);
    const auto step = static_cast<double>(samples.step);

    // Edges fall between the values that timestamps can take, and a bin is centred on zero as
    // nearly as that allows, so that the bins of overlaid runs line up.
    const double smallest = samples.sample(extent.min);
    const auto widthNs = static_cast<double>(width);
    const double intoBin = smallest + widthNs / 2 - std::floor(smallest / widthNs + 0.5) * widthNs;
    const double lead = std::clamp(std::floor(intoBin / step) * step, 0.0, widthNs - step);
    result.startNs = smallest - lead - step / 2;

    const auto binOf = [&, first = static_cast<std::uint64_t>(lead)](std::int64_t value) {
        // Their sum could overflow.
        const auto above = static_cast<std::uint64_t>(wrappingDifference(value, extent.min));
        return above / width + (above % width >= width - first ? 1 : 0);
    };
    result.counts.resize(binOf(extent.max) + 1);
    forEachValue(samples, progress, [&](std::int64_t value, std::int64_t times) {
        result.counts.at(binOf(value)) += times;
    });
    return result;
}

} // namespace takt
