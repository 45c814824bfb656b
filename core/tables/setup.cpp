#include "core/tables/setup.h"

#include "core/measure/campaigns.h"
#include "core/measure/setup_comparison.h"
#include "core/tables/comparison.h"
#include "core/tables/setting_words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace takt {
namespace {

std::string nameAs(const Setting& setting, SettingNames names) {
    return names == SettingNames::words ? settingTitle(setting) : setting.name();
}

std::string valueAs(const Setting& setting, const std::string& value, SettingNames names) {
    return names == SettingNames::words ? settingValue(setting, value) : value;
}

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

Table setupTable(const Run& run, SettingNames names) {
    std::vector<Setting> settings;
    for (const auto& [name, setting] : wholeSetup(run)) {
        if (names == SettingNames::keys || !isBookkeeping(setting)) {
            settings.push_back(setting);
        }
    }
    std::ranges::stable_partition(settings, &Setting::isAstray);
    const bool anyAsked =
        std::ranges::any_of(settings, [](const Setting& each) { return each.asked.has_value(); });
    Table table{.header = {"Setting", "In force"}};
    for (const Setting& each : settings) {
        const std::string then =
            each.changedTo() ? "; after the run: " + valueAs(each, *each.changedTo(), names) : "";
        table.rows.push_back(
            {{nameAs(each, names)},
             {.text = valueAs(each, each.inForce(), names) + then, .alarming = each.isAstray()}});
        if (anyAsked) {
            table.rows.back().insert(table.rows.back().begin() + 1,
                                     TableCell{valueAs(each, each.asked.value_or(""), names)});
        }
    }
    if (anyAsked) {
        table.header.insert(table.header.begin() + 1, "Asked for");
    }
    return table;
}

Table setupDifferences(std::span<const Picked> runs, SettingNames names) {
    std::vector<ComparableSetup> setups;
    std::map<std::string, Setting> all;
    for (const Picked& picked : runs) {
        for (const auto& setting : setups.emplace_back(picked.run).settings()) {
            all.insert(setting);
        }
    }
    Table table{.header = distinctLabels(runs)};
    table.header.insert(table.header.begin(), "Setting");
    std::vector<std::string> uncompared;
    for (const auto& [name, setting] : all) {
        std::vector<TableCell> cells{{nameAs(setting, names)}};
        std::set<std::optional<std::string>> tokens;
        for (const ComparableSetup& own : setups) {
            cells.push_back(
                {valueAs(setting, own.text(name).value_or(TableCell::unknown().text), names)});
            tokens.insert(own.token(name));
        }
        const bool unknown = tokens.erase(std::nullopt) > 0;
        if (tokens.size() > 1) {
            table.rows.push_back(std::move(cells));
        } else if (unknown) {
            uncompared.push_back(cells[0].text);
        }
    }
    addDifferingTags(table, runs);
    std::ranges::sort(table.rows, {}, [](const auto& row) { return row.front().text; });
    if (table.rows.empty()) {
        table.notes.emplace_back(all.empty() && tagKeys(runs).empty()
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
