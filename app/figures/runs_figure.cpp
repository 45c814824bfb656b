#include "app/figures/figure_parts.h"
#include "core/model/text.h"
#include "core/tables/causes.h"
#include "core/tables/comparison.h"
#include "core/tables/round_trip_tables.h"
#include "core/tables/trust.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt {
namespace {

constexpr int mostColumnsInAll = 8000;

Layout layoutOf(const FigureRequest& request) {
    if (request.kind == FigureKind::heat || request.kind == FigureKind::stages) {
        return Layout::separate;
    }
    if (request.layout != Layout::usual) {
        return request.layout;
    }
    return request.isAgainstTime() ? Layout::separate : Layout::overlaid;
}

/// Of the kinds that look into one run.
std::vector<Panel> causePanels(std::span<const Plotted> plotted, const FigureRequest& request,
                               const Progress& progress) {
    if (plotted.size() > 1) {
        throw InputError("That kind of figure shows one run. Choose one.");
    }
    if (request.kind == FigureKind::spike) {
        return {spikePanel(plotted[0], request)};
    }
    return (request.kind == FigureKind::folded ? foldedPanels : counterPanels)(plotted[0], request,
                                                                               progress);
}

std::vector<Panel> panelsOf(std::span<const Plotted> plotted, FigureRequest request,
                            const Progress& progress) {
    if (request.kind == FigureKind::folded || request.kind == FigureKind::spike ||
        request.kind == FigureKind::counters) {
        return causePanels(plotted, request, progress);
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
                    const FigureRequest& request) {
    const bool one = plotted.size() == 1;
    if (one ? !request.style.title : request.style.legend != LegendPlace::none) {
        return;
    }
    for (const Plotted& each : plotted) {
        const Run& run = each.members.front()->picked.run;
        // A lone run's origin has a note already.
        if (each.label != run.name &&
            (!one || each.label != fmt::format("{} ({})", run.name, originKey(run.origin)))) {
            figure.notes.push_back(each.label + ".");
        }
    }
}

void noteResponders(Figure& figure, std::span<const Picked> runs) {
    for (const Picked& picked : runs) {
        if (isOfAllResponders(picked)) {
            figure.notes.push_back(fmt::format(
                "{}{}", runs.size() > 1 ? singleLine(picked.run.name) + ": " : "",
                fmt::join(responderNotes(picked.run, *roundTripAccount(picked.run)), " ")));
        }
    }
}

} // namespace

Figure figureOfRuns(std::span<const Series> series, std::span<const Picked> runs,
                    const FigureRequest& request, const Progress& progress) {
    const std::vector<std::string> labels = distinctLabels(runs);
    std::vector<Plotted> plotted;
    std::vector<Picked> drawn;
    std::vector<std::string> leftOut;
    std::vector<std::string> unordered;
    for (std::size_t index = 0; index < series.size(); ++index) {
        const Series& each = series[index];
        if (!hasSamples(each)) {
            leftOut.push_back(labels[index]);
            continue;
        }
        if (const Measurement& own = each.picked.measurement();
            request.isAgainstTime() && own.summary.binned) {
            unordered.push_back(fmt::format("Not drawn: {}. {}", labels[index], whyNotAlong(own)));
            continue;
        }
        plotted.push_back(
            {{&each},
             withLoss(labels[index], each.picked.measurement().summary.lost.value_or(0)),
             each.picked.run.id.value_or(RunId{1})});
        drawn.push_back(each.picked);
    }

    if (plotted.empty() && !unordered.empty()) {
        throw InputError(unordered.front());
    }

    Figure figure{.notes = comparisonNotes(drawn)};
    std::ranges::move(unordered, std::back_inserter(figure.notes));
    if (!plotted.empty()) {
        // A vector file stays small however many runs it has.
        FigureRequest shared = request;
        shared.columns =
            std::min(request.columns, mostColumnsInAll / static_cast<int>(plotted.size()));
        figure.panels = panelsOf(plotted, shared, progress);
    }
    if (request.kind == FigureKind::spike && !plotted.empty()) {
        figure.notes.insert(figure.notes.begin(),
                            spikeWords(spikeOf(*plotted[0].members[0], request)));
    }
    noteUnlabelled(figure, plotted, request);
    for (const Picked& picked : drawn) {
        for (const std::string& note : adjustmentNotes(picked.measurement())) {
            figure.notes.push_back((drawn.size() > 1 ? singleLine(picked.run.name) + ": " : "") +
                                   note);
        }
    }
    noteLeftOut(figure, leftOut);
    noteResponders(figure, drawn);
    return figure;
}

} // namespace takt
