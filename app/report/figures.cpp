#include "app/figures/panels/plotted.h"
#include "app/report/parts.h"
#include "core/measure/campaigns.h"
#include "core/measure/verdict/gate_limits.h"
#include "core/tables/comparison.h"
#include "core/tables/grid_table.h"
#include "core/workbench/gate_views.h"
#include "core/workbench/run_search.h"
#include "core/workbench/stability_views.h"
#include "core/workbench/workbench.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt {
namespace {

// What can be told apart in one figure.
constexpr std::size_t mostCurves = 7;
constexpr std::size_t mostTimelines = 4;
constexpr std::size_t mostRunsLoaded = 100;

bool isDrawable(const Picked& picked) {
    return picked.measurement().recipe && picked.measurement().summary.statistics.count > 0;
}

/// Each metric has axes of its own.
std::map<Metric, std::vector<Series>> byMetric(std::span<const Series> series) {
    std::map<Metric, std::vector<Series>> groups;
    for (const Series& each : series) {
        groups[each.measurement().metric].push_back(each);
    }
    return groups;
}

std::string captionOf(FigureKind kind, const std::string& quantity) {
    return kind == FigureKind::histogram
               ? quantity + ": the number of samples at each value, on a logarithmic scale"
               : quantity + ": the value that each share of the samples stays within";
}

class FigureWriter {
public:
    FigureWriter(Report& report, const ReportedRuns& runs)
        : report_(report), workbench_(runs.workbench), all_(runs.all), runs_(runs.measured),
          baseline_(runs.baseline) {}

    void addFigures(const Progress& progress) {
        add(Report::Heading{"Figures"});
        addSavedFigures(progress.part(0, 0.3));
        addTimelines(progress.part(0.3, 0.3));
        addGates(progress.part(0.3, 0.3));

        const bool asGrid = addGridFigures(progress.part(0.3, 0.6));

        const std::vector<Picked> drawn = runsToDraw();
        if (drawn.empty()) {
            add(Report::Paragraph{"These runs have no samples to draw."});
            return;
        }
        std::vector<Series> series;
        for (const Picked& picked : drawn) {
            series.push_back(
                seriesFor(workbench_, picked, {},
                          progress.part(asGrid ? 0.6 : 0.3, 1).step(series.size(), drawn.size())));
        }
        const Progress rest = progress.part(1, 1);
        if (!asGrid) {
            addDistributions(series, rest);
        }
        addStability(series, rest);
        std::erase_if(series, [](const Series& each) { return each.measurement().summary.binned; });
        addTimePlots(series, rest);
    }

private:
    void add(Report::Block block) { report_.blocks.push_back(std::move(block)); }

    void addSavedFigures(const Progress& progress) {
        for (const SavedFigure& saved : workbench_.figures()) {
            if (std::ranges::all_of(saved.runs, [&](const auto& own) {
                    return std::ranges::count(all_, own.first,
                                              [](const Picked& each) { return *each.run.id; }) > 0;
                })) {
                report_.addFigure(makeFigure(workbench_, workbench_.runsOf(saved),
                                             requestOf(saved.options), progress),
                                  saved.name);
            }
        }
    }

    /// One stream's figures would not show what happened around it, or after it stopped.
    void addTimelines(const Progress& progress) {
        constexpr std::size_t mostLanes = 20;
        for (const Picked& picked : std::span(runs_).first(std::min(runs_.size(), mostTimelines))) {
            if (isOneOfCapture(picked) && !picked.run.provenance.samplesDropped &&
                workbench_.network(picked.run)) {
                report_.addFigure(
                    makeFigure(
                        workbench_, {&picked, 1},
                        {.kind = FigureKind::timeline, .laneCount = mostLanes, .columns = 800},
                        progress),
                    "The whole capture: its load, its streams and its marked events");
            }
        }
    }

    void addGates(const Progress& progress) {
        constexpr std::size_t mostListed = 20;
        std::set<RunId> done;
        for (const Picked& picked : all_) {
            if (!gatesOf(picked.run) || picked.run.provenance.samplesDropped ||
                done.size() == mostCurves || !done.insert(*picked.run.id).second) {
                continue;
            }
            const FigureRequest request{.kind = FigureKind::gates};
            const Series series = seriesFor(workbench_, picked, request, progress);
            const GateCheck& check = *series.gates;
            add(Report::Heading{"Gates: " + picked.run.name, 3});
            if (check.hasGates) {
                report_.addFigure(makeFigure({&series, 1}, request, progress),
                                  "The frames of each class against its gate");
            }
            add(gateClassTable(check));
            add(gateFindingTable(
                std::span(check.worst).first(std::min(check.worst.size(), mostListed)), check));
        }
    }

    /// All that have samples, or if they are too many, the baseline and the worst.
    std::vector<Picked> runsToDraw() {
        std::vector<Picked> drawn;
        std::ranges::copy_if(runs_, std::back_inserter(drawn), isDrawable);
        if (drawn.size() > mostCurves) {
            std::ranges::sort(drawn, [](const auto& a, const auto& b) {
                return sortsBefore(a, b, SortKey::worst);
            });
            std::ranges::stable_partition(drawn, [&](const Picked& each) {
                return baseline_ && each.run.id == runs_[*baseline_].run.id;
            });
            add(Report::Paragraph{fmt::format("Of the {} runs, these show {}the worst.",
                                              runs_.size(), baseline_ ? "the baseline and " : "")});
            drawn.resize(mostCurves);
        }
        return drawn;
    }

    /// A panel for each column of a campaign's grid. False if there is none, or it is too large.
    bool addGridFigures(const Progress& progress) {
        if (!formGrid(all_) || all_.size() > mostRunsLoaded ||
            std::ranges::none_of(runs_, isDrawable)) {
            return false;
        }
        const Grid grid = makeGrid(all_, chooseAxes(all_));
        if (grid.axes.columns.empty() || grid.columns.size() > mostReportColumns ||
            grid.rows.size() > mostCurves) {
            return false;
        }
        FigureRequest request{.panelsBy = grid.axes.columns, .curvesBy = grid.axes.rows};
        std::vector<Series> series;
        for (const Picked& picked : all_) {
            series.push_back(
                seriesFor(workbench_, picked, request, progress.step(series.size(), all_.size())));
        }
        for (const FigureKind kind : {FigureKind::histogram, FigureKind::percentile}) {
            request.kind = kind;
            report_.addFigure(makeFigure(series, request, progress.part(1, 1)),
                              captionOf(kind, metricTitles(runs_)));
        }
        return true;
    }

    void addDistributions(std::span<const Series> series, const Progress& progress) {
        for (const auto& [metric, alike] : byMetric(series)) {
            for (const FigureKind kind : {FigureKind::histogram, FigureKind::percentile}) {
                report_.addFigure(makeFigure(alike, {.kind = kind}, progress),
                                  captionOf(kind, std::string(metricTitle(metric))));
            }
        }
    }

    void addTimePlots(std::span<const Series> series, const Progress& progress) {
        for (const auto& [metric, alike] : byMetric(series)) {
            report_.addFigure(
                makeFigure(alike, {.kind = FigureKind::time, .columns = 800}, progress),
                std::string(metricTitle(metric)) + " along the run");
        }
    }

    void addStability(std::span<const Series> series, const Progress& progress) {
        std::vector<Series> ofClocks;
        std::ranges::copy_if(series, std::back_inserter(ofClocks), [](const Series& each) {
            const Measurement& own = each.measurement();
            return !own.hasCycles() && whyNoStability(own) == nullptr &&
                   own.summary.statistics.count >= 10;
        });
        if (!ofClocks.empty()) {
            report_.addFigure(makeFigure(ofClocks, {.kind = FigureKind::stability}, progress),
                              "MTIE and TDEV");
        }
    }

    Report& report_;
    const Workbench& workbench_;
    std::span<const Picked> all_;
    const std::vector<Picked>& runs_;
    std::optional<std::size_t> baseline_;
};

} // namespace

void addFigures(Report& report, const ReportedRuns& runs, const Progress& progress) {
    FigureWriter(report, runs).addFigures(progress);
}

} // namespace takt
