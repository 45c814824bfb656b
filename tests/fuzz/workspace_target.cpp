#include "core/measure/verdict/verdict.h"
#include "core/model/error.h"
#include "core/model/json.h"
#include "core/model/json_reading.h"
#include "tests/fuzz/targets.h"

namespace takt::fuzz {
namespace {

template <typename Value>
Value readBack(const Json& all, const char* key, Value (*read)(std::string_view)) {
    Value value = all.contains(key) ? read(jsonText(all.at(key))) : Value();
    const Json written = toJson(value);
    expect(toJson(read(jsonText(written))) == written, "what is stored reads back");
    return value;
}

} // namespace

/// One object that holds a workspace's columns of JSON, each by its name.
void workspace(std::string_view input) {
    Run run{.state = RunState::complete};
    try {
        const Json all = Json::parse(input);
        readBack(all, "info", trackInfoFromJson);
        readBack(all, "spike", spikeFromJson);
        if (all.contains("setup")) {
            readSetup(jsonText(all.at("setup")), run);
            expect(!setupText(run).empty(), "settings that passed their check can be read");
        }
        run.limits = readBack(all, "limits", limitsFromJson);
        run.measurements.push_back({.recipe = readBack(all, "recipe", recipeFromJson),
                                    .summary = readBack(all, "summary", summaryFromJson)});
    } catch (const Json::exception& error) {

        throw InputError(error.what());
    }
    verdictOf(run);
    allWarnings(run);
}

} // namespace takt::fuzz
