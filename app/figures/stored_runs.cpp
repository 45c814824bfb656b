// What figure.h offers for runs that are in a workspace.
#include "app/figures/plotted.h"
#include "core/tables/run_tags.h"
#include "core/workbench/workbench.h"

namespace takt {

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
