#include "core/tables/setup.h"

#include "core/measure/campaigns.h"
#include "core/measure/setup_comparison.h"
#include "core/tables/comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace takt {
namespace {

/// Without those by which a plan or a monitor numbers its runs.
void addDifferingTags(Table& table, std::span<const Picked> runs) {
    for (const std::string& key : tagKeys(runs)) {
        if (key == "campaign" || key == "repeat" || key == "round" || !differIn(runs, key)) {
            continue;
        }
        std::vector<TableCell>& cells = table.rows.emplace_back(1, TableCell{key + " (tag)"});
        for (const Picked& each : runs) {
            cells.push_back(
                {each.run.tags.contains(key) ? each.run.tags.at(key) : TableCell::unknown().text});
        }
    }
}

} // namespace

Table setupTable(const Run& run) {
    std::vector<Setting> settings;
    for (const auto& [name, setting] : wholeSetup(run)) {
        settings.push_back(setting);
    }
    std::ranges::stable_partition(settings, &Setting::isAstray);
    const bool anyAsked =
        std::ranges::any_of(settings, [](const Setting& each) { return each.asked.has_value(); });
    Table table{.header = {"Setting", "In force"}};
    for (const Setting& each : settings) {
        const std::string then = each.changedTo() ? "; after the run: " + *each.changedTo() : "";
        table.rows.push_back(
            {{each.name()}, {.text = each.inForce() + then, .alarming = each.isAstray()}});
        if (anyAsked) {
            table.rows.back().insert(table.rows.back().begin() + 1,
                                     TableCell{each.asked.value_or("")});
        }
    }
    if (anyAsked) {
        table.header.insert(table.header.begin() + 1, "Asked for");
    }
    return table;
}

Table setupDifferences(std::span<const Picked> runs) {
    std::vector<ComparableSetup> setups;
    std::set<std::string> names;
    for (const Picked& picked : runs) {
        for (const auto& setting : setups.emplace_back(picked.run).settings()) {
            names.insert(setting.first);
        }
    }
    Table table{.header = distinctLabels(runs)};
    table.header.insert(table.header.begin(), "Setting");
    std::vector<std::string> uncompared;
    for (const std::string& name : names) {
        std::vector<TableCell> cells{{name}};
        std::set<std::optional<std::string>> tokens;
        for (const ComparableSetup& own : setups) {
            cells.push_back({own.text(name).value_or(TableCell::unknown().text)});
            tokens.insert(own.token(name));
        }
        const bool unknown = tokens.erase(std::nullopt) > 0;
        if (tokens.size() > 1) {
            table.rows.push_back(std::move(cells));
        } else if (unknown) {
            uncompared.push_back(name);
        }
    }
    addDifferingTags(table, runs);
    std::ranges::sort(table.rows, {}, [](const auto& row) { return row.front().text; });
    if (table.rows.empty()) {
        table.notes.emplace_back(names.empty() && tagKeys(runs).empty()
                                     ? "Nothing is recorded of how these runs were set up."
                                     : "Nothing that is recorded of their set-up differs.");
    }
    if (!uncompared.empty()) {
        table.notes.push_back(fmt::format("Not compared, as not every run has a digest of it: {}.",
                                          fmt::join(uncompared, ", ")));
    }
    return table;
}

} // namespace takt
