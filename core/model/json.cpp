#include "core/model/json.h"

#include "core/model/error.h"
#include "core/model/json_fields.h"
#include "core/model/words.h"

#include <cmath>
#include <concepts>

namespace takt {
namespace {

using namespace json_fields;

template <typename Value>
concept Optional = Is<Value, std::optional<typename Value::value_type>>;

template <typename Value>
concept List = Is<Value, std::vector<typename Value::value_type>>;

template <typename Value>
concept Pair = Is<Value, std::pair<typename Value::first_type, typename Value::second_type>>;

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

template <typename Value>
Value read(const Json& json) {
    if constexpr (Optional<Value>) {
        return json.is_null() ? Value() : Value(read<typename Value::value_type>(json));
    } else if constexpr (List<Value>) {
        Value list;
        for (const Json& each : json) {
            list.push_back(read<typename Value::value_type>(each));
        }
        return list;
    } else if constexpr (std::is_aggregate_v<Value>) {
        Value value;
        fields(value, [&]<typename Member>(const char* key, Member& member) {
            if (const auto found = json.find(key); found != json.end()) {
                member = read<Member>(*found);
            }
        });
        return value;
    } else if constexpr (std::same_as<Value, Role>) {
        return parseRole(json.get<std::string>());
    } else if constexpr (std::same_as<Value, Stage>) {
        return parseStage(json.get<std::string>());
    } else if constexpr (std::is_enum_v<Value>) {
        return oneOf(json.get<std::string>(), keysOf(Value()));
    } else if constexpr (Pair<Value>) {
        return {read<typename Value::first_type>(json.at(0)),
                read<typename Value::second_type>(json.at(1))};
    } else {
        // The library would cast it, unchecked.
        if (std::integral<Value> && json.is_number_float()) {
            throw InputError(json.dump() + " stands where a whole number should.");
        }
        return json.get<Value>();
    }
}

/// Without the part, its keys are null.
template <typename Part>
void writeBeside(Json& json, const std::optional<Part>& part) {
    const Part shown = part.value_or(Part());
    fields(shown,
           [&](const char* key, const auto& member) { json[key] = part ? write(member) : Json(); });
}

/// `key` is one that the part always has.
template <typename Part>
std::optional<Part> readBeside(const Json& json, const char* key) {
    const auto found = json.find(key);
    return found != json.end() && !found->is_null() ? std::optional(read<Part>(json))
                                                    : std::nullopt;
}

template <std::size_t index = 0>
Recipe::Kind readKind(const Json& recipe) {
    if constexpr (index == recipeKinds.size()) {
        throw InputError("Its recipe is of no known kind.");
    } else {
        const auto found = recipe.find(recipeKinds[index]);
        return found != recipe.end()
                   ? Recipe::Kind(read<std::variant_alternative_t<index, Recipe::Kind>>(*found))
                   : readKind<index + 1>(recipe);
    }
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
                       {"campaign", write(run.campaign)}});
}

void readSetup(const std::string& text, Run& run) {
    // Not Json, which searches all of an object's keys for each new one.
    using Sorted = nlohmann::json;
    const Sorted setup = Sorted::parse(text);
    run.provenance = read<Provenance>(Json(setup.at("provenance")));
    if (!setup.value("campaign", Sorted()).is_null()) {
        run.campaign = read<CampaignPlace>(Json(setup.at("campaign")));
    }
    for (const auto& [scope, own] : setup.at("settings").get_ref<const Sorted::object_t&>()) {
        for (const auto& [key, value] : own.get_ref<const Sorted::object_t&>()) {
            Setting& setting = run.settings(scope, key);
            if (value.is_string()) {
                setting.before = value.get<std::string>();
                continue;
            }
            for (const auto& [name, member] : {std::pair("before", &Setting::before),
                                               {"after", &Setting::after},
                                               {"asked", &Setting::asked}}) {
                if (value.contains(name)) {
                    setting.*member = value.at(name).get<std::string>();
                }
            }
            setting.incidental = value.at("incidental").get<bool>();
        }
    }
}

Notices noticesFromJson(const Json& json) {
    return read<Notices>(json);
}

Unmeasured unmeasuredFromJson(const Json& json) {
    return read<Unmeasured>(json);
}

std::vector<Limit> limitsFromJson(const Json& json) {
    return read<std::vector<Limit>>(json);
}

Spike spikeFromJson(const Json& json) {
    return read<Spike>(json);
}

Summary summaryFromJson(const Json& json) {
    auto summary = read<Summary>(json);
    summary.cycles = readBeside<CycleSummary>(json, "periodic");
    summary.replies = readBeside<ReplySummary>(json, "group");
    return summary;
}

Recipe recipeFromJson(const Json& json) {
    auto recipe = read<Recipe>(json);
    recipe.kind = readKind(json);
    return recipe;
}

TrackInfo trackInfoFromJson(const Json& json) {
    auto info = read<TrackInfo>(json);
    if ((info.sender && info.sender->gate && info.sender->gate->cycle <= 0) ||
        (info.counter && (info.counter->step == 0 || info.counter->modulus == 0))) {
        throw InputError("The description of the track '" + info.name + "' is damaged.");
    }
    return info;
}

} // namespace takt
