#include "app/figures/plot_kinds.h"

#include "app/figures/layouts/drops_figure.h"
#include "app/figures/network/network_figures.h"
#include "core/workbench/stability_views.h"

#include <algorithm>

namespace takt {
namespace {

using Needs = PlotKind::Needs;
using Axis = PlotKind::Axis;
using Runs = PlotKind::Runs;

/// For a builder that takes all the runs or one, and gives one panel or several.
template <auto build>
std::vector<Panel> panelsBy(std::span<const Plotted> plotted, const FigureRequest& request,
                            const Progress& progress) {
    if constexpr (std::invocable<decltype(build), decltype(plotted), FigureRequest, Progress>) {
        return {build(plotted, request, progress)};
    } else if constexpr (std::invocable<decltype(build), Plotted, FigureRequest, Progress>) {
        return {build(plotted.front(), request, progress)};
    } else {
        return {build(plotted.front(), request)};
    }
}

bool hasTimes(const Picked& picked) {
    return picked.measurement().backing() == Backing::times;
}

bool hasPatterns(const Picked& picked) {
    const std::optional<std::vector<Pattern>>& patterns = picked.measurement().summary.patterns;
    return hasTimes(picked) && patterns && !patterns->empty();
}

} // namespace

std::span<const PlotKind> plotKinds() {
    static const std::vector<PlotKind> kinds{
        {.kind = FigureKind::histogram,
         .word = "histogram",
         .title = "Histogram",
         .axis = Axis::distribution,
         .panels = panelsBy<histogramPanel>,
         .titleInComparison = "Histograms"},
        {.kind = FigureKind::percentile,
         .word = "percentile",
         .title = "Percentiles",
         .axis = Axis::distribution,
         .panels = panelsBy<percentilePanel>,
         .titleInComparison = "Percentiles"},
        {.kind = FigureKind::time,
         .word = "time",
         .title = "Time plot",
         .axis = Axis::alongRun,
         .panels = panelsBy<timePanel>,
         .titleInComparison = "Against time",
         .meaning = "Every sample, in its order."},

        {.kind = FigureKind::heat,
         .word = "heat",
         .title = "Heat map",
         .axis = Axis::alongRun,
         .runs = Runs::apart,
         .panels = panelsBy<heatPanel>,
         .titleInComparison = "Heat maps",
         .meaning = "How the distribution changes along the run."},
        {.kind = FigureKind::phase,
         .word = "phase",
         .title = "Time interval error",
         .needs = Needs::timeIntervalError,
         .axis = Axis::alongRun,
         .panels = panelsBy<timePanel>,
         .titleInComparison = "Time interval error",
         .meaning = traitsOf(Metric::timeIntervalError).definition,
         .obstacle =
             [](const Picked& picked) { return whyNoTimeIntervalError(picked.measurement()); }},
        {.kind = FigureKind::stages,
         .word = "stages",
         .title = "Stages of a frame",
         .needs = Needs::stages,
         .runs = Runs::apart,
         .panels = panelsBy<stagesPanel>,
         .meaning = "Where the worst frame's time went, or that of the one chosen below.",
         .obstacle =
             [](const Picked& picked) {
                 return stagesOf(picked).empty()
                            ? "Stages need the records of the probe that sent the frames."
                            : nullptr;
             }},
        {.kind = FigureKind::responders,
         .word = "responders",
         .title = "Responders",
         .axis = Axis::alongRun,
         .panels = panelsBy<timePanel>},
        {.kind = FigureKind::drops,
         .word = "drops",
         .title = "Drops against margin and delta",
         .needs = Needs::summaries,
         .ofSummaries = makeDropsFigure,
         .titleInComparison = "Drops by margin"},
        {.kind = FigureKind::folded,
         .word = "folded",
         .title = "Folded",
         .runs = Runs::onlyOne,
         .panels = panelsBy<foldedPanels>,
         .meaning = "Every turn of a recurring pattern, one over the other.",
         .obstacle =
             [](const Picked& picked) {
                 return hasPatterns(picked) ? nullptr : "Nothing recurs in it.";
             }},
        {.kind = FigureKind::spike,
         .word = "spike",
         .title = "Timeline of a spike",
         .needs = Needs::spikes,
         .runs = Runs::onlyOne,
         .panels = panelsBy<spikePanel>,
         .meaning = "The frames, and what ran on the CPUs, while a cycle was late.",
         .obstacle =
             [](const Picked& picked) {
                 return keepsSpikes(picked.run) ? nullptr : "It needs a plan with [trace].";
             }},
        {.kind = FigureKind::counters,
         .word = "counters",
         .title = "Device counters",
         .needs = Needs::counters,
         .axis = Axis::alongRun,
         .runs = Runs::onlyOne,
         .panels = panelsBy<counterPanels>,
         .meaning = "Interrupts, traffic, drops and clock offsets, on the same time axis.",
         .obstacle =
             [](const Picked& picked) {
                 return hasTimes(picked) && picked.run.provenance.countersEvery
                            ? nullptr
                            : "It needs a plan with [counters].";
             }},
        {.kind = FigureKind::timeline,
         .word = "timeline",
         .title = "Timeline",
         .needs = Needs::network,
         .axis = Axis::alongRun,
         .runs = Runs::onlyOne,
         .ofNetwork = timelineFigure},
        {.kind = FigureKind::cycle,
         .word = "cycle",
         .title = "Places in the cycle",
         .needs = Needs::network,
         .runs = Runs::onlyOne,
         .ofNetwork = cycleFigure},
        {.kind = FigureKind::gates,
         .word = "gates",
         .title = "Gates",
         .needs = Needs::gates,
         .runs = Runs::onlyOne,
         .ofNetwork = gatesFigure},
        {.kind = FigureKind::stability,
         .word = "stability",
         .title = "MTIE and TDEV",
         .needs = Needs::timeErrors,
         .panels = panelsBy<stabilityPanel>,
         .titleInComparison = "MTIE and TDEV",
         .meaning = "How far a clock wanders within each length of time: at worst, and usually.",
         .obstacle = [](const Picked& picked) { return whyNoStability(picked.measurement()); }},
    };
    return kinds;
}

const PlotKind& plotKind(FigureKind kind) {
    return *std::ranges::find(plotKinds(), kind, &PlotKind::kind);
}

} // namespace takt
