// Emulated files of format 1, which every later version must open. The numbers are those that the
// version which made them gave.
#include "tests/faults/support/fault_lab.h"

using namespace takt::test;

namespace {

struct Format1 : Takt {
    Format1() { writeFile(workspace(), readFile(fixture("workspace.taktlab"))); }

    static std::string fixture(const char* name) {
        return sourceDir() / "tests/fixtures/format-1" / name;
    }
    static Json figures(const Json& run) {
        const Json& all = run.at("measurements").at(0).at("stats_ns");
        return {run.at("state"), all.at("count"), all.at("min"), all.at("p99"), all.at("max")};
    }
    const Json recorded{"complete", 199, -396'436, 13'788, 395'908};
};

} // namespace

TEST_CASE_METHOD(Format1,
                 "a workspace of format 1 opens with its samples, labels, bin and figure") {
    const Json etf = json({"show", "etf"});
    CHECK(figures(etf) == Json{"complete", 4199, -10'672, 3536, 10'684});
    CHECK(etf["origin"] == "emulated");
    CHECK(etf["notes"] == "A note");
    CHECK(etf["tags"]["place"] == "試験");
    CHECK(etf["setup"]["delta_ns"] == "150000");
    CHECK(etf["streams"][0]["fates"]["on_wire"] == 4200);
    CHECK(figures(json({"show", "echo"})) == Json{"complete", 150, 153'812, 168'780, 168'780});
    CHECK(figures(json({"show", "recording"})) == recorded);
    CHECK(figures(json({"show", "killed"})) == Json{"partial", 1973, -126'948, 27'304, 126'936});
    CHECK(figures(json({"show", "watched"})) == Json{"partial", 1008, -36'320, 5092, 36'052});

    json({"export", "etf", "-o", path("etf.csv")});
    CHECK_THAT(readFile(path("etf.csv")), contains("\n1798369593648875064,2,2160,") &&
                                              contains("\n1798369597846872688,4200,-224,"));
    json({"adjust", "echo", "--reset"});
    CHECK(json({"show", "echo"})["measurements"][0]["stats_ns"]["count"] == 200);
    json({"plot", "--figure", "Figure", "-o", path("figure.svg")});
    CHECK_THAT(readFile(path("figure.svg")), contains("etf (emulated"));
    json({"delete", "--undo"});
    CHECK(figures(json({"show", "binned"})) == recorded);
    CHECK(integrityOf(workspace()) == "ok|");
}

TEST_CASE_METHOD(Format1, "a probe's recording of format 1 is read") {
    json({"import", fixture("recording.takt"), "--name", "again"});
    CHECK(figures(json({"show", "again"})) == recorded);
}
