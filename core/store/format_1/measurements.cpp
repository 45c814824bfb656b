#include "core/store/format_1/measurements.h"

namespace takt::format_1 {
namespace {

bool isSet(const Json& object, const char* key) {
    const auto found = object.find(key);
    return found != object.end() && !found->is_null() && *found != false;
}

std::string textIn(const Json& object, const char* key) {
    const auto found = object.find(key);
    return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

} // namespace

void convertRecipe(Json& recipe) {
    const char* kind = isSet(recipe, "readings")           ? "readings"
                       : isSet(recipe, "replies")          ? "replies"
                       : isSet(recipe, "reference_column") ? "difference"
                                                           : "cycles";
    Json own = isSet(recipe, "readings") ? recipe["readings"] : Json::object();
    for (const char* key :
         {"period_ns", "reference_column", "reference_lead_ns", "reference_track", "stage"}) {
        if (isSet(recipe, key) && !isSet(recipe, "readings")) {
            own[key] = recipe[key];
        }
        recipe.erase(key);
    }
    recipe.erase("readings");
    recipe.erase("replies");
    recipe[kind] = std::move(own);
}

void convertSummary(Json& summary, const std::string& measurement, const Json& oldRecipe) {
    if (isSet(summary, "period_inferred")) {
        summary["period_source"] = "inferred";
    }
    if (isSet(oldRecipe, "replies") || isSet(summary, "responder") ||
        isSet(summary, "late_cycles")) {
        summary["group"] = isSet(summary, "responder") || measurement.ends_with("all responders");
    }
}

bool convertTrack(Json& info) {
    constexpr std::string_view counters = " counters";
    constexpr std::string_view on = " on ";
    const std::string name = textIn(info, "name");
    if (isSet(info, "observer") && textIn(info["observer"], "name").starts_with("Recorded in ")) {
        info["observer"]["attached"] = true;
    } else if (textIn(info, "clock") == "tai" && name.ends_with(counters) &&
               !isSet(info, "sender")) {
        info["log"] = {{"device", name.substr(0, name.size() - counters.size())}};
    } else if (name.starts_with("ptp4l on ") || name.starts_with("phc2sys on ")) {
        info["log"] = {{"device", name.substr(name.find(on) + on.size())},
                       {"clock_daemon", name.substr(0, name.find(on))}};
    } else {
        return false;
    }
    return true;
}

std::string currentName(std::string measurement) {
    for (const auto& [old, current] :
         {std::pair<std::string_view, const char*>("Request's way", "Forward delay"),
          {"Reply's way", "Reverse delay"},
          {" send stamps", " send timestamps"},
          {"between kernel stamps", "between kernel timestamps"},
          {"between NIC stamps", "between NIC timestamps"}}) {
        if (measurement.ends_with(old)) {
            measurement.replace(measurement.size() - old.size(), old.size(), current);
        }
    }
    return measurement;
}

} // namespace takt::format_1
