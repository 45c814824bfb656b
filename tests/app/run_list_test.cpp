#include "tests/app/workbench_window.h"
#include "tests/support/catch.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTest>
#include <QTreeView>

using namespace takt;
using namespace takt::test;
using Names = std::vector<std::string>;

namespace {

struct Nightly : StockedWindow {
    Nightly() {
        for (const auto& [night, kernel] : {std::pair("monday", "6.1"), {"tuesday", "6.6"}}) {
            for (const std::string load : {"idle", "rx"}) {
                store(
                    load, spiked(200, load == "rx" && kernel == std::string("6.6") ? 9000 : 100),
                    {{"plan", "Nightly"}, {"campaign", night}, {"load", load}, {"kernel", kernel}},
                    CampaignPlace{
                        .plan = "Nightly", .started = night, .coordinates = {{"load", load}}});
            }
        }
        store("old capture", spiked(200, 400));
        trigger("Look for new runs");
        waitUntil([&] { return listed().size() == 5; });
    }
};

} // namespace

TEST_CASE_METHOD(Nightly, "runs are grouped by campaign, searched and sorted") {
    QAbstractItemModel& model = *part<QTreeView>("Runs").model();
    const QAbstractItemModelTester tester(&model,
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    REQUIRE(model.rowCount() == 3);
    CHECK(model.index(1, 0).data(Qt::UserRole) == "2 runs · tuesday");
    CHECK(model.index(2, 0).data() == "Imported");

    type("Search", "kernel:6.6 RX");
    CHECK(names() == Names{"rx"});
    CHECK_THAT(label("Number of runs"), contains("1 of 5 runs"));
    type("Search", "until:2020");
    CHECK(names().empty());
    type("Search", "from:25.12.");
    CHECK_THAT(banner("Search problem"), contains("not a date such as"));

    type("Search", "");
    choose("Sort", "Worst first");
    CHECK(names() == Names{"rx", "idle", "old capture", "idle", "rx"});
    click("Campaigns");
    CHECK(names() == Names{"rx", "old capture", "idle", "rx", "idle"});
}

TEST_CASE_METHOD(StockedWindow, "a monitor's rounds are one group") {
    for (const char* round : {"monday", "tuesday"}) {
        store("watch", spiked(200, 100), {},
              CampaignPlace{.plan = "Watch", .started = round, .round = Round{"Watch"}});
    }
    trigger("Look for new runs");
    waitUntil([&] { return listed().size() == 2; });
    CHECK(part<QTreeView>("Runs").model()->index(0, 0).data(Qt::UserRole) == "2 runs · monitor");
    CHECK_THAT(names().at(0), Catch::Matchers::Matches("..-.. ..:.. · watch"));
}

TEST_CASE_METHOD(Nightly,
                 "the run that got worse is set against its predecessor, with what differed") {
    choose("Sort", "Worst first");
    clickRun(0);
    trigger("Compare with the previous of its name");

    CHECK_THAT(banner("Notes"), contains("differs in: kernel (tag) (6.1 → 6.6)"));
    CHECK(cell("Comparison table", 3, 0) == "180");
    CHECK(cell("Comparison table", 3, 1) == "17,980");
    CHECK(cell("Comparison table", 3, 2) == "+17,800");
    CHECK(cell("Comparison table", 3, 3) == "99.89");
    choose("Kind of table", "Set-up differences");
    CHECK(cell("Set-up differences", 0, 2) == "6.6");
}

TEST_CASE_METHOD(Nightly,
                 "a group is ticked at once, and any two tags make a grid against a baseline") {
    auto& list = part<QTreeView>("Runs");
    for (const int group : {0, 1}) {
        list.setCurrentIndex(list.model()->index(group, 0));
        QTest::keyClick(&list, Qt::Key_Space);
    }
    trigger("Compare");
    choose("Kind of table", "Grid by tags");
    choose("Rows", "kernel");
    choose("Columns", "load");
    choose("Baseline", "Against rx (generated) #2");
    CHECK_THAT(cell("Grid", 1, 1), contains("+17.8 µs, × 99.89"));
    CHECK(figure("Comparison figure").panels.size() == 2);
}

TEST_CASE_METHOD(
    Nightly, "runs are renamed, tagged and noted, and what is being typed is saved at the close") {
    clickRun(4);
    trigger("Rename…");
    type("New name", " ");
    click("Rename");
    CHECK(banner("Problem") == "A name cannot be empty.");
    type("New name", "<i>new");
    click("Rename");
    awaitLabel("Run name", "<i>new");

    clickRun(0, Qt::ControlModifier);
    trigger("Tags…");
    QTest::keyClicks(&part<QPlainTextEdit>("Tags"), " board = 7");
    click("Set");
    waitUntil([&] { return part<QPlainTextEdit>("Run's tags").toPlainText().contains("board=7"); });
    CHECK(workbench.find("1").tags.size() == 5);
    CHECK(workbench.find("<i>new").tags == KeyValues{{"board", "7"}});

    click("Add tags or notes");
    QTest::keyClicks(&part<QPlainTextEdit>("Run's notes"), "fan was off");
    reopen();
    type("Search", "\"fan was\"");
    CHECK(names() == Names{"idle"});
}

TEST_CASE_METHOD(Nightly, "deleting can be undone, until the trash is emptied") {
    clickRun(0);
    clickRun(1, Qt::ShiftModifier);
    trigger("Delete");
    awaitStatus("Deleted 2 runs");
    CHECK(names() == Names{"idle", "rx", "old capture"});
    CHECK(label("Run name").empty());

    trigger("Undo delete");
    awaitStatus("Brought back 2 runs");
    CHECK(listed().size() == 5);
    CHECK(figure("Histogram").panels.size() == 1);

    trigger("Delete");
    awaitStatus("Deleted 1 run");
    trigger("Empty the trash…");
    click("Erase");
    awaitStatus("The trash is empty");
    trigger("Undo delete");
    awaitStatus("There is no deletion");
    CHECK(workbench.runs().size() == 4);
}

TEST_CASE_METHOD(StockedWindow, "a comparison's headings keep only what tells its runs apart") {
    store("Study, rt, idle", spiked(200, 100));
    store("Study, rt, busy", spiked(200, 100));
    trigger("Look for new runs");
    waitUntil([&] { return listed().size() == 2; });
    for (const int place : {0, 1}) {
        clickRun(place);
        QTest::keyClick(&part<QWidget>("Runs"), Qt::Key_Space);
    }
    trigger("Compare");
    const QAbstractItemModel& table = *part<QTableView>("Comparison table").model();
    waitUntil([&] { return table.columnCount() == 2; });
    CHECK(table.headerData(0, Qt::Horizontal).toString().section('\n', 0, 0) == "idle");
    CHECK(table.headerData(1, Qt::Horizontal, Qt::ToolTipRole)
              .toString()
              .contains("Study, rt, busy"));
}

TEST_CASE_METHOD(Nightly, "the toolbar reports the selected run, and not the one before it") {
    for (const int place : {0, 4}) {
        clickRun(place);
        trigger("Make report");
        for (int each = 0; each < listed().size(); ++each) {
            CHECK((listed().at(each).data(Qt::CheckStateRole) == Qt::Checked) == (each == place));
        }
    }
}
