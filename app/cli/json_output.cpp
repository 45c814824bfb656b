#include "app/cli/json_output.h"

#include "core/model/json.h"
#include "core/model/units.h"
#include "core/tables/comparison.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

void print(const Json& json) {
    fmt::print("{}\n", jsonText(json, 2));
}

Json measurementJson(const Measurement& measurement) {
    Json json{{"name", measurement.name},
              {"metric", metricKey(measurement.metric)},
              {"interface", orNull(measurement.interface)},
              {"protocol", orNull(measurement.protocol)}};
    json.update(toJson(measurement.summary));
    // Not an empty list, which would say that they were looked for.
    json["patterns"] = nullptr;
    return json;
}

Json runHeadJson(const Run& run) {
    return {{"id", run.id ? Json(number(*run.id)) : Json()},
            {"name", run.name},
            {"state", stateKey(run.state)},
            {"origin", originKey(run.origin)},
            {"created", run.id ? Json(formatDate(run.created)) : Json()},
            {"source", run.source},
            {"tags", run.tags},
            {"frames", orNull(run.frames)}};
}

} // namespace

void printRunJson(const Run& run, std::span<const OtherStream> otherStreams) {
    Json json = runHeadJson(run);
    json["setup"] = run.setup;
    json["warnings"] = allWarnings(run);
    Json measurements = Json::array();
    for (const Measurement& measurement : run.measurements) {
        measurements.push_back(measurementJson(measurement));
    }
    json["measurements"] = std::move(measurements);
    Json others = Json::array();
    for (const OtherStream& stream : otherStreams) {
        others.push_back(
            {{"name", stream.name}, {"interface", stream.interface}, {"frames", stream.frames}});
    }
    json["other_streams"] = std::move(others);
    print(json);
}

void printRunListJson(std::span<const Run> runs) {
    Json list = Json::array();
    for (const Run& run : runs) {
        Json& json = list.emplace_back(runHeadJson(run));
        json["warnings"] = allWarnings(run);
        json["measurement"] =
            run.measurements.empty() ? Json() : measurementJson(run.measurements[0]);
    }
    print({{"runs", list}});
}

void printComparisonJson(std::span<const Picked> runs, const std::optional<std::string>& file) {
    Json list = Json::array();
    for (const Picked& picked : runs) {
        list.emplace_back(runHeadJson(picked.run))["measurement"] =
            measurementJson(picked.measurement());
    }
    Json json{{"runs", list}, {"notes", comparisonNotes(runs)}, {"warnings", warningsAbout(runs)}};
    if (file) {
        json["file"] = *file;
    }
    print(json);
}

} // namespace takt::cli
