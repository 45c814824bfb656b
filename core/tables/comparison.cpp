#include "core/tables/comparison.h"

#include "core/analysis/frame_account.h"
#include "core/model/text.h"
#include "core/tables/definitions.h"
#include "core/tables/round_trip_tables.h"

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
Cell exact(const std::optional<Value>& value) {
    if (!value) {
        return Cell::unknown();
    }
    const auto number = static_cast<double>(*value);
    return Cell::number(number, formatNumber(number, 1));
}

Cell oneDecimal(const std::optional<double>& value) {
    return value ? Cell::number(*value, formatFixed(*value, 1)) : Cell::unknown();
}

struct Row {
    const char* label;
    Cell (*cell)(const Summary&);
    /// Otherwise the row is left out when no run has a value for it.
    bool always = false;
    const char* definition = "";
};

using S = const Summary&;

Cell trouble(const std::optional<std::int64_t>& count) {
    Cell cell = exact(count);
    cell.alarming = count > 0;
    return cell;
}

/// Without a reply nothing was in time either, so a zero would flatter.
Cell lateness(S s, const std::optional<std::int64_t>& count) {
    return trouble(s.statistics.count == 0 ? std::nullopt : count);
}

const std::vector<Row> rows{
    {"Mean (ns)", [](S s) { return oneDecimal(s.statistics.mean); }, true},
    {"Max (ns)", [](S s) { return exact(s.statistics.max); }, true},
    {"Min (ns)", [](S s) { return exact(s.statistics.min); }, true},
    {"Max − min (ns)", [](S s) { return exact(s.statistics.range); }, true},
    {"Standard deviation (ns)", [](S s) { return oneDecimal(s.statistics.stddev); }, true},
    {"p50 (ns)", [](S s) { return exact(s.statistics.p50); }},
    {"p99 (ns)", [](S s) { return exact(s.statistics.p99); }},
    {"p99.9 (ns)", [](S s) { return exact(s.statistics.p999); }},
    {"Frames", [](S s) { return exact(s.frames); }, true},
    {"Deadline (ns)", [](S s) { return exact(s.deadline); }},
    {"Missed deadlines", [](S s) { return lateness(s, s.missedDeadlines); }, false,
     definitions::missedDeadlines},
    {"Late cycles", [](S s) { return lateness(s, s.lateCycles); }, false, definitions::lateCycles},
    {"Lost", [](S s) { return exact(s.lost); }, true},
    {"  dropped on the sender",
     [](S s) { return exact(s.fates ? std::optional(s.fates->dropped()) : std::nullopt); }},
    {"Outside the gate", [](S s) { return exact(s.fates ? s.fates->outsideGate : std::nullopt); }},
    {"Duplicates", [](S s) { return exact(s.duplicates); }},
    {"Reordered", [](S s) { return exact(s.reordered); }},
    {"Period (ns)", [](S s) { return exact(s.periodNs); }},
    {"Longest interval (ns)", [](S s) { return exact(s.longestInterval); }},
    {"Clock offset (ppm)", [](S s) { return oneDecimal(s.clockOffsetPpm); }},
    {"Stamps' step (ns)", [](S s) { return exact(s.resolution); }},
};

std::vector<Row> roundTripRows() {
    std::vector<Row> ordered{
        {"Min (ns)", [](S s) { return exact(s.statistics.min); }, true, definitions::roundTrip},
        {"Mean (ns)", [](S s) { return oneDecimal(s.statistics.mean); }, true,
         definitions::roundTrip},
        {"Max (ns)", [](S s) { return exact(s.statistics.max); }, true, definitions::roundTrip},
        {"Missed deadlines", [](S s) { return lateness(s, s.missedDeadlines); }, false,
         definitions::missedDeadlines},
        {"Late cycles", [](S s) { return lateness(s, s.lateCycles); }, false,
         definitions::lateCycles},
        {"Lost", [](S s) { return trouble(s.lost); }, true, definitions::lostReplies},
        {"Duplicates", [](S s) { return trouble(s.duplicates); }, false,
         definitions::duplicateReplies},
        {"Reordered", [](S s) { return trouble(s.reordered); }, false,
         definitions::reorderedReplies}};
    for (const Row& row : rows) {
        if (std::ranges::count(ordered, std::string_view(row.label), &Row::label) == 0) {
            ordered.push_back(row);
        }
    }
    return ordered;
}

void addSilentResponders(Table& table, std::span<const Picked> runs) {
    std::vector<Cell> cells{
        {.text = "Silent responders", .definition = definitions::silentResponders}};
    for (const Picked& picked : runs) {
        cells.push_back(isOfAllResponders(picked) ? trouble(roundTripAccount(picked.run)->silent)
                                                  : Cell::unknown());
    }
    if (std::ranges::count(cells, Cell::Kind::number, &Cell::kind) > 0) {
        const auto lost =
            std::ranges::find(table.rows, "Lost", [](const auto& row) { return row.front().text; });
        table.rows.insert(lost + 1, std::move(cells));
    }
}

} // namespace

std::vector<std::string> distinctLabels(std::span<const Picked> runs) {
    std::vector<std::string> plain;
    for (const Picked& picked : runs) {
        plain.push_back(runLabel(picked.run));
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

std::vector<std::string> comparisonNotes(std::span<const Picked> runs) {
    std::vector<std::string> notes;
    if (metricsOf(runs).size() > 1) {
        notes.emplace_back(differentMetricsNote);
    }
    for (const Picked& picked : runs) {
        addOnce(notes, originCaveat(picked.run));
        for (const FrameAccount& other : frameAccounts(picked.run)) {
            const std::int64_t lost = other.fates.lost();
            if (lost > 0 && other.stream != picked.measurement().recipe->stream) {
                addOnce(notes, fmt::format("In {}, another stream, {}, lost {}.", picked.run.name,
                                           other.name, formatCount(lost, "frame")));
            }
        }
    }
    return notes;
}

std::vector<std::string> warningsAbout(std::span<const Picked> runs) {
    std::vector<std::string> warnings;
    for (const Picked& picked : runs) {
        for (const auto* list : {&picked.run.warnings, &picked.measurement().summary.warnings}) {
            for (const std::string& warning : *list) {
                warnings.push_back(fmt::format("{}: {}", picked.run.name, warning));
            }
        }
    }
    return warnings;
}

Table comparisonTable(std::span<const Picked> runs) {
    Table table{.header = distinctLabels(runs), .notes = comparisonNotes(runs)};
    table.header.insert(table.header.begin(), metricTitles(runs));
    if (metricsOf(runs).size() > 1) {
        std::vector<Cell>& cells = table.rows.emplace_back(1, Cell{"Metric"});
        for (const Picked& picked : runs) {
            cells.push_back({std::string(metricTitle(picked.measurement().metric))});
        }
    }
    const bool roundTrips = metricTitles(runs) == metricTitle(Metric::roundTrip);
    for (const Row& row : roundTrips ? roundTripRows() : rows) {
        std::vector<Cell> cells{Cell{.text = row.label, .definition = row.definition}};
        bool known = false;
        for (const Picked& picked : runs) {
            cells.push_back(row.cell(picked.measurement().summary));
            known = known || cells.back().kind != Cell::Kind::unknown;
        }
        if (known || row.always) {
            table.rows.push_back(std::move(cells));
        }
    }
    addSilentResponders(table, runs);
    return table;
}

} // namespace takt
