#include "core/tables/comparison.h"

#include "core/measure/definitions.h"
#include "core/measure/streams/frame_account.h"
#include "core/measure/verdict/limit_check.h"
#include "core/model/stops.h"
#include "core/model/text.h"
#include "core/tables/comparability.h"
#include "core/tables/round_trip_tables.h"
#include "core/tables/verdict_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace takt {
namespace {

template <typename Text>
void addOnce(std::vector<Text>& texts, Text text) {
    if (!text.empty() && std::find(texts.begin(), texts.end(), text) == texts.end()) {
        texts.push_back(std::move(text));
    }
}

std::vector<std::string_view> metricsOf(std::span<const Picked> runs) {
    std::vector<std::string_view> titles;
    for (const Picked& picked : runs) {
        addOnce(titles, metricTitle(picked.measurement().metric));
    }
    return titles;
}

/// Whole, unless a fractional period left a fraction.
template <typename Value>
TableCell exact(const std::optional<Value>& value) {
    if (!value) {
        return TableCell::unknown();
    }
    const auto number = static_cast<double>(*value);
    return TableCell::number(number, formatNumber(number, 1));
}

TableCell oneDecimal(const std::optional<double>& value) {
    return value ? TableCell::number(*value, formatFixed(*value, 1)) : TableCell::unknown();
}

/// The largest in which each is at least 10, so that three decimals keep five digits.
TimeUnit unitOf(const std::vector<TableCell>& durations) {
    std::optional<double> least;
    for (const TableCell& each : durations) {
        if (each.kind == TableCell::Kind::number) {
            least = std::min(least.value_or(HUGE_VAL), std::abs(each.value));
        }
    }
    return unitFor(least.value_or(0) / 10);
}

/// A row of ns, with its label. Returns how many decimals it has.
int convert(std::vector<TableCell>& row, TimeUnit unit) {
    row[0].text += fmt::format(" ({})", unit.symbol);
    if (unit.ns == 1) {
        return 1;
    }
    const auto values = std::span(row).subspan(1);
    const bool whole = std::ranges::all_of(
        values, [&](const TableCell& each) { return std::fmod(each.value, unit.ns) == 0; });
    for (TableCell& each : values) {
        if (each.kind == TableCell::Kind::number) {
            each.definition = formatNumber(each.value, 1) + " ns";
            each.value /= unit.ns;
            each.text = formatFixed(each.value, whole ? 0 : 3);
        }
    }
    return 3;
}

struct Row {
    /// Samples' statistics share a unit, and any other time has its own.
    enum class Holds { count, sample, time };

    Holds holds;
    /// Null for the count of frames or samples.
    const char* label;
    TableCell (*cell)(const Summary&);
    /// Otherwise the row is left out when no run has a value for it.
    bool always = false;
    const char* definition = "";
    /// Its place among the first rows of a table of round trips, from 1, and what it means there.
    int placeInRoundTrips = 0;
    const char* ofRoundTrips = nullptr;
};

using S = const Summary&;

/// Without a reply nothing was in time either, so a zero would look better than it is.
TableCell lateness(S s, const std::optional<std::int64_t>& count) {
    return TableCell::trouble(s.statistics.count == 0 ? std::nullopt : count);
}

constexpr int lostInRoundTrips = 6;

using Holds = Row::Holds;
const std::vector<Row> rows{
    {Holds::sample, "Mean", [](S s) { return oneDecimal(s.statistics.mean); }, true,
     definitions::mean, 2, traitsOf(Metric::roundTrip).definition},
    {Holds::sample, "Max", [](S s) { return exact(s.statistics.max); }, true, definitions::max, 3,
     traitsOf(Metric::roundTrip).definition},
    {Holds::sample, "Min", [](S s) { return exact(s.statistics.min); }, true, definitions::min, 1,
     traitsOf(Metric::roundTrip).definition},
    {Holds::sample, "Peak-to-peak", [](S s) { return exact(s.statistics.range); }, true,
     definitions::range},
    {Holds::sample, "Standard deviation", [](S s) { return oneDecimal(s.statistics.stddev); }, true,
     definitions::stddev},
    {Holds::sample, "p50", [](S s) { return exact(s.statistics.p50); }, false,
     definitions::percentile},
    {Holds::sample, "p99", [](S s) { return exact(s.statistics.p99); }, false,
     definitions::percentile},
    {Holds::sample, "p99.9", [](S s) { return exact(s.statistics.p999); }, false,
     definitions::percentile},
    {Holds::count, nullptr, [](S s) { return exact(s.frames); }, true, definitions::frames},
    {Holds::sample, "Max in the warm-up left out",
     [](S s) { return exact(s.leftOut ? s.leftOut->max : std::nullopt); }},
    {Holds::time, "Deadline", [](S s) { return exact(s.deadline); }},
    {Holds::count, "Missed deadlines", [](S s) { return lateness(s, s.missedDeadlines); }, false,
     definitions::missedDeadlines, 4},
    {Holds::count, "Late cycles", [](S s) { return lateness(s, s.of(&ReplySummary::lateCycles)); },
     false, definitions::lateCycles, 5},
    {Holds::count, "Lost", [](S s) { return exact(s.lost); }, true, definitions::lost,
     lostInRoundTrips, definitions::lostReplies},
    {Holds::count, "  dropped on the sender",
     [](S s) { return exact(s.fates ? std::optional(s.fates->dropped()) : std::nullopt); }},
    {Holds::count, "Outside the gate",
     [](S s) { return exact(s.fates ? s.fates->outsideGate : std::nullopt); }},
    {Holds::count, "Duplicates", [](S s) { return exact(s.duplicates); }, false,
     definitions::duplicates, 7, definitions::duplicateReplies},
    {Holds::count, "Reordered", [](S s) { return exact(s.reordered); }, false,
     definitions::reordered, 8, definitions::reorderedReplies},
    {Holds::time, "Period", [](S s) { return exact(s.periodNs); }, false, definitions::period},
    {Holds::time, "Longest interval",
     [](S s) { return exact(s.of(&CycleSummary::longestInterval)); }, false,
     definitions::longestInterval},
    {Holds::count, "Frequency offset (ppm)",
     [](S s) { return oneDecimal(s.of(&CycleSummary::frequencyOffsetPpm)); }, false,
     definitions::frequencyOffset},
    {Holds::time, "Timestamp resolution", [](S s) { return exact(s.resolution); }, false,
     definitions::resolution},
};

TableCell labelOf(const Row& row, bool ofFrames) {
    if (row.label != nullptr) {
        return {.text = row.label, .definition = row.definition};
    }
    return {.text = ofFrames ? "Frames" : "Samples",
            .definition = ofFrames ? row.definition : definitions::wakeUps};
}

std::vector<Row> roundTripRows() {
    std::vector<Row> ordered = rows;
    std::ranges::stable_sort(ordered, {}, [](const Row& row) {
        return std::pair(row.placeInRoundTrips == 0, row.placeInRoundTrips);
    });
    for (Row& row : ordered) {
        row.definition = row.ofRoundTrips != nullptr ? row.ofRoundTrips : row.definition;
    }
    return ordered;
}

void addSilentResponders(Table& table, std::span<const Picked> runs) {
    std::vector<TableCell> cells{
        {.text = "Silent responders", .definition = definitions::silentResponders}};
    for (const Picked& picked : runs) {
        cells.push_back(isOfAllResponders(picked)
                            ? TableCell::trouble(roundTripAccount(picked.run)->silent)
                            : TableCell::unknown());
    }
    if (std::ranges::count(cells, TableCell::Kind::number, &TableCell::kind) > 0) {
        table.rows.push_back(std::move(cells));
    }
}

bool anyHasLimits(std::span<const Picked> runs) {
    return std::ranges::any_of(runs, [](const Picked& each) { return !each.run.limits.empty(); });
}

std::optional<double> valueOf(const TableCell& cell) {
    return cell.kind == TableCell::Kind::number ? std::optional(cell.value) : std::nullopt;
}

TableCell differenceOf(std::optional<double> value, std::optional<double> base, int decimals) {
    if (!value || !base) {
        return TableCell::unknown();
    }
    const double difference = *value - *base;
    return TableCell::number(difference, (difference * std::pow(10, decimals) >= 0.5 ? "+" : "") +
                                             formatNumber(difference, decimals));
}

void addBaseline(Table& table, std::span<const Picked> runs, std::size_t baseline,
                 const std::map<std::size_t, int>& decimals) {
    const Table plain = table;
    // From the right, so that the columns still to do keep their places.
    for (std::size_t index = runs.size(); index-- > 0;) {
        if (index == baseline) {
            continue;
        }
        const bool alike = runs[index].measurement().metric == runs[baseline].measurement().metric;
        const auto after = static_cast<std::ptrdiff_t>(index) + 2;
        table.header.insert(table.header.begin() + after, {"Difference", "Ratio"});
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            const std::optional<double> own = valueOf(plain.rows[row][index + 1]);
            const auto base = alike ? valueOf(plain.rows[row][baseline + 1]) : std::nullopt;
            table.rows[row].insert(
                table.rows[row].begin() + after,
                {differenceOf(own, base, decimals.contains(row) ? decimals.at(row) : 1),
                 TableCell::ratio(own, base)});
        }
    }
    table.notes.push_back(
        fmt::format("Each difference and ratio is of the run to its left, against {}.",
                    plain.header.at(baseline + 1)));
}

TimeUnit unitOfSamples(std::span<const Picked> runs) {
    std::vector<TableCell> sizes;
    for (const Picked& picked : runs) {
        const Statistics& own = picked.measurement().summary.statistics;
        sizes.push_back(exact(own.max ? std::optional(std::max(*own.max, -own.min.value_or(0)))
                                      : std::nullopt));
    }
    return unitOf(sizes);
}

TimeUnit unitOfRow(const Row& row, const std::vector<TableCell>& cells, TableUnits units,
                   TimeUnit ofSamples) {
    if (units == TableUnits::nanoseconds) {
        return {"ns"};
    }
    return row.holds == Row::Holds::sample ? ofSamples : unitOf({cells.begin() + 1, cells.end()});
}

void addRow(Table& table, const char* label, std::span<const Picked> runs,
            TableCell (*cellOf)(const Picked&)) {
    std::ranges::transform(runs, std::back_inserter(table.rows.emplace_back(1, TableCell{label})),
                           cellOf);
}

} // namespace

std::optional<double> judgedStatistic(const Measurement& measurement) {
    const Statistics& statistics = measurement.summary.statistics;
    return isLatency(measurement.metric) ? statistics.max : statistics.range;
}

std::vector<std::string> distinctLabels(std::span<const Picked> runs,
                                        std::span<const std::string> names) {
    std::vector<std::string> plain;
    for (const Picked& picked : runs) {
        const std::string own = names.empty() ? picked.run.name : names[plain.size()];
        const bool repeats = std::ranges::any_of(runs, [&](const Picked& other) {
            return other.run.id == picked.run.id && other.index != picked.index;
        });
        const bool alone = std::ranges::count(runs, picked.run.id, [](const Picked& each) {
                               return each.run.id;
                           }) == std::ssize(runs);
        plain.push_back(
            runLabel(picked.run, !repeats || own != picked.run.name
                                     ? own
                                     : (alone ? "" : own + ": ") + picked.measurement().name));
    }
    std::vector<std::string> labels = plain;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        if (runs[index].run.id && std::count(plain.begin(), plain.end(), plain[index]) > 1) {
            labels[index] += fmt::format(" #{}", number(*runs[index].run.id));
        }
    }
    return labels;
}

std::string metricTitles(std::span<const Picked> runs) {
    return fmt::format("{}", fmt::join(metricsOf(runs), " / "));
}

std::vector<std::string> comparisonNotes(std::span<const Picked> runs,
                                         std::span<const std::string> names) {
    std::vector<std::string> notes;
    if (metricsOf(runs).size() > 1) {
        notes.emplace_back(differentMetricsNote);
    }
    const bool allTraced = std::ranges::all_of(
        runs, [](const Picked& each) { return each.run.provenance.traceThreshold.has_value(); });
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const Picked& picked = runs[index];
        addOnce(notes, originCaveat(picked.run));
        if (picked.run.provenance.traceThreshold) {
            addOnce(notes, std::string(allTraced ? "Kernel" : "In some of these, kernel") +
                               " tracing was on, which adds latency.");
        }
        for (const FrameAccount& other : frameAccounts(picked.run)) {
            const std::int64_t lost = other.fates.lost();
            if (lost > 0 && other.stream != picked.measurement().recipe->stream) {
                addOnce(notes, fmt::format("In {}, another stream, {}, lost {}.",
                                           names.empty() ? picked.run.name : names[index],
                                           other.name, formatCount(lost, "frame")));
            }
        }
    }
    return notes;
}

std::vector<std::string> warningsAbout(std::span<const Picked> runs) {
    std::vector<std::string> warnings = comparabilityWarnings(runs);
    for (const Picked& picked : runs) {
        for (const Notice& notice : noticesAbout(picked)) {
            warnings.push_back(fmt::format("{}: {}", picked.run.name, notice.text));
        }
        // A limit would judge these too, so their doubts are the run's.
        for (const Measurement* other : subjectsOf({}, picked.run)) {
            for (const Notice& notice : other->allNotices()) {
                if (other != &picked.measurement() && notice.isDoubt() &&
                    notice.code != notice_codes::stoppedEarly) {
                    warnings.push_back(
                        fmt::format("{}, {}: {}", picked.run.name, other->name, notice.text));
                }
            }
        }
    }
    return warnings;
}

Table comparisonTable(std::span<const Picked> runs, std::optional<std::size_t> baseline,
                      TableUnits units) {
    Table table{.header = distinctLabels(runs), .notes = comparisonNotes(runs)};
    table.header.insert(table.header.begin(), metricTitles(runs));
    if (metricsOf(runs).size() > 1) {
        addRow(table, "Metric", runs, [](const Picked& each) {
            return TableCell{std::string(metricTitle(each.measurement().metric))};
        });
    }
    const bool roundTrips = std::ranges::all_of(
        runs, [](const Picked& each) { return each.measurement().metric == Metric::roundTrip; });
    const bool anyFrames = std::ranges::any_of(
        runs, [](const Picked& each) { return traitsOf(each.measurement().metric).isOfFrames; });
    const TimeUnit ofSamples = unitOfSamples(runs);
    std::map<std::size_t, int> decimals;
    for (const Row& row : roundTrips ? roundTripRows() : rows) {
        std::vector<TableCell> cells{labelOf(row, anyFrames)};
        bool known = false;
        for (const Picked& picked : runs) {
            cells.push_back(row.cell(picked.measurement().summary));
            known = known || cells.back().kind != TableCell::Kind::unknown;
            if (roundTrips && row.placeInRoundTrips >= lostInRoundTrips) {
                cells.back() = TableCell::trouble(valueOf(cells.back()));
            }
        }
        if (known || row.always) {
            if (row.holds != Row::Holds::count) {
                decimals[table.rows.size()] =
                    convert(cells, unitOfRow(row, cells, units, ofSamples));
            }
            table.rows.push_back(std::move(cells));
        }
        if (row.placeInRoundTrips == lostInRoundTrips) {
            addSilentResponders(table, runs);
        }
    }
    if (anyHasLimits(runs)) {
        addRow(table, "Verdict", runs, [](const Picked& each) { return verdictCell(each.run); });
    }
    if (baseline && runs.size() > 1) {
        addBaseline(table, runs, *baseline, decimals);
    }
    return table;
}

Table overviewTable(std::span<const Picked> runs, std::optional<std::size_t> baseline) {
    Table table{.header = {metricTitles(runs), "Min", "Mean", "Max", "Peak-to-peak", "Std. dev.",
                           "Samples", "Missed", "Lost"},
                .notes = comparisonNotes(runs)};
    const std::vector<std::string> labels = distinctLabels(runs);
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const Measurement& measurement = runs[index].measurement();
        const Summary& summary = measurement.summary;
        const Statistics& all = summary.statistics;
        table.rows.push_back({{labels[index]},
                              TableCell::duration(all.min),
                              TableCell::duration(all.mean),
                              TableCell::duration(all.max),
                              TableCell::duration(all.range),
                              TableCell::duration(all.stddev),
                              TableCell::count(all.count),
                              lateness(summary, summary.missedDeadlines),
                              TableCell::trouble(summary.lost)});
        if (baseline) {
            const Measurement& base = runs[*baseline].measurement();
            table.rows.back().push_back(
                base.metric == measurement.metric
                    ? TableCell::ratio(judgedStatistic(measurement), judgedStatistic(base))
                    : TableCell::unknown());
        }
    }
    if (baseline) {
        table.header.emplace_back("Ratio");
        table.notes.push_back(fmt::format(
            "The ratio is to {}: of the max of a latency, and of peak-to-peak otherwise.",
            labels[*baseline]));
    }
    if (anyHasLimits(runs)) {
        table.header.emplace_back("Verdict");
        for (std::size_t index = 0; index < runs.size(); ++index) {
            table.rows[index].push_back(verdictCell(runs[index].run));
        }
    }
    return table;
}

} // namespace takt
