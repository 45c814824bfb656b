// Runs that await their analysis, and runs that are sent from the window.
#include "tests/app/workbench_window.h"
#include "tests/support/catch.h"
#include "tests/support/workspace_file.h"

#include "core/measure/verdict/verdict.h"

#include <QTest>

using namespace takt;
using namespace takt::test;

TEST_CASE_METHOD(StockedWindow,
                 "a run is analysed after its devices are put back, or later if that is stopped") {
    window.reset();
    writeFile(
        folder / "plan.toml",
        "name = 'wake'\ndevices.here.local = true\nlimits.require = ['max<=1000s']\n[test]\nkind = "
        "'wakeup'\nsender = 'here'\nperiod = '1ms'\ncount = 200");
    std::string lastStep;
    const lab::Listener listener{.onStep = [&](const std::string& step) { lastStep = step; },
                                 .onAnalysis =
                                     [&] {
                                         CHECK(lastStep == "Putting the devices back");
                                         CHECK(workbench.runs().at(0).state == RunState::running);
                                         CHECK(query(workbench.path(), "SELECT state FROM runs") ==
                                               "complete|");
                                         const std::stop_source stop;
                                         stop.request_stop();
                                         return Progress(stop.get_token());
                                     }};
    const lab::Outcome outcome =
        workbench.runPlan(lab::readPlan(folder / "plan.toml"), false, listener, {});
    CHECK(outcome.stopped);
    for (const Run& run : {outcome.runs.at(0), workbench.runs().at(0)}) {
        CHECK(runLabel(run) == "wake (not analysed yet)");
        CHECK(run.frames == 200);
        CHECK(verdictOf(run).value().result == Verdict::Result::inconclusive);
    }

    reopen();
    figure("Histogram");
    const Run done = workbench.runs().at(0);
    CHECK(runLabel(done) == "wake");
    CHECK(done.measurements.at(0).summary.statistics.count == 200);
    CHECK(verdictOf(done).value().result == Verdict::Result::pass);
}

TEST_CASE_METHOD(StockedWindow,
                 "old runs are listed at once, and analysed once, in the background") {
    window.reset();
    store("first", spiked(200, 100));
    store("second", spiked(200, 400));
    query(workbench.path(), "UPDATE measurements SET analysis_version = 1");
    const auto revisions = [&] { return query(workbench.path(), "SELECT revision FROM runs"); };
    CHECK(workbench.runs().at(1).measurements.empty());

    // Another program is at it, for as long as this test likes.
    std::shared_ptr<RunLock> other =
        Workspace::openOrCreate(workbench.path()).claimAnalysis(RunId{2}, {});
    for (int opening = 0; opening < 2; ++opening) {
        reopen();
        part<QWidget>("Analysis");
        CHECK(names() == std::vector<std::string>{"first", "second"});
    }
    click("Cancel");
    awaitStatus("Cancelled");
    CHECK(revisions() == "0|0|");

    other.reset();
    trigger("Look for new runs");
    figure("Histogram");
    waitUntil([&] { return revisions() == "1|1|"; });
    reopen();
    figure("Histogram");
    CHECK(revisions() == "1|1|");
}

TEST_CASE_METHOD(StockedWindow, "the selected runs go to a file, which another window takes in") {
    for (const char* name : {"first", "second", "third"}) {
        store(name, spiked(200, 100));
    }
    trigger("Look for new runs");
    waitUntil([&] { return listed().size() == 3; });
    clickRun(0);
    clickRun(2, Qt::ControlModifier);
    trigger("Export the selected runs…");
    chooseFile(folder / "two");
    awaitStatus("Wrote 2 runs");
    trigger("Save a copy of the workspace…");
    chooseFile(folder / "all");
    awaitStatus("Wrote 3 runs");
    window.reset();

    StockedWindow colleague;
    colleague.drop({folder / "two.taktlab"});
    waitUntil([&] { return colleague.workbench.runs().size() == 2; });
    colleague.drop({folder / "all.taktlab"});
    waitUntil([&] { return colleague.listed().size() == 3; });
    CHECK(colleague.names() == std::vector<std::string>{"first", "second", "third"});
}
