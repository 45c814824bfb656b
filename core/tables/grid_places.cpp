#include "core/tables/grid_places.h"

#include "core/measure/campaigns.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace takt {
namespace {

using Words = std::vector<std::string>;

/// What runs must share to be pooled, whether or not anybody tagged them with it.
KeyValues untaggedTraits(const Picked& picked) {
    const Measurement& measurement = picked.measurement();
    const Summary& summary = measurement.summary;
    const bool ours = measurement.recipe && measurement.recipe->stream;
    KeyValues traits{
        {"measurement", ours ? measurement.name : std::string(metricTitle(measurement.metric))},
        {"origin", std::string(originKey(picked.run.origin))}};
    if (summary.deadline) {
        traits["deadline"] = formatExactDuration(static_cast<double>(*summary.deadline));
    }
    if (summary.periodNs) {
        traits["period"] = formatExactDuration(*summary.periodNs);
    }
    if (const auto payload = picked.run.settings.value("", "payload_bytes")) {
        traits["payload"] = *payload;
    }
    return traits;
}

/// Whatever the user calls it, in a plan's runs.
bool numbersRepeats(std::span<const Picked> runs, const std::string& key) {
    return key == "repeat" || std::ranges::all_of(runs, [&](const Picked& each) {
               return each.run.campaign &&
                      tagOf(each.run, key) == std::to_string(each.run.campaign->repeat) &&
                      !each.run.campaign->coordinates.contains(key);
           });
}

KeyValues tagsWithout(const Run& run, const Words& keys) {
    KeyValues tags = run.tags;
    for (const std::string& key : keys) {
        tags.erase(key);
    }
    return tags;
}

/// A run that measured nothing belongs with its repeats, so it borrows their traits.
KeyValues poolingTraitsOf(const Picked& picked, std::span<const Picked> runs,
                          const Words& repeatKeys) {
    KeyValues traits = picked.run.tags;
    if (isMeasured(picked)) {
        traits.merge(untaggedTraits(picked));
        return traits;
    }
    const KeyValues own = tagsWithout(picked.run, repeatKeys);
    auto like = std::ranges::find_if(runs, [&](const Picked& other) {
        return isMeasured(other) && tagsWithout(other.run, repeatKeys) == own;
    });
    like = like != runs.end() ? like : std::ranges::find_if(runs, isMeasured);
    if (like != runs.end()) {
        traits.merge(untaggedTraits(*like));
    }
    return traits;
}

/// Finds each run's row and column.
class Sorter {
public:
    Sorter(std::span<const Picked> runs, const GridAxes& axes)
        : rowKeys_{axes.rows}, columnKeys_{axes.columns} {
        Words keys = tagKeys(runs);
        Words repeatKeys;
        std::ranges::copy_if(keys, std::back_inserter(repeatKeys),
                             [&](const std::string& key) { return numbersRepeats(runs, key); });
        keys.insert(keys.end(), {"measurement", "origin", "deadline", "period", "payload"});
        for (const Picked& picked : runs) {
            traits_.push_back(poolingTraitsOf(picked, runs, repeatKeys));
            traits_.back().emplace("name", picked.run.name);
        }
        require(axes.rows, runs);
        require(axes.columns, runs);
        for (const std::string& key : keys) {
            if (std::ranges::count(repeatKeys, key) == 0 && differsWithinCell(key)) {
                (belongsToColumns(key) ? columnKeys_ : rowKeys_).push_back(key);
                apart.push_back(key);
            }
        }
    }

    std::string row(std::size_t run) const { return label(run, rowKeys_); }
    std::string column(std::size_t run) const { return label(run, columnKeys_); }

    /// The further keys that keep rows or columns apart.
    Words apart;

private:
    std::string value(std::size_t run, const std::string& key) const {
        const auto found = traits_[run].find(key);
        return found != traits_[run].end() ? found->second : std::string();
    }

    std::string label(std::size_t run, const Words& keys) const {
        Words parts;
        for (const std::string& key : keys) {
            const std::string text = value(run, key);
            // "tx" speaks for itself; "500" does not.
            const bool bare = &key == &keys.front() && !leadingNumber(text);
            if (!text.empty()) {
                parts.push_back(bare ? text : fmt::format("{} {}", key, text));
            } else if (&key == &keys.front() && !key.empty()) {
                parts.push_back(fmt::format("(no {})", key));
            }
        }
        return parts.empty() ? "all" : fmt::format("{}", fmt::join(parts, ", "));
    }

    void require(const std::string& key, std::span<const Picked> runs) const {
        const auto has = [&](const KeyValues& traits) { return traits.contains(key); };
        if (!key.empty() && std::ranges::none_of(traits_, has)) {
            const Words keys = tagKeys(runs);
            throw InputError(fmt::format("None of these runs has the tag '{}'. They have {}{}.",
                                         key, keys.empty() ? "no tags" : "",
                                         fmt::join(keys, ", ")));
        }
    }

    bool differsWithinCell(const std::string& key) const {
        std::map<std::pair<std::string, std::string>, std::string> first;
        for (std::size_t run = 0; run < traits_.size(); ++run) {
            const std::string own = value(run, key);
            if (first.try_emplace({row(run), column(run)}, own).first->second != own) {
                return true;
            }
        }
        return false;
    }

    /// As a rate does that only some of the loads have. In the rows it would leave holes.
    bool belongsToColumns(const std::string& key) const {
        std::set<std::string> all;
        std::set<std::string> having;
        for (std::size_t run = 0; run < traits_.size(); ++run) {
            all.insert(column(run));
            if (traits_[run].contains(key)) {
                having.insert(column(run));
            }
        }
        return having != all;
    }

    std::vector<KeyValues> traits_;
    Words rowKeys_;
    Words columnKeys_;
};

/// Two or more tags differ, and there is a run for each combination of their values.
bool tagsAreCrossed(std::span<const Picked> runs) {
    std::size_t differing = 0;
    std::size_t combinations = 1;
    for (const std::string& key : tagKeys(runs)) {
        std::set<std::string> values;
        for (const Picked& each : runs) {
            values.insert(tagOf(each.run, key));
        }
        differing += values.size() > 1 ? 1U : 0U;
        combinations = std::min(combinations * values.size(), runs.size() + 1);
    }
    std::set<KeyValues> present;
    for (const Picked& each : runs) {
        present.insert(each.run.tags);
    }
    return differing >= 2 && present.size() == combinations;
}

} // namespace

GridPlaces placesInGrid(std::span<const Picked> runs, const GridAxes& axes) {
    const Sorter sorter(runs, axes);
    GridPlaces places{.apart = sorter.apart};
    for (std::size_t at = 0; at < runs.size(); ++at) {
        places.labels.emplace_back(sorter.row(at), sorter.column(at));
    }
    return places;
}

GridAxes chooseAxes(std::span<const Picked> runs, const std::optional<std::string>& rows,
                    const std::optional<std::string>& columns) {
    const Words keys = tagKeys(runs);
    const auto first = [&](const std::string& usual, const std::string& taken) {
        Words candidates = keys;
        std::ranges::stable_partition(candidates, [&](const auto& key) { return key == usual; });
        const auto found = std::ranges::find_if(candidates, [&](const std::string& key) {
            return key != taken && !numbersRepeats(runs, key) && differIn(runs, key);
        });
        return found != candidates.end() ? *found : std::string();
    };
    GridAxes axes;
    // Loads are left for the columns, unless nothing else differs.
    axes.rows = rows.value_or(first("configuration", columns.value_or("load")));
    axes.columns = columns.value_or(first("load", axes.rows));
    for (const std::string key : {"configuration", "plan", "name"}) {
        const bool there = key == "name" || std::ranges::count(keys, key) > 0;
        if (!rows && axes.rows.empty() && there && key != axes.columns) {
            axes.rows = key;
        }
    }
    return axes;
}

bool formGrid(std::span<const Picked> runs) {
    if (std::ranges::none_of(runs,
                             [](const Picked& each) { return each.run.campaign.has_value(); })) {
        return tagsAreCrossed(runs);
    }
    const std::optional<CampaignPlace>& first = runs.front().run.campaign;
    std::set<std::string> varied;
    bool repeated = false;
    for (const Picked& each : runs) {
        const std::optional<CampaignPlace>& place = each.run.campaign;
        if (!place || place->started != first->started) {
            return false;
        }
        std::vector<std::pair<std::string, std::string>> differences;
        std::ranges::set_symmetric_difference(place->coordinates, first->coordinates,
                                              std::back_inserter(differences));
        for (const auto& difference : differences) {
            varied.insert(difference.first);
        }
        repeated = repeated || place->repeat != first->repeat;
    }
    // A search for a margin has a table of its own.
    return varied.size() + (repeated ? 1 : 0) >= 2 && !varied.contains("margin") &&
           !varied.contains("delta");
}

} // namespace takt
