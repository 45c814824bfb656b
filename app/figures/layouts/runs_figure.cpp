#include "app/figures/layouts/figure_parts.h"
#include "app/figures/plot_kinds.h"
#include "core/measure/verdict/trust.h"
#include "core/model/text.h"
#include "core/tables/comparison.h"
#include "core/tables/round_trip_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt {
namespace {

constexpr int mostColumnsInAll = 8000;

Layout layoutOf(const FigureRequest& request) {
    if (plotKind(request.kind).runs == PlotKind::Runs::apart) {
        return Layout::separate;
    }
    if (request.layout != Layout::usual) {
        return request.layout;
    }
    return request.isAgainstTime() ? Layout::separate : Layout::overlaid;
}

std::vector<Panel> panelsOf(std::span<const Plotted> plotted, FigureRequest request,
                            const Progress& progress) {
    if (const PlotKind& kind = plotKind(request.kind); kind.runs == PlotKind::Runs::onlyOne) {
        if (plotted.size() > 1) {
            throw InputError("That kind of figure shows one run. Choose one.");
        }
        return kind.panels(plotted, request, progress);
    }
    const Layout layout = layoutOf(request);
    if (layout == Layout::overlaid) {
        return {panelOf(plotted, request, progress)};
    }
    requireFewPanels(plotted.size(), "Choose fewer runs, or overlay them.");
    std::vector<Panel> panels;
    if (layout == Layout::linked) {
        Panel all = panelOf(plotted, request, progress);
        for (Curve& curve : all.curves) {
            panels.push_back({curve.label, all.x, all.y, {}, all.leftOut, all.countsPerNs});
            panels.back().curves.push_back(std::move(curve));
        }
        panels.back().notes = all.notes;
        return panels;
    }
    if (request.isAgainstTime()) {
        request.span = spanOf(plotted, request);
    }
    for (const Plotted& each : plotted) {
        panels.push_back(panelOf({&each, 1}, request, progress));
    }
    return panels;
}

/// What a label would have said, where the user has done away with the labels.
void noteUnlabelled(Figure& figure, std::span<const Plotted> plotted,
                    std::span<const std::string> names, const FigureRequest& request) {
    const bool one = plotted.size() == 1;
    if (one ? !request.style.title : request.style.legend != LegendPlace::none) {
        return;
    }
    for (std::size_t index = 0; index < plotted.size(); ++index) {
        const Plotted& each = plotted[index];
        const Run& run = each.members.front()->picked.run;
        // A lone run's origin has a note already.
        if (each.label != names[index] &&
            (!one || each.label != fmt::format("{} ({})", names[index], originKey(run.origin)))) {
            figure.notes.push_back(each.label + ".");
        }
    }
}

void noteResponders(Figure& figure, std::span<const Picked> runs,
                    std::span<const std::string> names) {
    for (std::size_t index = 0; index < runs.size(); ++index) {
        if (const Picked& picked = runs[index]; isOfAllResponders(picked)) {
            figure.notes.push_back(fmt::format(
                "{}{}", runs.size() > 1 ? names[index] + ": " : "",
                fmt::join(responderNotes(picked.run, *roundTripAccount(picked.run)), " ")));
        }
    }
}

} // namespace

Figure figureOfRuns(std::span<const Series> series, std::span<const Picked> runs,
                    const FigureRequest& request, const Progress& progress) {
    std::vector<std::string> names;
    for (const Picked& each : runs) {
        names.push_back(labelAt(request, names.size(), each.run.name));
    }
    const std::vector<std::string> labels = distinctLabels(runs, names);
    std::vector<Plotted> plotted;
    std::vector<Picked> drawn;
    std::vector<std::string> drawnNames;
    std::vector<std::string> leftOut;
    std::vector<std::string> unordered;
    for (std::size_t index = 0; index < series.size(); ++index) {
        const Series& each = series[index];
        if (!hasSamples(each)) {
            leftOut.push_back(labels[index]);
            continue;
        }
        if (const Measurement& own = each.measurement();
            request.isAgainstTime() && own.summary.binned) {
            unordered.push_back(fmt::format("Not drawn: {}. {}", labels[index], whyNotAlong(own)));
            continue;
        }
        plotted.push_back({{&each},
                           withLoss(labels[index], each.measurement().summary.lost.value_or(0)),
                           colourAmong(series, index)});
        drawn.push_back(each.picked);
        drawnNames.push_back(names[index]);
    }

    if (plotted.empty() && !unordered.empty()) {
        throw InputError(unordered.front());
    }

    Figure figure{.notes = comparisonNotes(drawn, drawnNames)};
    std::ranges::move(unordered, std::back_inserter(figure.notes));
    if (!plotted.empty()) {
        // A vector file stays small however many runs it has.
        FigureRequest shared = request;
        shared.columns =
            std::min(request.columns, mostColumnsInAll / static_cast<int>(plotted.size()));
        figure.panels = panelsOf(plotted, shared, progress);
    }
    for (const Panel& panel : figure.panels) {
        figure.notes.insert(request.kind == FigureKind::spike ? figure.notes.begin()
                                                              : figure.notes.end(),
                            panel.notes.begin(), panel.notes.end());
    }
    noteUnlabelled(figure, plotted, drawnNames, request);
    for (std::size_t index = 0; index < drawn.size(); ++index) {
        for (const std::string& note : adjustmentNotes(plotted[index].measurement())) {
            figure.notes.push_back((drawn.size() > 1 ? drawnNames[index] + ": " : "") + note);
        }
    }
    noteLeftOut(figure, leftOut);
    noteResponders(figure, drawn, drawnNames);
    return figure;
}

} // namespace takt
