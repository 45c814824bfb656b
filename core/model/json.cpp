#include "core/model/json.h"

#include "core/model/json_fields.h"
#include "core/model/words.h"

#include <cmath>
#include <concepts>

namespace takt {
namespace {

using namespace json_fields;

template <typename Value>
Json write(const Value& value) {
    if constexpr (Optional<Value>) {
        return value ? write(*value) : Json();
    } else if constexpr (List<Value>) {
        Json list = Json::array();
        for (const auto& each : value) {
            list.push_back(write(each));
        }
        return list;
    } else if constexpr (std::is_aggregate_v<Value>) {
        Json object;
        fields(value, [&](const char* key, const auto& member) { object[key] = write(member); });
        return object;
    } else if constexpr (std::same_as<Value, Role>) {
        return roleKey(value);
    } else if constexpr (std::same_as<Value, Stage>) {
        return stageKey(value);
    } else if constexpr (std::is_enum_v<Value>) {
        return wordFor(value, keysOf(value));
    } else {
        return value;
    }
}

/// Without the part, its keys are null.
template <typename Part>
void writeBeside(Json& json, const std::optional<Part>& part) {
    const Part shown = part.value_or(Part());
    fields(shown,
           [&](const char* key, const auto& member) { json[key] = part ? write(member) : Json(); });
}

void eraseNulls(Json& json) {
    for (auto member = json.begin(); json.is_object() && member != json.end();) {
        eraseNulls(*member);
        member = member->is_null() ? json.erase(member) : std::next(member);
    }
}

} // namespace

std::string storedText(Json json) {
    eraseNulls(json);
    return jsonText(json);
}

std::string jsonText(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json toJson(const Summary& summary) {
    Json json = write(summary);
    writeBeside(json, summary.cycles);
    writeBeside(json, summary.replies);
    json["period_inferred"] =
        summary.periodNs
            ? Json(summary.cycles && summary.cycles->periodSource != PeriodSource::given)
            : Json();
    // These are samples, so they are integers unless the period has a fraction.
    for (const char* key : {"min", "max", "range", "p50", "p99", "p99.9"}) {
        Json& sample = json["stats_ns"][key];
        if (sample.is_number()) {
            const double value = sample;
            if (value == std::trunc(value) && std::abs(value) < 0x1p63) {
                sample = static_cast<std::int64_t>(value);
            }
        }
    }
    return json;
}

Json toJson(const Recipe& recipe) {
    Json json = write(recipe);
    json[recipeKinds.at(recipe.kind.index())] =
        std::visit([](const auto& kind) { return write(kind); }, recipe.kind);
    return json;
}

Json toJson(const TrackInfo& info) {
    return write(info);
}

Json toJson(const std::vector<Limit>& limits) {
    return write(limits);
}

Json toJson(const Spike& spike) {
    return write(spike);
}

Json toJson(const SpikeCensus& census) {
    return write(census);
}

Json toJson(const Culprit& culprit) {
    return write(culprit);
}

Json toJson(const Notices& notices) {
    return write(notices);
}

Json toJson(const Unmeasured& unmeasured) {
    return write(unmeasured);
}

std::string setupText(const Run& run) {
    Json scopes = Json::object();
    for (const Setting& each : run.settings) {
        const bool plain = each.before && !each.after && !each.asked && !each.incidental;
        scopes[each.scope][each.key] = plain ? Json(*each.before)
                                             : Json{{"before", orNull(each.before)},
                                                    {"after", orNull(each.after)},
                                                    {"asked", orNull(each.asked)},
                                                    {"incidental", each.incidental}};
    }
    return storedText({{"settings", scopes},
                       {"provenance", write(run.provenance)},
                       {"campaign", write(run.campaign)},
                       {"gates", write(run.gates)},
                       {"spikes", write(run.spikes)}});
}

} // namespace takt
