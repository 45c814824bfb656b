#include "app/figures/figure.h"

#include "app/figures/drops_figure.h"
#include "app/figures/edits.h"
#include "app/figures/plotted.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/tables/causes.h"
#include "core/tables/comparison.h"
#include "core/tables/grid.h"
#include "core/tables/round_trip_tables.h"
#include "core/tables/run_tags.h"
#include "core/tables/trust.h"
#include "core/workbench/workbench.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace takt {
namespace {

constexpr int mostColumnsInAll = 8000;

bool hasSamples(const Series& series) {
    return series.journey || !series.spikes.empty() ||
           (series.samples && series.samples->count() > 0);
}

/// Dropped frames flatter a plot, so a figure that travels alone must say so itself.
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

/// So that no figure hides the worst sample.
std::string extremesNote(std::span<const Series> series) {
    const Span all = extremesOf(series);
    return all.width() < 0 ? ""
                           : fmt::format(" In all, the samples run from {} to {}.",
                                         formatDuration(all.from), formatDuration(all.to));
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

void requireGroups(std::span<const Picked> runs) {
    for (const Picked& picked : runs) {
        if (!isMeasured(picked) || !isOfAllResponders(picked)) {
            throw InputError(fmt::format(
                "What is chosen in '{}' is not the round trip of all the responders to a broadcast "
                "or multicast. Plot it against time instead.",
                picked.run.name));
        }
    }
}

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

/// A panel for each column of the runs' grid, and in each a curve for each row.
Figure figureOfGrid(std::span<const Series> series, std::span<const Picked> runs,
                    const FigureRequest& request, const Progress& progress) {
    const Grid grid = makeGrid(runs, chooseAxes(runs, request.curvesBy, request.panelsBy));
    requireFewPanels(grid.columns.size(), "Choose fewer runs, or another tag.");
    Figure figure{.notes = grid.notes};
    const auto colourOf = [](std::size_t row) { return RunId{static_cast<long long>(row) + 1}; };
    std::vector<std::string> leftOut;
    std::vector<std::string> flawed;
    for (std::size_t column = 0; column < grid.columns.size(); ++column) {
        std::vector<Plotted> plotted;
        for (std::size_t row = 0; row < grid.rows.size(); ++row) {
            const GridCell& cell = grid.cells[row][column];
            const std::string place =
                fmt::format("{} under {}", grid.rows[row], grid.columns[column]);
            Plotted curve{.label = grid.rows[row], .colour = colourOf(row)};
            for (const std::size_t member : cell.members) {
                curve.members.push_back(&series[member]);
            }
            std::erase_if(curve.members, [](const Series* each) { return !hasSamples(*each); });
            if (curve.members.empty()) {
                leftOut.push_back(
                    fmt::format("{} ({})", place, cell.state.empty() ? "a summary" : cell.state));
                continue;
            }
            plotted.push_back(std::move(curve));
            if (!cell.state.empty() || cell.lost.known > 0) {
                flawed.push_back(withLoss(cell.state.empty() ? place : place + ", " + cell.state,
                                          cell.lost.known));
            }
        }
        if (!plotted.empty()) {
            figure.panels.push_back(panelOf(plotted, request, progress));
            figure.panels.back().title = singleLine(grid.columns[column]);
        }
    }
    noteLeftOut(figure, leftOut);
    // As few rows as fit, evenly filled.
    figure.across = std::max(1, request.across);
    const int rows = figure.panelRows();
    figure.across = (static_cast<int>(figure.panels.size()) + rows - 1) / rows;
    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
        figure.legend.push_back({labelAt(request, row, grid.rows[row]), colourOf(row),
                                 figure.panels[0].curves[0].shape});
    }
    if (!flawed.empty()) {
        figure.notes.push_back(fmt::format("Incomplete: {}.", fmt::join(flawed, "; ")));
    }
    return figure;
}

Figure linkedGrid(std::span<const Series> series, std::span<const Picked> runs,
                  FigureRequest request, const Progress& progress) {
    const bool histogram = request.kind == FigureKind::histogram;
    const Span all = extremesOf(series);
    if (std::optional<TypedRange>& range = histogram ? request.xRange : request.yRange;
        !range && all.width() > 0) {
        const bool steep =
            !histogram && request.scale == Scale::automatic && all.to > mostLinearRatio * all.from;
        const bool logarithmic = all.from > 0 && (steep || request.scale == Scale::logarithmic);
        const double room = all.width() * 0.04;
        request.scale = logarithmic ? Scale::logarithmic : Scale::linear;
        range = {logarithmic ? Span{all.from / 1.4, all.to * 1.4}
                             : Span{all.from - room, all.to + room},
                 true};
    }
    Figure figure = figureOfGrid(series, runs, request, progress);
    FigureAxis Panel::*const other = histogram ? &Panel::y : &Panel::x;
    double top = 0;
    for (const Panel& panel : figure.panels) {
        top = std::max(top, (panel.*other).range.to);
    }
    for (Panel& panel : figure.panels) {
        (panel.*other).range.to = top;
    }
    return figure;
}

/// Samples without times are drawn against their numbers, and so are those beside them.
FigureRequest alongWhatIsKnown(std::span<const Series> series, FigureRequest request) {
    for (const Series& each : series) {
        if (request.isAgainstTime() && request.along == Along::time && each.samples &&
            each.picked.measurement().backing() == Backing::order) {
            request.along = Along::frame;
            if (request.span) {
                throw InputError(
                    fmt::format("'{}' cannot be drawn against time. {} Choose frame numbers.",
                                each.picked.run.name, whyNotAlong(each.picked.measurement())));
            }
        }
    }
    return request;
}

Figure plainFigure(std::vector<Series> series, const FigureRequest& request,
                   const Progress& progress) {
    if (!request.panelsBy && request.style.labels.size() > series.size()) {
        throw InputError(fmt::format("There are {} labels for {}.", request.style.labels.size(),
                                     formatCount(std::ssize(series), "run")));
    }
    std::vector<Picked> runs;
    for (Series& each : series) {
        if (!request.panelsBy) {
            each.picked.run.name = labelAt(request, runs.size(), each.picked.run.name);
        }
        if (request.span && !request.isAgainstTime()) {
            each = within(each, request.along, *request.span, progress);
        }
        runs.push_back(each.picked);
    }
    if (request.kind == FigureKind::drops) {
        std::vector<Run> whole;
        std::ranges::transform(runs, std::back_inserter(whole), &Picked::run);
        return makeDropsFigure(whole);
    }
    if (request.kind == FigureKind::responders) {
        requireGroups(runs);
    }
    if (!request.panelsBy) {
        return figureOfRuns(series, runs, request, progress);
    }
    return request.layout == Layout::linked ? linkedGrid(series, runs, request, progress)
                                            : figureOfGrid(series, runs, request, progress);
}

} // namespace

Series seriesFor(const Workbench& workbench, const Picked& picked, const FigureRequest& request,
                 const Progress& progress) {
    if (request.kind == FigureKind::drops || !isMeasured(picked)) {
        return {picked};
    }
    if (request.kind == FigureKind::counters) {
        return workbench.loadCounters(picked, progress);
    }
    if (request.kind == FigureKind::spike) {
        Series series{.picked = picked, .spikes = workbench.spikes(picked)};
        spikeOf(series, request);
        return series;
    }
    if (request.kind == FigureKind::stages) {
        return workbench.loadJourney(picked, request.frame, progress);
    }
    return workbench.load(request.phase || request.kind == FigureKind::phase ? asPhaseError(picked)
                                                                             : picked,
                          progress);
}

Figure makeFigure(std::span<const Series> series, const FigureRequest& wanted,
                  const Progress& progress) {
    const FigureRequest request = alongWhatIsKnown(series, wanted);
    Figure figure = plainFigure({series.begin(), series.end()}, request, progress);
    const bool cut = applyEdits(figure, request);
    if (request.span) {
        figure.notes.push_back(fmt::format(
            "Shown: only {}.{}", spanText(request.along, *request.span), extremesNote(series)));
    } else if (cut) {
        figure.notes.push_back("Some of it lies beyond the axes." + extremesNote(series));
    }
    return figure;
}

Figure makeFigure(const Workbench& workbench, std::span<const Picked> runs,
                  const FigureRequest& request, const Progress& progress) {
    std::vector<Series> series;
    for (const Picked& picked : runs) {
        series.push_back(seriesFor(workbench, picked, request,
                                   progress.part(0, 0.9).step(series.size(), runs.size())));
    }
    return makeFigure(series, request, progress.part(0.9, 1));
}

SavedFigure savedFigure(const std::string& name, std::span<const Picked> runs,
                        const KeyValues& options) {
    SavedFigure figure{name, {}, options};
    for (const Picked& picked : runs) {
        figure.runs.emplace_back(picked.run.id.value(),
                                 isMeasured(picked) ? picked.measurement().name : "");
    }
    return figure;
}

} // namespace takt
