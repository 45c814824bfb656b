#include "core/tables/comparison.h"
#include "core/tables/table_text.h"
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
                                               "Max − min (ns),\n"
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
