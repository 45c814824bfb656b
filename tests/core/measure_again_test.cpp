#include "core/import/delay.h"
#include "core/import/import_file.h"
#include "core/import/measure_again.h"
#include "core/measure/measure.h"
#include "core/model/json.h"
#include "core/model/json_reading.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <random>
#include <set>

using namespace takt;
using namespace takt::test;

namespace {

/// One of each file that the fuzzers start from, and captures that lose frames at random.
std::vector<RunData> everyKindOfRun(std::mt19937_64& random) {
    std::vector<RunData> runs;
    for (const char* kind : {"recording", "results", "csv"}) {
        const std::filesystem::directory_iterator folder(sourceDir() / "tests/fuzz/inputs" / kind);
        for (const auto& file : std::set(begin(folder), end(folder))) {
            try {
                runs.push_back(importFile(file.path(), {}));
            } catch (const InputError&) {
                // Some seeds are there to be refused.
                continue;
            }
        }
    }
    const TempDir folder;
    Records records = narrowRecords(3000);
    writeFile(folder / "earlier.pcap", pcapFile(records));
    std::erase_if(records, [&](const auto&) { return random() % 100 == 0; });
    writeFile(folder / "later.pcap", pcapFile(records));
    runs.push_back(importFile(folder / "later.pcap", {}));
    runs.push_back(importFile(folder / "later.pcap", {.periodNs = 1'000'001}));
    runs.push_back(measureDelay(folder / "earlier.pcap", folder / "later.pcap", {}).data);
    return runs;
}

/// As a workspace gives it back after the analysis has changed.
RunData storedAndStale(RunData data) {
    for (Measurement& each : data.run.measurements) {
        each.summary = summaryFromJson(storedText(toJson(each.summary)));
        if (each.recipe) {
            each.recipe = recipeFromJson(storedText(toJson(*each.recipe)));
            each.summary.statistics = {};
        }
    }
    return data;
}

} // namespace

TEST_CASE("property: measuring any kind of run again leaves its summaries equal") {
    std::mt19937_64 random(GENERATE(1U, 2U, 3U));
    std::set<std::size_t> kinds;
    for (RunData& data : everyKindOfRun(random)) {
        INFO(data.run.source);
        const auto warmUp = static_cast<Nanos>(random() % 3) * 2'000'000;
        for (Measurement& each : data.run.measurements) {
            if (warmUp > 0 && each.backing() == Backing::times) {
                readjust(data.tracks, each, {.warmUp = warmUp});
            }
        }
        RunData again = storedAndStale(data);
        measureAgain(again);
        REQUIRE(again.run.measurements.size() == data.run.measurements.size());
        for (std::size_t index = 0; index < data.run.measurements.size(); ++index) {
            const Measurement& first = data.run.measurements[index];
            const Measurement& second = again.run.measurements[index];
            INFO(first.name << ": " << toJson(first.summary) << " against "
                            << toJson(second.summary));
            CHECK(second.name == first.name);
            CHECK(second.summary == first.summary);
            CHECK(second.notices == first.notices);
            kinds.insert(first.recipe ? first.recipe->kind.index() : std::variant_npos);
        }
    }
    CHECK(kinds.size() == std::variant_size_v<Recipe::Kind> + 1);
}
