#include "tests/app/workbench_window.h"
#include "tests/support/catch.h"
#include "tests/support/watch_runs.h"

#include <QTest>

using namespace takt;
using namespace takt::test;

TEST_CASE_METHOD(StockedWindow, "a pattern is marked, and a click on it folds the run") {
    store("run",
          probeRecords(20'000, [](std::int64_t n) { return n % 1500 == 100 ? 8000 : n * n % 97; }));
    trigger("Look for new runs");
    CHECK(figure("Time plot").panels[0].curves.at(1).points.size() == 14);
    showTab("Patterns (1)");
    CHECK(cell("Recurring patterns", 0, 0) == "1.5 s");
    clickCell("Recurring patterns", 0);
    waitUntil([&] { return figure("Time plot").panels[0].title.ends_with("folded at 1.5 s"); });

    click("Limits…");
    type("Limits", "abs_max<=5us; lost<=0");
    click("Check");
    awaitLabel("Verdict", "fail: abs_max is");
    CHECK_THAT(listed().at(0).data(Qt::AccessibleDescriptionRole).toString().toStdString(),
               contains("FAIL"));
}

TEST_CASE_METHOD(StockedWindow, "a click on a traced spike shows what ran") {
    store("run", spiked(2000, 400'000));
    Workspace workspace = Workspace::openOrCreate(workbench.path());
    RunData data{workbench.find("1"),
                 workspace.tracks(RunId{1}),
                 {{.frame = 1001,
                   .time = nanosPerSecond,
                   .device = "talker",
                   .cpu = 0,
                   .late = 400'000,
                   .slices = {{-1000, 390'000, Holder::task, "hog"},
                              {390'000, 400'000, Holder::probe, "takt-probe"}}}}};
    data.run.provenance.traceThreshold = 100'000;
    workspace.save({&data, 1});
    trigger("Look for new runs");
    figure("Time plot");
    gui::PlotPointer& pointer = part<gui::FigureView>("Time plot").pointer();
    QTest::mouseClick(&pointer, Qt::LeftButton, {},
                      {pointer.width() * 11 / 20, pointer.height() / 4});
    waitUntil([&] {
        const auto& notes = figure("Time plot").notes;
        return !notes.empty() && notes[0].starts_with("Frame 1,001");
    });
    CHECK_THAT(figure("Time plot").notes[0], contains("the task hog took 390 µs"));
}

TEST_CASE_METHOD(StockedWindow, "the Monitor page follows the watches of other processes") {
    trigger("Monitor");
    waitUntil([&] {
        return part<gui::FigureView>("Maxima").message().contains("Monitor on its schedule");
    });
    storeWatch(workbench.path(), "Pair 1", 20, timeNow());
    storeWatch(workbench.path(), "Pair 2", 1, timeNow());
    trigger("Look for new runs");
    awaitLabel("Max of maxima", "987.7 µs");
    CHECK(label("Runs with warnings") == "1");
    const Panel maxima = figure("Maxima").panels.at(0);
    CHECK(maxima.curves[0].points.size() == std::size_t{2} * 3 * 36);
    CHECK(maxima.x.deadlines.at(0).label == "1: kernel");
    CHECK(figure("Maxima").panels.at(1).curves.size() == 2);
    choose("Time shown", "The last year");
    awaitLabel("Cycles", "432,000,000");
    click("Export…");
    chooseFile(folder / "watch.html");
    awaitStatus("Wrote");
    CHECK_THAT(readFile(folder / "watch.html"), contains("Pair 2 (generated). The last week"));
    click("Worst run");
    awaitLabel("Max", "987.7 µs");
    waitUntil([&] { return cell("Worst frames", 0, 3) == "987.654"; });
}

TEST_CASE_METHOD(StockedWindow, "the Monitor page tells failed runs from an idle monitor") {
    std::vector<RunData> failed{{{.name = "watch",
                                  .state = RunState::failed,
                                  .created = timeNow(),
                                  .campaign = CampaignPlace{.round = Round{"watch"}}}}};
    Workspace::openOrCreate(workbench.path()).save(failed);
    trigger("Monitor");
    trigger("Look for new runs");
    const auto& maxima = part<gui::FigureView>("Maxima");
    waitUntil([&] { return maxima.message().contains("but no samples"); });
    CHECK(maxima.message().contains("1 run"));
}
