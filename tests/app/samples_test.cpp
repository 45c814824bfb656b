// Other people's real captures, which are not part of the project. TAKTLAB_SAMPLES names a folder
// of them with an expected.json.
#include "tests/support/catch.h"
#include "tests/support/takt.h"

using namespace takt::test;
using nlohmann::json;

namespace {

/// Cases that need what docs/formats.md lists as not read.
bool isBeyondUs(const json& args) {
    const std::string file = args[1];
    return args[0] != "analyze" || file.starts_with("logs/") ||
           file.starts_with("captures/profinet") || file.starts_with("captures/ptp");
}

void checkMeasurement(const json& measured, const json& expected) {
    for (const auto& [key, value] : expected.flatten().get<json::object_t>()) {
        CAPTURE(key);
        const json& found = measured.at(json::json_pointer(key));
        if (value.is_number_float()) {
            CHECK_THAT(found.get<double>(), near(value, 0.001));
        } else {
            CHECK(found == value);
        }
    }
}

} // namespace

TEST_CASE("real captures give their known answers") {
    const char* given = std::getenv("TAKTLAB_SAMPLES");
    const std::filesystem::path folder =
        given != nullptr ? given : sourceDir() / "../shared/samples";
    SKIP_UNLESS(exists(folder / "expected.json"), "there are no samples in " + folder.string());

    const Takt takt;
    for (const json& expected : json::parse(readFile(folder / "expected.json"))) {
        if (isBeyondUs(expected["args"])) {
            continue;
        }
        std::vector<std::string> words = expected["args"];
        CAPTURE(words);
        words[1] = folder / words[1];
        const json result = takt.json(words);
        if (expected.contains("frames")) {
            CHECK(result["frames"] == expected["frames"]);
        }
        if (expected.contains("measurements")) {
            CHECK(result["measurements"].size() == expected["measurements"]);
        }
        if (expected.contains("measurement")) {
            checkMeasurement(result["measurements"].at(0), expected["measurement"]);
        }
    }
}
