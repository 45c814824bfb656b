// Other people's real captures, which are not part of the project. TAKTLAB_SAMPLES names a folder
// of them with an expected.json.
#include "tests/support/catch.h"
#include "tests/support/takt.h"

using namespace takt::test;
using nlohmann::json;

namespace {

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
        std::vector<std::string> words = expected["args"];
        CAPTURE(words);
        for (std::string& word : words) {
            word = is_regular_file(folder / word) ? (folder / word).string() : word;
        }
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
