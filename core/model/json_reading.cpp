// With simdjson, as nlohmann-json would take most of the time of listing a workspace.
#include "core/model/json_reading.h"

#include "core/model/error.h"
#include "core/model/json_fields.h"

#include <simdjson.h>

#include <utility>

namespace takt {
namespace {

using Element = simdjson::dom::element;
using Members = simdjson::dom::object;

template <typename Value>
Value valueOf(Element json);

template <typename Value>
Value structOf(Members members) {
    Value value;
    json_fields::fields(value, [&]<typename Member>(const char* key, Member& member) {
        if (Element found; members.at_key(key).get(found) == simdjson::SUCCESS) {
            member = valueOf<Member>(found);
        }
    });
    return value;
}

template <typename Value>
Value scalarOf(Element json) {
    if constexpr (std::same_as<Value, Role>) {
        return parseRole(json.get_string());
    } else if constexpr (std::same_as<Value, Stage>) {
        return parseStage(json.get_string());
    } else if constexpr (std::is_enum_v<Value>) {
        static const Vocabulary<Value> words = json_fields::keysOf(Value());
        return oneOf(json.get_string(), words);
    } else if constexpr (std::same_as<Value, std::string>) {
        return std::string(json.get_string().value());
    } else if constexpr (std::integral<Value> && !std::same_as<Value, bool>) {
        std::conditional_t<std::is_signed_v<Value>, std::int64_t, std::uint64_t> whole = 0;
        if (json.get(whole) != simdjson::SUCCESS || !std::in_range<Value>(whole)) {
            throw InputError(simdjson::minify(json).substr(0, 40) +
                             " stands where a whole number should.");
        }
        return static_cast<Value>(whole);
    } else {
        return json.get<Value>();
    }
}

template <typename Value>
Value valueOf(Element json) {
    if constexpr (json_fields::Optional<Value>) {
        return json.is_null() ? Value() : Value(valueOf<typename Value::value_type>(json));
    } else if constexpr (json_fields::List<Value>) {
        Value list;
        for (const Element each : simdjson::dom::array(json)) {
            list.push_back(valueOf<typename Value::value_type>(each));
        }
        return list;
    } else if constexpr (std::is_aggregate_v<Value>) {
        return structOf<Value>(json);
    } else if constexpr (json_fields::Pair<Value>) {
        return {valueOf<typename Value::first_type>(json.at(0)),
                valueOf<typename Value::second_type>(json.at(1))};
    } else if constexpr (std::same_as<Value, KeyValues>) {
        KeyValues all;
        for (const simdjson::dom::key_value_pair each : Members(json)) {
            all.emplace(each.key, each.value.get_string().value());
        }
        return all;
    } else {
        return scalarOf<Value>(json);
    }
}

/// `take(json)` must not parse another text, which would take this one's place.
template <typename Take>
auto parsed(std::string_view text, Take take) {
    thread_local simdjson::dom::parser parser;
    try {
        return take(parser.parse(text.empty() ? "" : text.data(), text.size()).value());
    } catch (const simdjson::simdjson_error& error) {
        throw InputError(error.what());
    }
}

/// Empty if it is absent or null.
std::optional<Element> memberOf(Members members, const char* key) {
    Element found;
    return members.at_key(key).get(found) == simdjson::SUCCESS && !found.is_null()
               ? std::optional(found)
               : std::nullopt;
}

template <std::size_t index = 0>
Recipe::Kind kindOf(Members recipe) {
    if constexpr (index == json_fields::recipeKinds.size()) {
        throw InputError("Its recipe is of no known kind.");
    } else {
        const std::optional<Element> own = memberOf(recipe, json_fields::recipeKinds[index]);
        return own ? Recipe::Kind(valueOf<std::variant_alternative_t<index, Recipe::Kind>>(*own))
                   : kindOf<index + 1>(recipe);
    }
}

/// `visit(scope, key, value)`
template <typename Visit>
void forEachSetting(Element setup, Visit visit) {
    for (const simdjson::dom::key_value_pair scope : Members(setup["settings"])) {
        for (const simdjson::dom::key_value_pair each : Members(scope.value)) {
            visit(scope.key, each.key, each.value);
        }
    }
}

Setting settingOf(std::string_view scope, std::string_view key, Element value) {
    Setting setting{std::string(scope), std::string(key)};
    if (value.is_string()) {
        setting.before = valueOf<std::string>(value);
        return setting;
    }
    for (const auto& [name, member] : {std::pair("before", &Setting::before),
                                       {"after", &Setting::after},
                                       {"asked", &Setting::asked}}) {
        if (const std::optional<Element> own = memberOf(value, name)) {
            setting.*member = valueOf<std::string>(*own);
        }
    }
    setting.incidental = value["incidental"].get_bool();
    return setting;
}

std::vector<Setting> settingsIn(std::string_view setup) {
    return parsed(setup, [](Element json) {
        std::vector<Setting> all;
        forEachSetting(json, [&](std::string_view scope, std::string_view key, Element value) {
            all.push_back(settingOf(scope, key, value));
        });
        return all;
    });
}

} // namespace

void readSetup(std::string_view text, Run& run) {
    parsed(text, [&](Element setup) {
        run.provenance = valueOf<Provenance>(setup["provenance"]);
        if (const std::optional<Element> campaign = memberOf(setup, "campaign")) {
            run.campaign = valueOf<CampaignPlace>(*campaign);
        }
        if (const std::optional<Element> gates = memberOf(setup, "gates")) {
            run.gates = valueOf<CheckedGates>(*gates);
        }
        if (const std::optional<Element> spikes = memberOf(setup, "spikes")) {
            run.spikes = valueOf<SpikeCensus>(*spikes);
        }
        forEachSetting(setup, [](std::string_view, std::string_view, Element value) {
            if (!value.is_string()) {
                settingOf({}, {}, value);
            }
        });
    });
    run.settings = Settings(std::string(text), settingsIn);
}

Notices noticesFromJson(std::string_view text) {
    return parsed(text, valueOf<Notices>);
}

Unmeasured unmeasuredFromJson(std::string_view text) {
    return parsed(text, valueOf<Unmeasured>);
}

std::vector<Limit> limitsFromJson(std::string_view text) {
    return parsed(text, valueOf<std::vector<Limit>>);
}

Spike spikeFromJson(std::string_view text) {
    return parsed(text, valueOf<Spike>);
}

Summary summaryFromJson(std::string_view text) {
    return parsed(text, [](Element json) {
        auto summary = valueOf<Summary>(json);
        // A part's fields stand beside the others. Each is known by one that it always has.
        if (memberOf(json, "periodic")) {
            summary.cycles = valueOf<CycleSummary>(json);
        }
        if (memberOf(json, "group")) {
            summary.replies = valueOf<ReplySummary>(json);
        }
        return summary;
    });
}

Recipe recipeFromJson(std::string_view text) {
    return parsed(text, [](Element json) {
        auto recipe = valueOf<Recipe>(json);
        recipe.kind = kindOf(json);
        return recipe;
    });
}

TrackInfo trackInfoFromJson(std::string_view text) {
    TrackInfo info = parsed(text, valueOf<TrackInfo>);
    if ((info.sender && info.sender->gate && info.sender->gate->cycle <= 0) ||
        (info.counter && (info.counter->step == 0 || info.counter->modulus == 0))) {
        throw InputError("The description of the track '" + info.name + "' is damaged.");
    }
    return info;
}

} // namespace takt
