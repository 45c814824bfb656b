#include "app/report/report.h"

#include "core/measure/campaigns.h"
#include "core/measure/definitions.h"
#include "core/measure/verdict/gate_limits.h"
#include "core/measure/verdict/trust.h"
#include "core/tables/causes.h"
#include "core/tables/comparison.h"
#include "core/tables/frame_tables.h"
#include "core/tables/grid_table.h"
#include "core/tables/round_trip_tables.h"
#include "core/tables/setup.h"
#include "core/tables/spike_tables.h"
#include "core/tables/verdict_text.h"
#include "core/workbench/gate_views.h"
#include "core/workbench/network_views.h"
#include "core/workbench/run_search.h"
#include "core/workbench/stability_views.h"
#include "core/workbench/workbench.h"

#include <fmt/format.h>

#include <set>

namespace takt {
namespace {

constexpr double textWidthMm = 174;
// What fits the width of a page, and can be told apart in one figure.
constexpr std::size_t mostColumns = 6;
constexpr std::size_t mostCurves = 7;
constexpr std::size_t mostPanelsOnPage = 4;
constexpr std::size_t mostRunsLoaded = 100;

bool isDrawable(const Picked& picked) {
    return picked.measurement().recipe && picked.measurement().summary.statistics.count > 0;
}

class Writer {
public:
    Writer(Workbench workbench, std::span<const Picked> runs, const ReportRequest& request)
        : workbench_(std::move(workbench)), all_(runs) {
        workbench_.onDamage([this](const std::string& warning) { damage_.insert(warning); });
        for (const Picked& picked : runs) {
            if (request.baseline && &picked == &runs[*request.baseline] && isMeasured(picked)) {
                baseline_ = runs_.size();
            }
            if (isMeasured(picked)) {
                runs_.push_back(picked);
            }
        }
        if (runs_.empty()) {
            throw InputError("None of these runs has any measurements to report.");
        }
        report_.title = metricTitles(runs_);
        report_.blocks.resize(2);
        report_.setWords(request.title, request.introduction);
        add(Report::Paragraph{fmt::format("{}. Made on {} with Taktlab {}.",
                                          formatCount(std::ssize(runs), "run"),
                                          formatDate(timeNow()).substr(0, 10), TAKTLAB_VERSION)});
    }

    Report write(const Progress& progress) {
        addResults();
        addCaveats();
        const std::size_t caveats = report_.blocks.size() - 1;
        addFigures(progress);
        // It shows only as the samples are read.
        for (const std::string& warning : damage_) {
            std::vector<std::string>& items = std::get<Report::List>(report_.blocks[caveats]).items;
            items.insert(items.begin(), warning + " The tables were made before the damage.");
        }
        addSetup();
        addMethod();
        return std::move(report_);
    }

private:
    void add(Report::Block block) { report_.blocks.push_back(std::move(block)); }

    void addResults() {
        add(Report::Heading{"Results"});
        if (formGrid(all_)) {
            Grid grid = makeGrid(all_, chooseAxes(all_));
            if (baseline_ && supersederOf(runs_[*baseline_].run, all_) == nullptr) {
                setBaseline(grid, runs_[*baseline_].run.id.value());
            }
            if (grid.columns.size() <= mostColumns) {
                add(gridTable(grid));
            }
        }
        Table table = comparisonTable(runs_, baseline_);
        add(table.header.size() <= mostColumns + 2 ? std::move(table)
                                                   : overviewTable(runs_, baseline_));
        Report::List verdicts;
        for (const Picked& picked : all_) {
            if (const std::optional<Verdict> verdict = verdictOf(picked.run)) {
                verdicts.items.push_back(runLabel(picked.run) + ": " + verdictWords(*verdict));
            }
        }
        if (!verdicts.items.empty()) {
            add(Report::Heading{"Verdicts", 3});
            add(std::move(verdicts));
        }
    }

    void addCaveats() {
        Report::List caveats{comparisonNotes(runs_)};
        std::ranges::move(warningsAbout(runs_), std::back_inserter(caveats.items));
        for (const Picked& picked : all_) {
            const auto about = [&](const std::string& words) {
                caveats.items.push_back(fmt::format("{}: {}", picked.run.name, words));
            };
            if (!isMeasured(picked)) {
                about(
                    fmt::format("It is {}, and has no measurements.", stateKey(picked.run.state)));
                continue;
            }
            std::ranges::for_each(adjustmentNotes(picked.measurement()), about);
            for (const Fact& fact : trustFacts(picked)) {
                if (fact.alarming && !fact.toldElsewhere) {
                    about(fmt::format("{}: {}.", fact.label, fact.value));
                }
            }
        }
        caveats.items.emplace_back(
            "A max is the worst that was seen in that time, and not a bound.");
        add(Report::Heading{"Caveats"});
        add(std::move(caveats));
    }

    void addFigure(Figure figure) {
        figure.style.widthMm = std::min(figure.style.widthMm, textWidthMm);
        figure.style.textPoints = std::min(figure.style.textPoints, 8.0);
        figure.style.heightMm.reset();
        add(Report::FigurePlace{report_.figures.size()});
        report_.figures.push_back(std::move(figure));
    }

    void addSavedFigures(const Progress& progress) {
        for (const SavedFigure& saved : workbench_.figures()) {
            if (std::ranges::all_of(saved.runs, [&](const auto& own) {
                    return std::ranges::count(all_, own.first,
                                              [](const Picked& each) { return *each.run.id; }) > 0;
                })) {
                add(Report::Heading{saved.name, 3});
                addFigure(makeFigure(workbench_, workbench_.runsOf(saved), requestOf(saved.options),
                                     progress));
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
                addFigure(makeFigure({&series, 1}, request, progress));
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
        if (grid.axes.columns.empty() || grid.columns.size() > mostColumns ||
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
            addFigure(makeFigure(series, request, progress.part(1, 1)));
        }
        return true;
    }

    /// Each metric has axes of its own.
    void addDistributions(std::span<const Series> series, const Progress& progress) {
        std::map<Metric, std::vector<Series>> byMetric;
        for (const Series& each : series) {
            byMetric[each.measurement().metric].push_back(each);
        }
        for (const auto& [metric, alike] : byMetric) {
            addFigure(makeFigure(alike, {}, progress));
            addFigure(makeFigure(alike, {.kind = FigureKind::percentile}, progress));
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
            add(Report::Heading{"MTIE and TDEV", 3});
            addFigure(makeFigure(ofClocks, {.kind = FigureKind::stability}, progress));
        }
    }

    void addFigures(const Progress& progress) {
        add(Report::Heading{"Figures"});
        addSavedFigures(progress.part(0, 0.3));
        addGates(progress.part(0.3, 0.3));
        add(Report::Heading{"Distribution", 3});
        const bool asGrid = addGridFigures(progress.part(0.3, 0.6));
        if (asGrid) {
            add(Report::Heading{"Over time", 3});
        }
        const std::vector<Picked> drawn = runsToDraw();
        if (drawn.empty()) {
            add(Report::Paragraph{"These runs have no samples to draw."});
            return;
        }
        std::vector<Series> series;
        for (const Picked& picked : drawn) {
            series.push_back(workbench_.load(
                picked, progress.part(asGrid ? 0.6 : 0.3, 1).step(series.size(), drawn.size())));
        }
        const Progress rest = progress.part(1, 1);
        if (!asGrid) {
            addDistributions(series, rest);
        }
        addStability(series, rest);
        std::erase_if(series, [](const Series& each) { return each.measurement().summary.binned; });
        if (!series.empty() && !asGrid) {
            add(Report::Heading{"Over time", 3});
        }
        for (std::size_t first = 0; first < series.size(); first += mostPanelsOnPage) {
            addFigure(makeFigure(
                std::span(series).subspan(first, std::min(mostPanelsOnPage, series.size() - first)),
                {.kind = FigureKind::time, .columns = 800}, rest));
        }
    }

    void addRun(const Picked& picked, const std::string& label) {
        const Run& run = picked.run;
        add(Report::Heading{label, 3});
        add(Report::Paragraph{run.notes});
        Table table{.header = {fmt::format("Run {}", number(run.id.value())),
                               measurementTitle(picked.measurement())},
                    .rows = {{{"Stored"}, {formatDate(run.created)}},
                             {{"Source"},
                              {run.origin == Origin::published
                                   ? run.source
                                   : run.source.substr(run.source.rfind('/') + 1)}}}};
        for (const auto& [key, value] : run.tags) {
            table.rows.push_back({{key}, {value}});
        }
        for (const Fact& fact : trustFacts(picked)) {
            table.rows.push_back({{fact.label}, {.text = fact.value, .alarming = fact.alarming}});
        }
        add(std::move(table));
        add(derivedTable(run, derivedMeasurements(run)));
        add(patternTable(run, picked.measurement()));
        add(causeTable(run));
        add(spikeTable(workbench_.spikes(picked)));
        if (const std::vector<FrameAccount> accounts = frameAccounts(run); !accounts.empty()) {
            add(fateTable(accounts));
        }
        if (const auto account = roundTripAccount(run); account && account->group) {
            add(respondersTable(run, *account));
        }
    }

    /// The first run's in full, and of each other what differs from that.
    void addSetup() {
        add(Report::Heading{"Set-up, and how far each run can be trusted"});
        const std::vector<std::string> labels = distinctLabels(runs_);
        const std::size_t reference = baseline_.value_or(0);
        for (std::size_t index = 0; index < runs_.size(); ++index) {
            addRun(runs_[index], labels[index]);
            Table table = index == reference
                              ? setupTable(runs_[index].run)
                              : setupDifferences(std::array{runs_[reference], runs_[index]});
            if (index != reference) {
                table.header[0] = "Where its set-up differs";
            }
            add(std::move(table));
        }
    }

    void addMethod() {
        std::set<Metric> metrics;
        for (const Picked& picked : runs_) {
            metrics.insert(picked.measurement().metric);
        }
        Report::List method;
        for (const Metric metric : metrics) {
            method.items.push_back(
                fmt::format("{}: {}", metricTitle(metric), traitsOf(metric).definition));
        }
        if (metrics.contains(Metric::periodDeviation)) {
            method.items.emplace_back(definitions::period);
            method.items.emplace_back(
                "Every interval between cycles is a sample. Where a counter shows that cycles were "
                "lost in one, their time is taken off.");
        }
        if (metrics.contains(Metric::roundTrip)) {
            method.items.push_back(
                fmt::format("Missed deadlines: {}", definitions::missedDeadlines));
            method.items.push_back(fmt::format("Late cycles: {}", definitions::lateCycles));
        }
        method.items.push_back(
            fmt::format("Times are whole nanoseconds. Statistics are exact, from every sample, "
                        "unless a run is marked as binned; the "
                        "standard deviation is the population's. {}",
                        definitions::percentile));
        method.items.emplace_back(
            "A histogram's bins are a multiple of the timestamp resolution. A time plot keeps the "
            "lowest and highest sample of each column, and rings the extremes. A dash is a value "
            "that is not known.");
        add(Report::Heading{"Method"});
        add(std::move(method));
    }

    Workbench workbench_;
    std::set<std::string> damage_;
    std::span<const Picked> all_;
    /// Those that are measured.
    std::vector<Picked> runs_;
    std::optional<std::size_t> baseline_;
    Report report_;
};

} // namespace

void Report::setWords(const std::string& newTitle, const std::string& introduction) {
    title = withoutBlankEnds(newTitle).empty() ? title : newTitle;
    blocks.at(0) = Heading{title, 1};
    blocks.at(1) = Paragraph{introduction};
}

Report makeReport(const Workbench& workbench, std::span<const Picked> runs,
                  const ReportRequest& request, const Progress& progress) {
    return Writer(workbench, runs, request).write(progress);
}

} // namespace takt
