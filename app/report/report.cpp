#include "app/report/report.h"

#include "app/figures/panels/plotted.h"
#include "app/report/parts.h"
#include "core/measure/campaigns.h"
#include "core/measure/definitions.h"
#include "core/measure/setup_comparison.h"
#include "core/measure/verdict/trust.h"
#include "core/tables/causes.h"
#include "core/tables/comparison.h"
#include "core/tables/frame_tables.h"
#include "core/tables/grid_table.h"
#include "core/tables/round_trip_tables.h"
#include "core/tables/sample_tables.h"
#include "core/tables/setup.h"
#include "core/tables/spike_tables.h"
#include "core/workbench/network_views.h"
#include "core/workbench/workbench.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <set>

namespace takt {
namespace {

class Writer {
public:
    Writer(Workbench workbench, std::span<const Picked> runs, const ReportRequest& request)
        : workbench_(std::move(workbench)), request_(request), all_(runs) {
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
        report_ = {
            request.front,
            "Test report: " + (runs[0].run.campaign && sameCampaign(runs[0].run, runs.back().run)
                                   ? runs[0].run.campaign->plan
                                   : metricTitles(runs_)),
            fmt::format("{}. Made on {} with Taktlab {}.", formatCount(std::ssize(runs), "run"),
                        formatDate(timeNow()).substr(0, 10), TAKTLAB_VERSION)};
    }

    Report write(const Progress& progress) {
        using enum ReportSection;
        const ReportedRuns runs{workbench_, all_, runs_, baseline_};
        const auto section = [&](ReportSection which, const auto& make) {
            if (!request_.leftOut.contains(which)) {
                make();
            }
        };
        addSummary(report_, runs);
        add(Report::IntroductionPlace());
        section(limits, [&] { addLimits(report_, runs); });
        section(results, [&] { addResults(); });
        addCaveats();
        const std::size_t caveats = report_.blocks.size() - 1;
        section(causes, [&] { addCauses(progress.part(0, 0.1)); });
        section(figures, [&] { addFigures(report_, runs, progress.part(0.1, 1)); });
        section(setup, [&] { addSetup(); });
        section(method, [&] { addMethod(); });
        // It shows only as the samples are read.
        for (const std::string& warning : damage_) {
            std::vector<std::string>& items = std::get<Report::List>(report_.blocks[caveats]).items;
            items.insert(items.begin(), warning + " The tables were made before the damage.");
        }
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
            if (grid.columns.size() <= mostReportColumns) {
                add(gridTable(grid));
            }
        }
        for (const Picked& picked : runs_) {
            if (isOneOfCapture(picked) && runs_.size() <= mostReportColumns) {
                add(Report::Paragraph{
                    fmt::format("The statistics of {} are those of its stream {}.", picked.run.name,
                                picked.measurement().name)});
            }
        }
        Table table = comparisonTable(runs_, baseline_);
        table =
            table.header.size() <= mostReportColumns + 2 ? table : overviewTable(runs_, baseline_);
        // The caveats have those.
        std::erase_if(table.notes, [told = comparisonNotes(runs_)](const std::string& each) {
            return std::ranges::count(told, each) > 0;
        });
        add(std::move(table));
        for (const Picked& picked :
             std::span(runs_).first(std::min(runs_.size(), mostReportColumns))) {
            addCapture(picked);
        }
    }

    void addCapture(const Picked& picked) {
        const std::optional<Network> network = networkOf(workbench_, picked.run);
        if (!network) {
            return;
        }
        add(Report::Heading{"Every stream of " + runLabel(picked.run), 3});
        addFirstRows(cycleTable(picked.run, *network));
        // The cyclic ones first, or start-up traffic could fill the table.
        Run ordered = picked.run;
        std::ranges::stable_sort(ordered.measurements, {}, [](const Measurement& each) {
            return each.role == Role::service;
        });
        addFirstRows(streamTable(ordered, {}));
        if (const std::vector<Moment> moments = momentsOf(*network); !moments.empty()) {
            add(Report::Heading{"Its events, the most serious first", 3});
            addFirstRows(momentTable(moments, *network));
        }
    }

    void addFirstRows(Table table) {
        constexpr std::size_t mostRows = 20;
        if (table.rows.size() > mostRows) {
            table.notes.push_back(
                fmt::format("The first {} of {} rows.", mostRows, table.rows.size()));
            table.rows.resize(mostRows);
        }
        add(std::move(table));
    }

    void addCaveats() {
        Report::List caveats{comparisonNotes(runs_)};
        std::ranges::move(warningsAbout(runs_), std::back_inserter(caveats.items));
        // What holds for several runs is said once.
        std::vector<std::pair<std::string, std::vector<std::string>>> said;
        for (const Picked& picked : all_) {
            const auto about = [&](const std::string& words) {
                const auto same =
                    std::ranges::find(said, words, [](const auto& each) { return each.first; });
                (same != said.end() ? *same : said.emplace_back(words, 0))
                    .second.push_back(picked.run.name);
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
        for (const auto& [words, names] : said) {
            caveats.items.push_back(names.size() > 1 && names.size() == all_.size()
                                        ? "Every run: " + words
                                        : fmt::format("{}: {}", fmt::join(names, "; "), words));
        }
        for (const Picked& picked : all_) {
            for (const std::string& warning : deviceWarnings(picked.run)) {
                if (std::ranges::count(caveats.items, "The doctor's warning about " + warning) ==
                    0) {
                    caveats.items.push_back("The doctor's warning about " + warning);
                }
            }
        }
        caveats.items.emplace_back(
            "A max is the worst that was seen in that time, and not a bound.");
        add(Report::Heading{"Caveats"});
        add(std::move(caveats));
    }

    void addSpikes(const Picked& picked, bool drawn, const Progress& progress) {
        const std::vector<Spike> spikes = workbench_.spikes(picked);
        add(causeTable(picked.run));
        add(spikeTable(spikes));
        if (drawn && !spikes.empty()) {
            report_.addFigure(
                makeFigure(workbench_, {&picked, 1}, {.kind = FigureKind::spike}, progress),
                "The worst cycle");
        }
        if (request_.payloads && !spikes.empty()) {
            add(payloadTable(spikes[0]));
        }
    }

    void addCauses(const Progress& progress) {
        constexpr int mostDrawn = 4;
        const std::vector<std::string> labels = distinctLabels(runs_);
        int told = 0;
        for (std::size_t index = 0; index < runs_.size(); ++index) {
            const Picked& picked = runs_[index];
            Table patterns = patternTable(picked.run, picked.measurement());
            if (patterns.rows.empty() && workbench_.spikes(picked).empty()) {
                continue;
            }
            if (++told == 1) {
                add(Report::Heading{"Causes"});
                add(rankingTable(runs_));
            }
            add(Report::Heading{labels[index], 3});
            add(std::move(patterns));
            addSpikes(picked, told <= mostDrawn, progress.step(index, runs_.size()));
        }
    }

    /// The report starts with the verdict.
    static std::vector<Fact> factsOf(const Picked& picked) {
        std::vector<Fact> facts = trustFacts(picked);
        std::erase_if(facts, std::mem_fn(&Fact::isVerdict));
        return facts;
    }

    /// Of a run that is not the `reference`, it leaves out the facts that it shares with that.
    void addRun(const Picked& picked, const std::string& label, const Picked& reference) {
        const Run& run = picked.run;
        add(Report::Heading{label, 3});
        add(Report::Paragraph{run.notes});
        Table table{
            .header = {fmt::format("Run {}", number(run.id.value())),
                       measurementTitle(picked.measurement())},
            .rows = {{{"Captured"}, {timeOfCapture(workbench_, picked).value_or("not known")}}}};
        const bool isOther = &picked != &reference;
        if (!isOther || run.source != reference.run.source) {
            table.rows.push_back(
                {{"Source"},
                 {run.origin == Origin::published ? run.source
                                                  : run.source.substr(run.source.rfind('/') + 1)}});
        }
        // The other runs' tags are among the differences in set-up.
        for (const auto& [key, value] : isOther ? KeyValues() : run.tags) {
            table.rows.push_back({{key}, {value}});
        }
        const std::vector<Fact> own = factsOf(picked);
        const std::vector<Fact> told = isOther ? factsOf(reference) : std::vector<Fact>();
        for (const Fact& fact : own) {
            if (fact.alarming || std::ranges::none_of(told, [&](const Fact& each) {
                    return each.label == fact.label && each.value == fact.value;
                })) {
                table.rows.push_back(
                    {{fact.label}, {.text = fact.value, .alarming = fact.alarming}});
            }
        }
        // Left out, these would read as shared.
        for (const Fact& fact : told) {
            if (std::ranges::count(own, fact.label, &Fact::label) == 0) {
                table.rows.push_back({{fact.label}, TableCell::unknown()});
            }
        }
        add(std::move(table));
        add(derivedTable(run, derivedMeasurements(run)));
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
        if (runs_.size() > 1) {
            add(Report::Paragraph{fmt::format(
                "{} is described in full. For the other runs, only what differs from it is given.",
                labels[reference])});
        }
        for (std::size_t index = 0; index < runs_.size(); ++index) {
            addRun(runs_[index], labels[index], runs_[reference]);
            Table table = index == reference
                              ? setupTable(runs_[index].run, SettingNames::words)
                              : setupDifferences(std::array{runs_[reference], runs_[index]},
                                                 SettingNames::words);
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
    const ReportRequest& request_;
    std::set<std::string> damage_;
    std::span<const Picked> all_;
    /// Those that are measured.
    std::vector<Picked> runs_;
    std::optional<std::size_t> baseline_;
    Report report_;
};

} // namespace

Report makeReport(const Workbench& workbench, std::span<const Picked> runs,
                  const ReportRequest& request, const Progress& progress) {
    return Writer(workbench, runs, request).write(progress);
}

} // namespace takt
