#include "app/figures/plotted.h"
#include "core/analysis/histogram.h"
#include "core/model/units.h"

#include <cmath>

namespace takt {
namespace {

// A logarithmic axis starts here, so that a count of one has height.
constexpr double countFloor = 0.5;

double edge(const Histogram& bins, std::size_t index) {
    return bins.startNs + static_cast<double>(index) * static_cast<double>(bins.binWidth);
}

std::vector<Point> outline(const Histogram& bins, double unit) {
    std::vector<Point> points;
    for (std::size_t bin = 0; bin < bins.counts.size(); ++bin) {
        if (bins.counts[bin] == 0) {
            continue;
        }
        const double left = edge(bins, bin) / unit;
        const double right = edge(bins, bin + 1) / unit;
        const auto count = static_cast<double>(bins.counts[bin]);
        if (bin == 0 || bins.counts[bin - 1] == 0) {
            points.push_back({left, countFloor});
        }
        points.insert(points.end(), {{left, count}, {right, count}});
        if (bin + 1 == bins.counts.size() || bins.counts[bin + 1] == 0) {
            points.insert(points.end(), {{right, countFloor}, {right, gap}});
        }
    }
    return points;
}

/// Bins of one width line up, so each set's add to the same places.
Histogram pooled(const std::vector<const Samples*>& sets, Nanos width, const Progress& progress) {
    for (const Samples* samples : sets) {
        width = (width + samples->step - 1) / samples->step * samples->step;
    }
    std::vector<Histogram> parts;
    for (const Samples* samples : sets) {
        parts.push_back(histogram(*samples, width, progress));
    }
    Histogram all{.startNs = std::ranges::min(parts, {}, &Histogram::startNs).startNs,
                  .binWidth = width};
    for (const Histogram& part : parts) {
        for (std::size_t bin = 0; bin < part.counts.size(); ++bin) {
            const double middle = (edge(part, bin) + edge(part, bin + 1)) / 2;
            const auto place =
                static_cast<std::size_t>((middle - all.startNs) / static_cast<double>(width));
            all.counts.resize(std::max(all.counts.size(), place + 1));
            all.counts[place] += part.counts[bin];
        }
    }
    return all;
}

} // namespace

Panel histogramPanel(std::span<const Plotted> plotted, int binCount, const Progress& progress) {
    std::vector<const Samples*> sets;
    for (const Plotted& each : plotted) {
        std::ranges::copy(each.sets(), std::back_inserter(sets));
    }
    const Nanos width = chooseBinWidth(sets, binCount);
    std::vector<Histogram> histograms;
    Span range = noSpan;
    std::int64_t tallest = 1;
    bool sameWidth = true;
    for (const Plotted& each : plotted) {
        const Histogram& bins = histograms.emplace_back(pooled(each.sets(), width, progress));
        range = widened(widened(range, edge(bins, 0)), edge(bins, bins.counts.size()));
        tallest = std::max(tallest, *std::max_element(bins.counts.begin(), bins.counts.end()));
        sameWidth = sameWidth && bins.binWidth == width;
    }
    const std::vector<Deadline> deadlines = deadlinesOf(plotted, range);

    Panel panel{.title = plotted.size() == 1 ? plotted[0].label : "",
                .x = durationAxis(quantityOf(plotted), range, 0.03),
                .y = {.label = sameWidth
                                   ? "Samples per " + formatDuration(static_cast<double>(width))
                                   : "Samples per bin",
                      .range = {countFloor, std::max(25.0, 2.0 * static_cast<double>(tallest))},
                      .logarithmic = true}};
    panel.x.deadlines = deadlines;
    for (std::size_t index = 0; index < plotted.size(); ++index) {
        panel.curves.push_back({plotted[index].label, plotted[index].colour, Curve::Shape::filled,
                                outline(histograms[index], panel.x.unit)});
    }
    return panel;
}

} // namespace takt
