#include "core/measure/verdict/trust.h"
#include "core/tables/comparison.h"
#include "core/tables/table_text.h"
#include "core/workbench/run_search.h"
#include "tests/support/catch.h"

using namespace takt;
using namespace takt::test;

namespace {

std::string compared(const std::string& name, TableFormat format, Origin origin = {}) {
    const Summary summary{.frames = 60'000, .statistics = {.min = -11'210, .mean = 6.04}};
    const Picked run{{.name = name, .origin = origin, .measurements = {{.summary = summary}}}};
    return tableText(comparisonTable({&run, 1}), format);
}

} // namespace

TEST_CASE("CSV has unrounded numbers, and leaves empty what is unknown") {
    CHECK(compared("ETF", TableFormat::csv) == "Period deviation,ETF\n"
                                               "Mean (ns),6.04\n"
                                               "Max (ns),\n"
                                               "Min (ns),-11210\n"
                                               "Peak-to-peak (ns),\n"
                                               "Standard deviation (ns),\n"
                                               "Frames,60000\n"
                                               "Lost,\n");
}

TEST_CASE("a run's name stays text in every format") {
    CHECK_THAT(compared("=SUM(1,\"2\")", TableFormat::csv), contains(",\"'=SUM(1,\"\"2\"\")\"\n"));
    CHECK_THAT(compared("a|<b>*c", TableFormat::markdown), contains("a\\|&lt;b>\\*c"));
    CHECK_THAT(compared("\\input{x} 5% a_b", TableFormat::latex),
               contains("\\textbackslash{}input\\{x\\} 5\\% a\\_b"));
    CHECK_THAT(compared("a\n\x1b[2J", TableFormat::text), contains("a  [2J"));
}

TEST_CASE("every format labels data that was not measured") {
    for (const TableFormat format :
         {TableFormat::text, TableFormat::csv, TableFormat::markdown, TableFormat::latex}) {
        CHECK_THAT(compared("ETF", format, Origin::emulated), contains("ETF (emulated)"));
    }
}

TEST_CASE("the trust card names each doubt, and claims nothing that is not known") {
    const auto card = [](const Run& run) {
        KeyValues facts;
        for (const Fact& fact : trustFacts({run})) {
            facts[fact.label] = (fact.alarming ? "! " : "") + fact.value;
        }
        return facts;
    };
    Run run{.measurements = {
                {.recipe = Recipe{.timeColumn = "time"},
                 .summary = {.resolution = 1000, .statistics = {.count = 999, .range = 2000}}}}};
    KeyValues facts = card(run);
    CHECK(facts["Timestamp source"] == "unknown: the file does not say");
    CHECK(facts["Timestamp resolution"] == "! 1 µs: too coarse for this spread");
    CHECK(facts["Capture drops"] == "unknown: not reported");
    CHECK(facts["Loss"] == "unknown: no counter");
    CHECK(facts["Percentiles"] == "! reliable up to p90, from 999 samples");

    run.provenance.captureDrops = 3;
    run.settings = {{"a", "ptp4l", "locked", "lock lost"},
                    {"a", "governor", "performance", "powersave", "performance"}};
    run.measurements[0].summary.statistics.count = 100'000;
    facts = card(run);
    CHECK(facts["Capture drops"] == "! 3");
    CHECK(facts["Clock sync"] == "! a.ptp4l lock lost");
    CHECK(facts["Settings"] == "! not held: a.governor, a.ptp4l");
    CHECK(facts["Percentiles"] == "reliable up to p99.99, from 100,000 samples");
}

TEST_CASE("a search looks in the field that it names") {
    const Run run{.name = "ETF 10.0.0.1:7788",
                  .created = 1'798'156'800 * nanosPerSecond,
                  .tags = {{"load", "rx-200"}},
                  .settings = {{"talker", "host", "pi4"}, {"talker", "kernel", "6.1.0-rt #1"}}};
    for (const char* terms :
         {"", "etf RT", "device:talker", "device:PI4", "1:7788", "tag:rx", "load=RX-200",
          "kernel:\"rt #1\"", "date:2026-12-25", "from:2026-12 until:2026"}) {
        CAPTURE(terms);
        CHECK(RunSearch(terms).matches(run));
    }
    for (const char* terms :
         {"etf normal", "name:pi4", "load=rx", "kernel:etf", "from:2026-12-26", "until:2026-11"}) {
        CAPTURE(terms);
        CHECK_FALSE(RunSearch(terms).matches(run));
    }
}
