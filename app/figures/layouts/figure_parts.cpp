#include "app/figures/layouts/figure_parts.h"

#include "app/figures/plot_kinds.h"
#include "core/model/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt {

Panel panelOf(std::span<const Plotted> plotted, const FigureRequest& request,
              const Progress& progress) {
    return std::move(plotKind(request.kind).panels(plotted, request, progress).front());
}

bool hasSamples(const Series& series) {
    return series.frameStages || !series.spikes.empty() ||
           (series.samples && series.samples->count() > 0);
}

Span extremesOf(std::span<const Series> series) {
    Span all = noSpan;
    for (const Series& each : series) {
        if (each.samples && each.samples->count() > 0) {
            const Statistics& statistics = each.measurement().summary.statistics;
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

void noteOwnScales(std::span<const Panel> panels, std::vector<std::string>& notes) {
    if (!std::ranges::all_of(panels, [&](const Panel& each) {
            return each.x.hasScaleOf(panels[0].x) && each.y.hasScaleOf(panels[0].y);
        })) {
        notes.emplace_back("Each panel has its own scale.");
    }
}

void noteLeftOut(Figure& figure, const std::vector<std::string>& leftOut) {
    if (figure.panels.empty()) {
        throw InputError(
            fmt::format("There are no samples to draw in {}.", fmt::join(leftOut, ", ")));
    }
    if (!leftOut.empty()) {
        figure.notes.push_back(
            fmt::format("Not drawn, because there are no samples: {}.", fmt::join(leftOut, ", ")));
    }
}

} // namespace takt
