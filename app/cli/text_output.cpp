#include "app/cli/text_output.h"

#include "app/cli/json/output.h"
#include "core/measure/verdict/trust.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/tables/causes.h"
#include "core/tables/comparison.h"
#include "core/tables/facts.h"
#include "core/tables/frame_tables.h"
#include "core/tables/round_trip_tables.h"
#include "core/tables/setup.h"
#include "core/tables/spike_tables.h"
#include "core/tables/spike_words.h"
#include "core/tables/verdict_text.h"
#include "core/workbench/network_views.h"

#include <fmt/core.h>

#include <unistd.h>

namespace takt::cli {
namespace {

constexpr std::size_t screenful = 20;
constexpr std::size_t mostResponders = 64;

void printPair(std::string_view label, const std::string& value) {
    fmt::print("  {:<20} {}\n", singleLine(label), singleLine(value));
}

void printMeasurement(const Run& run, std::size_t index) {
    const Measurement& measurement = run.measurements[index];
    fmt::print("{}[{}] {}\n", measurement.metric == Metric::stageTime ? "" : "\n", index,
               measurementTitle(measurement));
    // The table of stages has its statistics.
    if (measurement.metric == Metric::stageTime) {
        return;
    }
    for (const auto& facts : {headlineFacts(measurement), detailFacts(measurement)}) {
        for (const Fact& fact : facts) {
            printPair(fact.label, fact.exact);
        }
    }
    for (const std::string& note : adjustmentNotes(measurement)) {
        fmt::print("  {}\n", note);
    }
    if (const Table patterns = patternTable(run, measurement); !patterns.rows.empty()) {
        fmt::print("\n{}", tableText(patterns, TableFormat::text));
    } else if (measurement.summary.patterns) {
        printPair("Patterns", "nothing recurs");
    }
}

/// The main measurement in full, and a line for each of the others.
void printRoundTrips(const Run& run, const RoundTripAccount& account) {
    printMeasurement(run, 0);
    fmt::print("\n{}", tableText(partsTable(run, account), TableFormat::text));
    if (!account.group) {
        return;
    }
    Table table = respondersTable(run, account);
    table.notes = responderNotes(run, account);
    if (table.rows.size() > mostResponders) {
        table.notes.push_back(fmt::format("{} more are not shown; --json lists them all.",
                                          table.rows.size() - mostResponders));
        table.rows.resize(mostResponders);
    }
    fmt::print("\n{}", tableText(table, TableFormat::text));
}

void printOtherStreams(const Run& run, std::span<const OtherStream> streams) {
    if (streams.empty()) {
        return;
    }
    fmt::print("\nOther streams, {}:\n",
               run.provenance.pairing ? "seen at one point only" : "not periodic");
    for (const OtherStream& stream : streams.first(std::min(streams.size(), screenful))) {
        fmt::print("  {:>16}  {}\n", formatCount(stream.frames, "frame"), stream.name);
    }
    if (streams.size() > screenful) {
        fmt::print("  and {} more; --json lists them all\n", streams.size() - screenful);
    }
}

void printTitle(const Run& run) {
    fmt::print("{}{}{}\n", run.id ? fmt::format("Run {}: ", number(*run.id)) : "", runLabel(run),
               run.frames ? ", " + formatCount(*run.frames, mainTraitsOf(run).itemNoun()) : "");
    if (const std::string caveat = originCaveat(run); !caveat.empty()) {
        fmt::print("{}\n", caveat);
    }
}

/// Of many, only the worst of each metric.
void printDerived(const Run& run) {
    constexpr std::size_t mostRows = 8;
    std::vector<std::size_t> shown = derivedMeasurements(run);
    const std::size_t all = shown.size();
    const auto isOutdone = [&](std::size_t index) {
        const Measurement& own = run.measurements[index];
        const auto badness = [](const Measurement& each) {
            const Statistics& statistics = each.summary.statistics;
            const Worst end = traitsOf(each.metric).worst;
            return std::pair(end == Worst::highest    ? statistics.max
                             : end == Worst::farthest ? statistics.range
                                                      : -statistics.min.value_or(0),
                             &each);
        };
        return std::ranges::any_of(run.measurements, [&](const Measurement& each) {
            return each.isDerived() && each.metric == own.metric && badness(each) > badness(own);
        });
    };
    if (all > mostRows) {
        std::erase_if(shown, isOutdone);
    }
    Table table = derivedTable(run, shown);
    if (shown.size() < all) {
        table.notes.insert(table.notes.begin(),
                           fmt::format("These are the worst of their kinds. --detail has {} more.",
                                       all - shown.size()));
    }
    if (all > 0) {
        fmt::print("\n{}", tableText(table, TableFormat::text));
    }
}

void printLogEvents(const Network& log) {
    Table table = logEventTable(log);
    if (table.rows.size() > screenful) {
        table.notes = {
            fmt::format("And {} more; --json lists them all.", table.rows.size() - screenful)};
        table.rows.resize(screenful);
    }
    if (!table.rows.empty()) {
        fmt::print("\n{}", tableText(table, TableFormat::text));
    }
}

void printOverview(const Run& run, const Network& network) {
    constexpr std::size_t mostCycles = 6;
    for (const std::string& sentence : overviewSentences(run, network)) {
        fmt::print("{}\n", singleLine(sentence));
    }
    if (Table cycles = cycleTable(run, network); cycles.rows.size() > 1) {
        if (cycles.rows.size() > mostCycles) {
            cycles.notes = {fmt::format("And {} more.", cycles.rows.size() - mostCycles)};
            cycles.rows.resize(mostCycles);
        }
        fmt::print("\n{}", tableText(cycles, TableFormat::text));
    }
    printDerived(run);
    std::vector<Moment> moments = momentsOf(network);
    const std::size_t others =
        std::erase_if(moments, [](const Moment& each) { return !each.mark; });
    if (!moments.empty()) {
        Table table = momentTable(moments, network);
        table.header.erase(table.header.begin());
        for (std::vector<TableCell>& row : table.rows) {
            row.erase(row.begin());
        }
        table.notes = {
            others > 0
                ? fmt::format("The worst come first. --json lists every event, with {} more.",
                              formatCount(static_cast<std::int64_t>(others)))
                : "The worst come first."};
        table.notes.resize(moments.size() > 1 ? 1 : 0);
        fmt::print("\n{}", tableText(table, TableFormat::text));
    }
}

std::vector<std::string> warningsButOfServices(const Run& run) {
    std::vector<std::string> warnings = textsOf(wholeRunNotices(run));
    // The overview's table has the notes on what is derived.
    const auto matters = [&](const Measurement& each, const Notice& notice) {
        return each.isDerived() ? notice.isDoubt()
                                : each.role != Role::service || &each == run.measurements.data();
    };
    std::ranges::move(textsOf(measurementNotices(run, matters)), std::back_inserter(warnings));
    return warnings;
}

void printCaveats(const Common& common, const Run& run, const RunExtras& extras) {
    const bool ofLog = extras.network && extras.network->isLog;
    printWarnings(extras.network && !ofLog && extras.brief && !common.json
                      ? warningsButOfServices(run)
                      : allWarnings(run));
    if (run.measurements.empty() && !ofLog && run.state != RunState::running &&
        run.state != RunState::failed && !run.provenance.pairing) {
        fmt::print(common.json ? stderr : stdout, "No periodic stream was found{}.\n",
                   extras.otherStreams.empty()
                       ? ""
                       : "; give --period to measure the streams all the same");
    }
}

/// Its headline statistics, and whatever casts doubt on them.
void printMainInBrief(const Run& run, std::span<const OtherStream> otherStreams) {
    if (run.measurements.empty()) {
        printOtherStreams(run, otherStreams);
        return;
    }
    fmt::print("\n[0] {}\n", singleLine(measurementTitle(run.measurements[0])));
    for (const Fact& fact : headlineFacts(run.measurements[0])) {
        printPair(fact.label, fact.exact);
    }
    for (const Fact& fact : trustFacts({run})) {
        if (fact.alarming) {
            printPair(fact.label, fact.value + " (!)");
        }
    }
    if (const Table patterns = patternTable(run, run.measurements[0]); !patterns.rows.empty()) {
        fmt::print("\n{}", tableText(patterns, TableFormat::text));
    }
    fmt::print("\nAdd --detail for every statistic of every stream.\n");
}

void printHead(const Run& run) {
    for (const auto& [key, value] : run.tags) {
        printPair(key, value);
    }
    if (!run.notes.empty()) {
        printPair("Notes", run.notes);
    }
    for (const std::vector<TableCell>& row : setupTable(run).rows) {
        const bool asked = row.size() > 2 && !row[1].text.empty();
        printPair(row.front().text,
                  row.back().text + (asked ? " (asked for: " + row[1].text + ")" : ""));
    }
    if (!run.measurements.empty()) {
        fmt::print("\nCan I trust it?\n");
        for (const Fact& fact : trustFacts({run})) {
            printPair(fact.label, fact.value + (fact.alarming ? " (!)" : ""));
        }
    }
}

std::vector<TableCell> listRow(const Run& run, const std::string& name, const Summary& main) {
    std::string tags;
    for (const auto& [key, value] : run.tags) {
        tags += fmt::format("{}{}={}", tags.empty() ? "" : " ", key, value);
    }
    const std::int64_t id = number(run.id.value());
    return {TableCell::number(static_cast<double>(id), std::to_string(id)),
            {name},
            {std::string(stateKey(run.state)) + (run.awaitsAnalysis ? ", not analysed yet" : "")},
            {std::string(originKey(run.origin)) +
             (hasComputerTimestamps(run) ? ", " + timestampLabel(run) : "") +
             (main.warmUp ? ", warm-up left out" : "") + (main.until ? ", end left out" : "")},
            TableCell::count(main.frames),
            TableCell::count(main.lost),
            TableCell::duration(main.statistics.min),
            TableCell::duration(main.statistics.mean),
            TableCell::duration(main.statistics.max),
            TableCell::count(main.statistics.count == 0 ? std::nullopt : main.missedDeadlines),
            TableCell::count(main.statistics.count == 0 ? std::nullopt
                                                        : main.of(&ReplySummary::lateCycles)),
            TableCell::duration(main.statistics.range),
            TableCell::duration(main.statistics.stddev),
            verdictCell(run),
            {formatDate(run.created)},
            {tags}};
}

/// A latency is judged by its max and a deviation by its spread, so each list has only its own.
void dropIdleColumns(Table& table, std::span<const Run> runs, bool anyFrames) {
    const auto any = [&](auto test) {
        return std::ranges::any_of(runs, [&](const Run& run) {
            return !run.measurements.empty() && test(run.measurements[0]);
        });
    };
    const bool latency = any([](const Measurement& main) { return isLatency(main.metric); });
    const bool spread =
        !latency || any([](const Measurement& main) { return !isLatency(main.metric); });
    const bool deadline =
        any([](const Measurement& main) { return main.summary.deadline.has_value(); });
    const bool judged =
        std::ranges::any_of(runs, [](const Run& run) { return !run.limits.empty(); });
    for (const auto& [title, wanted] : {std::pair("Min", latency),
                                        {"Mean", latency},
                                        {"Max", latency},
                                        {"Lost", anyFrames},
                                        {"Missed", deadline},
                                        {"Late", deadline},
                                        {"Peak-to-peak", spread},
                                        {"Std. dev.", spread},
                                        {"Verdict", judged}}) {
        if (wanted) {
            continue;
        }
        const auto column = std::ranges::find(table.header, title) - table.header.begin();
        table.header.erase(table.header.begin() + column);
        for (std::vector<TableCell>& row : table.rows) {
            row.erase(row.begin() + column);
        }
    }
}

} // namespace

void printWarnings(const std::vector<std::string>& warnings) {
    for (std::size_t index = 0; index < std::min(warnings.size(), screenful); ++index) {
        fmt::print(stderr, "takt: warning: {}\n", singleLine(warnings[index]));
    }
    if (warnings.size() > screenful) {
        fmt::print(stderr, "takt: and {} more warnings; --json lists them all\n",
                   warnings.size() - screenful);
    }
}

void printWarningsOf(std::span<const Run> runs) {
    for (const Run& run : runs) {
        std::vector<std::string> warnings = allWarnings(run);
        if (run.measurements.empty() && run.state != RunState::failed) {
            warnings.emplace_back("No periodic stream was found.");
        }
        for (std::string& warning : warnings) {
            warning.insert(0, run.name + ": ");
        }
        printWarnings(warnings);
    }
}

void throwIfAny(const std::vector<std::string>& problems) {
    std::fflush(stdout);
    for (const std::string& problem : problems) {
        if (&problem == &problems.back()) {
            throw SystemError(problem);
        }
        fmt::print(stderr, "takt: {}\n", singleLine(problem));
    }
}

void printSpikes(const Run& run, std::span<const Spike> spikes) {
    if (const Table causes = causeTable(run); !causes.rows.empty()) {
        fmt::print("\n{}", tableText(causes, TableFormat::text));
    } else if (run.spikes) {
        fmt::print("\n{}\n", censusWords(*run.spikes));
    }
    if (!spikes.empty()) {
        fmt::print("\n{}\n", tableText(spikeTable(spikes), TableFormat::text));
        for (const auto words : {spikeWords, partsWords, stackWords}) {
            fmt::print("{}{}", singleLine(words(spikes[0])), words(spikes[0]).empty() ? "" : "\n");
        }
    }
    fmt::print("{}", keepsSpikes(run) ? "\n" : "");
}

void printRun(const Common& common, const Run& run, const RunExtras& extras) {
    const auto& [otherStreams, spikes, network, brief] = extras;
    printCaveats(common, run, extras);
    if (common.json) {
        printRunJson(run, otherStreams, spikes, network);
        return;
    }
    printTitle(run);
    printSpikes(run, spikes);
    const bool ofCapture = network && !network->isLog;
    if (ofCapture) {
        printOverview(run, *network);
    }
    if (ofCapture && brief) {
        printMainInBrief(run, otherStreams);
        return;
    }
    fmt::print("{}", ofCapture ? "\n" : "");
    printHead(run);
    const std::optional<RoundTripAccount> trips = roundTripAccount(run);
    if (trips) {
        printRoundTrips(run, *trips);
    }
    for (std::size_t index = 0; index < run.measurements.size(); ++index) {
        if (!trips || (std::ranges::count(trips->parts, index) == 0 &&
                       !run.measurements[index].summary.isOfOneResponder())) {
            printMeasurement(run, index);
        }
    }
    if (const std::vector<FrameAccount> accounts = frameAccounts(run); !accounts.empty()) {
        fmt::print("\n{}", tableText(fateTable(accounts), TableFormat::text));
        for (const FrameAccount& account : accounts) {
            fmt::print("\n{}{}", accounts.size() > 1 ? singleLine(account.name) + "\n" : "",
                       tableText(stageTable(account), TableFormat::text));
        }
    }
    if (network && network->isLog) {
        printLogEvents(*network);
    }
    printOtherStreams(run, otherStreams);
}

void printRunList(const Common& common, std::span<const Run> runs) {
    if (common.json) {
        printRunListJson(runs);
        return;
    }
    const bool anyFrames =
        std::ranges::any_of(runs, [](const Run& run) { return mainTraitsOf(run).isOfFrames; });
    Table table{.header = {"Id", "Name", "State", "Origin", anyFrames ? "Frames" : "Samples",
                           "Lost", "Min", "Mean", "Max", "Missed", "Late", "Peak-to-peak",
                           "Std. dev.", "Verdict", "Stored", "Tags"}};
    for (const Run& run : runs) {
        // The main measurement of each of a plan's streams comes first.
        const std::size_t streams = frameAccounts(run).size();
        for (std::size_t index = 0; index < streams && streams > 1; ++index) {
            const Measurement& main = run.measurements[index];
            table.rows.push_back(listRow(run, run.name + ": " + main.name, main.summary));
        }
        if (streams <= 1) {
            table.rows.push_back(listRow(
                run, run.name, run.measurements.empty() ? Summary() : run.measurements[0].summary));
        }
    }
    dropIdleColumns(table, runs, anyFrames);
    if (!runs.empty()) {
        fmt::print("{}", tableText(table, TableFormat::text));
    }
}

void printComparison(const Common& common, std::span<const Picked> runs, TableFormat format,
                     std::optional<std::size_t> baseline) {
    if (common.json) {
        printComparisonJson(runs, {}, baseline);
    } else {
        fmt::print("{}", tableText(comparisonTable(runs, baseline, unitsFor(format)), format));
    }
}

void printGrid(const Common& common, std::span<const Picked> runs, const Grid& grid,
               TableFormat format) {
    if (common.json) {
        printGridJson(runs, grid);
        return;
    }
    printNotesBeside(format, grid.notes);
    fmt::print("{}", gridText(grid, format));
}

void printNotesBeside(TableFormat format, const std::vector<std::string>& notes) {
    if (isData(format)) {
        for (const std::string& note : notes) {
            fmt::print(stderr, "takt: {}\n", singleLine(note));
        }
    }
}

ProgressLine::~ProgressLine() {
    if (percent_) {
        std::fputs("\r     \r", stderr);
    }
}

Progress ProgressLine::progress() {
    if (isatty(STDERR_FILENO) == 0) {
        return {};
    }
    return Progress({}, [this](double done) {
        if (const auto percent = static_cast<int>(done * 100); percent != percent_) {
            percent_ = percent;
            std::fprintf(stderr, "\r%3d %%", percent);
        }
    });
}

} // namespace takt::cli
