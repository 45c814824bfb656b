#include "app/figures/figure_parts.h"

#include "core/model/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt {

Panel panelOf(std::span<const Plotted> plotted, const FigureRequest& request,
              const Progress& progress) {
    switch (request.kind) {
    case FigureKind::histogram:
        return histogramPanel(plotted, request, progress);
    case FigureKind::percentile:
        return percentilePanel(plotted, request, progress);
    case FigureKind::heat:
        return heatPanel(plotted.front(), request, progress);
    case FigureKind::stages:
        return stagesPanel(plotted.front(), request);
    default:
        return timePanel(plotted, request, progress);
    }
}

bool hasSamples(const Series& series) {
    return series.journey || !series.spikes.empty() ||
           (series.samples && series.samples->count() > 0);
}

Span extremesOf(std::span<const Series> series) {
    Span all = noSpan;
    for (const Series& each : series) {
        if (each.samples && each.samples->count() > 0) {
            const Statistics& statistics = each.picked.measurement().summary.statistics;
            all = widened(widened(all, statistics.min.value()), statistics.max.value());
        }
    }
    return all;
}

std::string withLoss(const std::string& label, std::int64_t lost) {
    return label + (lost > 0 ? ", " + formatCount(lost) + " lost" : "");
}

std::string labelAt(const FigureRequest& request, std::size_t index, const std::string& usual) {
    const std::vector<std::string>& labels = request.style.labels;
    return singleLine(index < labels.size() && !labels[index].empty() ? labels[index] : usual);
}

void requireFewPanels(std::size_t count, const char* remedy) {
    if (count > FigureRequest::mostPanels) {
        throw InputError(
            fmt::format("A figure has at most {} panels. {}", FigureRequest::mostPanels, remedy));
    }
}

void noteLeftOut(Figure& figure, const std::vector<std::string>& leftOut) {
    if (figure.panels.empty()) {
        throw InputError(
            fmt::format("There are no samples to draw in {}.", fmt::join(leftOut, ", ")));
    }
    if (!leftOut.empty()) {
        figure.notes.push_back(
            fmt::format("Not drawn, for want of samples: {}.", fmt::join(leftOut, ", ")));
    }
}

} // namespace takt
