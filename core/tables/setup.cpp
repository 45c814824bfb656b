#include "core/tables/setup.h"

#include "core/model/private_text.h"
#include "core/tables/comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

namespace takt {
namespace {

std::string_view lastPart(std::string_view key) {
    return key.substr(key.rfind('.') + 1);
}

/// Results and identities, which say nothing of how a run was set up.
bool isIncidental(std::string_view key) {
    constexpr std::array names{"achieved",         "achieved_bit_s",   "attached",
                               "base_time_ns",     "boot_id",          "campaign",
                               "foreign",          "locked_memory_kb", "lost",
                               "phc_frequency",    "phc_minus_tai_ns", "clock_rate_ppb",
                               "clock_pending_ns", "place_in_plan",    "plan_fingerprint",
                               "realtime_ns",      "received",         "repeat",
                               "replied",          "send_failed",      "socket_drops",
                               "source_port",      "stream",           "worst_offset_ns",
                               captureDropsKey,    contentKey,         roundTag,
                               samplesDroppedKey,  runsInPlanKey};
    return std::ranges::count(names, lastPart(key)) > 0;
}

KeyValues settingsOf(const Run& run) {
    KeyValues settings;
    for (const SetupEntry& entry : setupEntries(run)) {
        if (!isIncidental(entry.key)) {
            settings[entry.key] =
                entry.inForce + (entry.changedTo ? ", then " + *entry.changedTo : "");
        }
    }
    for (const auto& [key, value] : run.tags) {
        if (!isIncidental(key)) {
            settings[key + " (tag)"] = value;
        }
    }
    return settings;
}

/// What a setting is compared by. Empty if that is not known, as of some commands of older runs.
std::optional<std::string> comparable(const Run& run, const KeyValues& settings,
                                      const std::string& key) {
    const auto found = settings.find(key);
    if (!isCommandKey(key)) {
        return found != settings.end() ? "=" + found->second : "";
    }
    const auto record = run.setup.find(key);
    if (record == run.setup.end()) {
        const bool unrecorded =
            key.ends_with(commandRunSuffix) && run.setup.contains(key.substr(0, key.rfind('.')));
        return unrecorded ? std::nullopt : std::optional<std::string>("");
    }
    const std::optional<std::string> before = digestIn(record->second);
    const auto after = run.setup.find(key + std::string(afterRunSuffix));
    const std::optional<std::string> then =
        after != run.setup.end() ? digestIn(after->second) : before;
    return before && then ? std::optional(*before + *then) : std::nullopt;
}

} // namespace

std::vector<SetupEntry> setupEntries(const Run& run) {
    const auto find = [&](const std::string& key, std::string_view suffix) {
        const auto found = run.setup.find(key + std::string(suffix));
        return found != run.setup.end() ? std::optional(found->second) : std::nullopt;
    };
    std::set<std::string> keys;
    for (const auto& [key, value] : run.setup) {
        const bool reading = key.ends_with(afterRunSuffix) || key.ends_with(askedSuffix);
        keys.insert(reading ? key.substr(0, key.rfind('.')) : key);
    }
    std::vector<SetupEntry> entries;
    for (const std::string& key : keys) {
        const std::optional<std::string> before = find(key, "");
        const std::optional<std::string> after = find(key, afterRunSuffix);
        SetupEntry entry{key, find(key, askedSuffix), before.value_or(after.value_or("not read"))};
        entry.changedTo = before && after != before ? after : std::nullopt;
        // One that was read before the run had to hold, or there would be no run.
        entry.astray = entry.changedTo || (!before && entry.asked && after != entry.asked);
        entry.astray = entry.astray && !isIncidental(key);
        entries.push_back(std::move(entry));
    }
    std::ranges::stable_sort(entries, std::greater(), &SetupEntry::astray);
    return entries;
}

Table setupTable(const Run& run) {
    const std::vector<SetupEntry> entries = setupEntries(run);
    const bool anyAsked =
        std::ranges::any_of(entries, [](const auto& each) { return each.asked.has_value(); });
    Table table{.header = {"Setting", "In force"}};
    for (const SetupEntry& entry : entries) {
        const std::string then = entry.changedTo ? "; after the run: " + *entry.changedTo : "";
        table.rows.push_back(
            {{entry.key}, {.text = entry.inForce + then, .alarming = entry.astray}});
        if (anyAsked) {
            table.rows.back().insert(table.rows.back().begin() + 1, Cell{entry.asked.value_or("")});
        }
    }
    if (anyAsked) {
        table.header.insert(table.header.begin() + 1, "Asked for");
    }
    return table;
}

Table setupDifferences(std::span<const Picked> runs) {
    std::vector<KeyValues> settings;
    std::set<std::string> keys;
    for (const Picked& picked : runs) {
        for (const auto& setting : settings.emplace_back(settingsOf(picked.run))) {
            keys.insert(setting.first);
        }
    }
    Table table{.header = distinctLabels(runs)};
    table.header.insert(table.header.begin(), "Setting");
    std::vector<std::string> uncompared;
    for (const std::string& key : keys) {
        std::vector<Cell> cells{{key}};
        std::set<std::optional<std::string>> values;
        for (std::size_t index = 0; index < runs.size(); ++index) {
            const KeyValues& own = settings[index];
            cells.push_back({own.contains(key) ? own.at(key) : Cell::unknown().text});
            values.insert(comparable(runs[index].run, own, key));
        }
        const bool unknown = values.erase(std::nullopt) > 0;
        if (values.size() > 1) {
            table.rows.push_back(std::move(cells));
        } else if (unknown) {
            uncompared.push_back(key);
        }
    }
    if (table.rows.empty()) {
        table.notes.emplace_back(keys.empty()
                                     ? "Nothing is recorded of how these runs were set up."
                                     : "Nothing that is recorded of their set-up differs.");
    }
    if (!uncompared.empty()) {
        table.notes.push_back(fmt::format("Not compared, as not every run has a digest of it: {}.",
                                          fmt::join(uncompared, ", ")));
    }
    return table;
}

std::vector<std::string> settingsChanged(const Run& before, const Run& after) {
    const KeyValues old = settingsOf(before);
    const KeyValues fresh = settingsOf(after);
    KeyValues differing;
    std::ranges::set_symmetric_difference(old, fresh, std::inserter(differing, differing.end()));
    std::vector<std::string> changes;
    for (const auto& each : differing) {
        const std::string& key = each.first;
        const std::optional<std::string> was = comparable(before, old, key);
        const std::optional<std::string> is = comparable(after, fresh, key);
        // A round that began late is shorter, and the user's tags change no device.
        if (was && is && was != is && lastPart(key) != "count" && !key.ends_with(" (tag)")) {
            changes.push_back(key +
                              (fresh.contains(key) ? " became " + fresh.at(key) : " is gone"));
        }
    }
    return changes;
}

std::vector<std::string> settingsNamed(const Run& run, std::string_view name) {
    std::vector<std::string> values;
    for (const KeyValues* entries : {&run.setup, &run.tags}) {
        for (const auto& [key, value] : *entries) {
            if (lastPart(key) == name && std::ranges::count(values, value) == 0) {
                values.push_back(value);
            }
        }
    }
    return values;
}

} // namespace takt
