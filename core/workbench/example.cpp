#include "core/workbench/example.h"

#include "core/import/import_file.h"
#include "core/model/json.h"
#include "core/model/json_reading.h"
#include "core/workbench/locations.h"

#include <fmt/core.h>

#include <fstream>

namespace takt {

namespace {

Settings settingsIn(const Json& run) {
    Settings settings;
    for (const auto& [key, value] : run.at("setup").get<KeyValues>()) {
        settings.set("", key, value);
    }
    return settings;
}

} // namespace

std::vector<RunData> exampleRuns(const Progress& progress) {
    const std::filesystem::path path = resourceDir() / "studies/study-a.json";
    std::ifstream file(path);
    if (!file) {
        throw SystemError(
            fmt::format("The example is not installed: cannot read {}.", path.string()));
    }
    const Json study = Json::parse(file);

    std::vector<RunData> runs;
    const Json& recordings = study.at("emulated");
    for (const Json& recording : recordings) {
        const auto capture = resourceDir() / recording.at("file").get<std::string>();
        RunData& data = runs.emplace_back(
            importFile(capture, {}, progress.step(runs.size(), recordings.size())));
        data.run.name = recording.at("name");
        data.run.origin = Origin::emulated;
        data.run.settings = settingsIn(recording);
        data.run.provenance = {};
    }
    for (const Json& result : study.at("published")) {
        runs.push_back({.run = {.name = result.at("name"),
                                .origin = Origin::published,
                                .source = study.at("publication"),
                                .settings = settingsIn(result),
                                .measurements = {{.name = "Frames on the wire",
                                                  .summary = summaryFromJson(
                                                      jsonText(result.at("summary")))}}}});
    }
    for (RunData& data : runs) {
        data.run.tags.insert(exampleTag);
        data.run.provenance.isExample = true;
    }
    return runs;
}

} // namespace takt
