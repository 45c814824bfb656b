// Emulated files of format 2, which every later version must open. The numbers are those that the
// version which made them gave.
#include "tests/faults/support/fault_lab.h"

using namespace takt::test;

namespace {

std::string format2File(const std::string& name) {
    return sourceDir() / "tests/fixtures/format-2" / name;
}

struct Format2 : Takt {
    Format2() { writeFile(workspace(), readFile(format2File("workspace.taktlab"))); }

    Json statisticsOf(const std::string& name) const {
        const Json run = json({"show", name});
        const Json& all = run.at("measurements").at(0).at("stats_ns");
        return {run.at("state"), all.at("count"), all.at("min"), all.at("p99"), all.at("max")};
    }
    const Json recorded{"complete", 199, -394'204, 17'636, 394'216};
};

} // namespace

TEST_CASE_METHOD(Format2,
                 "a workspace of format 2 opens with its samples, labels, bin and figure") {
    CHECK(statisticsOf("etf") == Json{"complete", 4196, -45'880, 5548, 46'012});
    CHECK(statisticsOf("echo") == Json{"complete", 150, 153'876, 168'844, 168'844});
    CHECK(statisticsOf("recording") == recorded);
    CHECK(statisticsOf("killed") == Json{"partial", 1971, -9060, 5392, 7684});
    CHECK(statisticsOf("watched") == Json{"partial", 1010, -6128, 3796, 6128});
    const Json etf = json({"show", "etf"});
    CHECK(etf["notes"] == "A note");
    CHECK(etf["tags"]["place"] == "試験");
    CHECK(etf["measurements"][0]["lost"] == 3);

    json({"adjust", "echo", "--reset"});
    CHECK(statisticsOf("echo")[1] == 200);
    json({"plot", "--figure", "Figure", "-o", path("figure.svg")});
    CHECK_THAT(readFile(path("figure.svg")), contains("etf (emulated"));
    json({"delete", "--undo"});
    CHECK(statisticsOf("binned") == recorded);
    CHECK(integrityOf(workspace()) == "ok|");
}

TEST_CASE_METHOD(Format2, "an observed run of format 2 keeps its limits, causes and spikes") {
    CHECK(statisticsOf("observed") == Json{"complete", 1399, -967'096, 116'724, 2'597'220});
    const Json run = json({"show", "observed"});
    CHECK(run["verdict"]["result"] == "pass");
    CHECK(run["causes"]["late_cycles"] == 2);
    const Json& spike = run["spikes"].at(0);
    CHECK(spike["late_ns"] == 2'597'220);
    CHECK(spike["blame"]["cause"] == "slept");
    CHECK(spike["frames"].size() == 17);
    CHECK_FALSE(spike["timeline"].empty());
}

TEST_CASE_METHOD(Format2, "a probe's recording of format 2 is read") {
    json({"import", format2File("recording.takt"), "--name", "again"});
    CHECK(statisticsOf("again") == recorded);
}
