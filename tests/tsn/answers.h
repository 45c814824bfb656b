// Parts of what `takt --json` prints.
#pragma once

#include "tests/support/catch.h"
#include "tests/support/takt.h"

namespace takt::test {

using Json = nlohmann::json;

/// Those whose field has that value.
inline std::vector<Json> those(const Json& all, const char* field, const Json& value) {
    std::vector<Json> found;
    std::copy_if(all.begin(), all.end(), std::back_inserter(found),
                 [&](const Json& each) { return each.at(field) == value; });
    return found;
}

inline Json measurementOf(const Json& run, const char* metric, std::size_t which = 0) {
    return those(run["measurements"], "metric", metric).at(which);
}

/// These fields of each, as an array of arrays.
inline Json fieldsOf(const Json& all, std::initializer_list<const char*> fields) {
    Json rows = Json::array();
    for (const Json& each : all) {
        Json& row = rows.emplace_back(Json::array());
        for (const char* field : fields) {
            row.push_back(each.at(field));
        }
    }
    return rows;
}

inline Json eventsOf(const Json& run, const char* kind, std::initializer_list<const char*> fields) {
    return fieldsOf(those(run["events"], "kind", kind), fields);
}

inline bool hasNotice(const Json& owner, const char* code) {
    return !those(owner["notices"], "code", code).empty();
}

inline void checkRange(const Json& measurement, double least, double most, double within = 1) {
    INFO(measurement["name"]);
    CHECK_THAT(measurement["stats_ns"]["min"].get<double>(), near(least, within));
    CHECK_THAT(measurement["stats_ns"]["max"].get<double>(), near(most, within));
}

} // namespace takt::test
