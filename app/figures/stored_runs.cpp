// What figure.h offers for runs that are in a workspace.
#include "app/figures/plot_kinds.h"
#include "core/measure/campaigns.h"
#include "core/workbench/workbench.h"

namespace takt {

namespace {

Series withThreads(const Workbench& workbench, const Picked& picked, const Progress& progress) {
    const Measurement& all = picked.measurement();
    const auto* readings = all.recipeAs<Readings>();
    if (readings == nullptr || readings->pooled.empty() || all.metric != Metric::wakeupLatency) {
        return workbench.load(picked, progress);
    }
    Series series = workbench.load(picked, progress.part(0, 0.5));
    const std::vector<Measurement>& others = picked.run.measurements;
    for (std::size_t index = 0; index < others.size(); ++index) {
        const std::optional<Recipe>& own = others[index].recipe;
        // A thread that was adjusted by itself would not add up to the whole.
        if (index != picked.index && own && own->adjustment == all.adjustment() &&
            (own->track == all.recipe->track ||
             std::ranges::count(readings->pooled, own->track) > 0)) {
            series.threads.push_back(workbench.load(
                {picked.run, index}, progress.part(0.5, 1).step(index, others.size())));
        }
    }
    if (series.threads.size() != readings->pooled.size() + 1) {
        series.threads.clear();
    }
    return series;
}

} // namespace

Series seriesFor(const Workbench& workbench, const Picked& picked, const FigureRequest& request,
                 const Progress& progress) {
    using enum PlotKind::Needs;
    const PlotKind::Needs needs = plotKind(request.kind).needs;
    switch (isMeasured(picked) || needs == network || needs == gates ? needs : summaries) {
    case network: {
        std::shared_ptr<const Wire> wire = workbench.wire(picked.run, progress.part(0, 0.7));
        Series series = isMeasured(picked) && request.isAgainstTime()
                            ? workbench.load(picked, progress.part(0.7, 0.9))
                            : Series{picked};
        series.wire = std::move(wire);
        if (picked.run.gates && request.isAgainstTime()) {
            series.gates =
                workbench.gates(picked.run, picked.run.gates->options, progress.part(0.9, 1));
        }
        return series;
    }
    case gates:
        return {.picked = picked,
                .gates = workbench.gates(
                    picked.run, picked.run.gates.value_or(CheckedGates()).options, progress)};
    case timeErrors:
        return picked.measurement().recipe ? workbench.loadTimeErrors(picked, progress)
                                           : Series{picked};
    case summaries:
        return {picked};
    case counters:
        return workbench.loadCounters(picked, progress);
    case stages:
        return workbench.loadStages(picked, request.frame, progress);
    case spikes: {
        Series series{.picked = picked, .spikes = workbench.spikes(picked)};
        spikeOf(picked.run, series.spikes, request.frame);
        return series;
    }
    case samples:
        if (!request.phase) {
            return withThreads(workbench, picked, progress);
        }
        break;
    case timeIntervalError:
        break;
    }
    return workbench.loadDerived(picked, timeIntervalErrorOf(picked), progress);
}

std::vector<Series> seriesFor(const Workbench& workbench, std::span<const Picked> runs,
                              const FigureRequest& request, const Progress& progress) {
    std::vector<Series> series;
    for (const Picked& picked : runs) {
        const Progress step = progress.step(series.size(), runs.size());
        // The first has the capture as a whole.
        const bool further =
            !series.empty() && plotKind(request.kind).ofNetwork != nullptr && isMeasured(picked);
        series.push_back(further ? workbench.load(picked, step)
                                 : seriesFor(workbench, picked, request, step));
    }
    return series;
}

Figure makeFigure(const Workbench& workbench, std::span<const Picked> runs,
                  const FigureRequest& request, const Progress& progress) {
    return makeFigure(seriesFor(workbench, runs, request, progress.part(0, 0.9)), request,
                      progress.part(0.9, 1));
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
