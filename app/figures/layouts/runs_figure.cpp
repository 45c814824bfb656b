#include "app/figures/layouts/figure_parts.h"
#include "app/figures/plot_kinds.h"
#include "core/analysis/reduce/histogram.h"
#include "core/measure/verdict/trust.h"
#include "core/model/text.h"
#include "core/tables/comparison.h"
#include "core/tables/round_trip_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt {
namespace {

constexpr int mostColumnsInAll = 8000;

bool haveOneMetric(std::span<const Plotted> plotted) {
    return std::ranges::all_of(plotted, [&](const Plotted& each) {
        return each.measurement().metric == plotted[0].measurement().metric;
    });
}

Layout layoutOf(std::span<const Plotted> plotted, const FigureRequest& request) {
    if (plotKind(request.kind).runs == PlotKind::Runs::apart) {
        return Layout::separate;
    }
    if (request.layout != Layout::usual || !request.isAgainstTime()) {
        return request.layout != Layout::usual ? request.layout : Layout::overlaid;
    }
    return haveOneMetric(plotted) ? Layout::linked : Layout::separate;
}

/// For panels that are made one by one, and must not differ in scale.
void shareRange(std::span<const Plotted> plotted, FigureRequest& request) {
    Span all = noSpan;
    for (const Plotted& each : plotted) {
        const Span own = extentOf(each.sets());
        all = widened(widened(all, own.from), own.to);
    }
    const double room = std::max(0.05 * all.width(), 1.0);
    request.yRange = request.yRange.value_or(TypedRange{{all.from - room, all.to + room}, true});
    request.scale = request.scale == Scale::automatic ? Scale::linear : request.scale;
}

/// What only a run's own time plot has: its warm-up, its marks, and room for its samples.
void addOwnParts(Panel& panel, const Plotted& plotted, FigureRequest request,
                 const Progress& progress) {
    const bool marks = std::exchange(request.marks, false);
    request.limits = false;
    request.scale = Scale::linear;
    Panel own = panelOf({&plotted, 1}, request, progress);
    panel.leftOut = own.leftOut;
    const std::vector<Point>& ends = panel.curves[0].extremes;
    if (!request.yRange && ends.size() == 2 &&
        ends[1].y - ends[0].y < sliver * panel.y.range.width()) {
        panel.notes.push_back(
            fmt::format("{} is a thin line on the shared axis: its samples run from {} to {}.",
                        plotted.label, panel.y.describe(ends[0].y), panel.y.describe(ends[1].y)));
        own.title = fmt::format("Enlarged, in {}", own.y.unitSymbol);
        for (const Point& end : std::exchange(own.curves[0].extremes, {})) {
            own.y.ticks.push_back({end.y, formatNumber(end.y, 2)});
        }
        panel.inset.push_back(std::move(own));
    }
    if (marks && request.along == Along::time) {
        addMarks(panel, plotted, request, 1);
        // The next colours are those of the other runs.
        for (Curve& mark : std::span(panel.curves).subspan(1)) {
            mark.muted = mark.shape != Curve::Shape::crosses;
        }
    }
}

std::vector<Panel> linkedPanels(std::span<const Plotted> plotted, FigureRequest request,
                                const Progress& progress) {
    if (request.isAgainstTime()) {
        request.span = spanOf(plotted, request);
        request.scale = request.scale == Scale::automatic ? Scale::linear : request.scale;
    }
    Panel all = panelOf(plotted, request, progress);
    std::vector<Panel> panels;
    double top = all.y.range.to;
    for (Curve& curve : all.curves) {
        Panel& panel =
            panels.emplace_back(Panel{curve.label, all.x, all.y, {}, all.leftOut, all.countsPerNs});
        panel.curves.push_back(std::move(curve));
        if (request.isAgainstTime()) {
            addOwnParts(panel, plotted[panels.size() - 1], request, progress);
        }
        top = std::max(top, panel.y.range.to);
    }
    for (Panel& panel : panels) {
        panel.y.range.to = top;
    }
    std::ranges::move(all.notes, std::back_inserter(panels.back().notes));
    return panels;
}

std::vector<Panel> panelsOf(std::span<const Plotted> plotted, FigureRequest request,
                            const Progress& progress) {
    if (const PlotKind& kind = plotKind(request.kind); kind.runs == PlotKind::Runs::onlyOne) {
        if (plotted.size() > 1) {
            throw InputError("That kind of figure shows one run. Choose one.");
        }
        return kind.panels(plotted, request, progress);
    }
    const Layout layout = layoutOf(plotted, request);
    if (layout == Layout::overlaid || plotted.size() == 1) {
        return {panelOf(plotted, request, progress)};
    }
    requireFewPanels(plotted.size(), "Choose fewer runs, or overlay them.");
    if (layout == Layout::linked) {
        return linkedPanels(plotted, request, progress);
    }
    std::vector<Panel> panels;
    if (request.isAgainstTime()) {
        request.span = spanOf(plotted, request);
    }
    if (request.kind == FigureKind::heat && request.layout != Layout::separate &&
        haveOneMetric(plotted)) {
        shareRange(plotted, request);
    }
    for (const Plotted& each : plotted) {
        panels.push_back(panelOf({&each, 1}, request, progress));
    }
    noteOwnScales(panels, panels.back().notes);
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
        const bool named = runs.size() == 1 && isOneOfCapture(each);
        names.push_back(labelAt(request, names.size(),
                                each.run.name + (named ? ": " + each.measurement().name : "")));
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
