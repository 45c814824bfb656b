#include "app/gui/shared/banner.h"
#include "tests/app/window.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QStatusBar>
#include <QTableView>
#include <QTest>
#include <qcustomplot.h>

#include <sys/stat.h>

#include <fstream>

using namespace takt;
using namespace takt::test;

TEST_CASE_METHOD(Window, "the empty window leads to the example's comparison and a figure") {
    click("Show the example");
    CHECK(figure("Comparison figure").panels.at(0).curves.size() == 2);

    QAbstractItemModel& table = *part<QTableView>("Comparison table").model();
    const QAbstractItemModelTester tester(&table,
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    CHECK(table.headerData(0, Qt::Horizontal).toString() == "ETF\n(emulated)");
    CHECK(table.headerData(2, Qt::Horizontal).toString() == "Study A ETF\n(published)");
    CHECK(table.headerData(3, Qt::Vertical).toString() == "Max − min (ns)");
    CHECK(table.index(3, 2).data().toString() == "55");

    const std::string path = folder / GENERATE("f.pdf", "f.svg", "f.png");
    click("Export figure…");
    chooseFile(path);
    waitUntil([&] { return window->statusBar()->currentMessage().startsWith("Wrote"); });
    CHECK(readFile(path).size() > 1000);
}

TEST_CASE_METHOD(Window, "a dropped capture is measured, and a bad file beside it is named") {
    writeFile(folder / "<b>etf.pcap", pcapFile(narrowRecords(5000)));
    writeFile(folder / "notes.txt", "Dear reader");
    drop({folder / "notes.txt", folder / "<b>etf.pcap"});

    CHECK(part<QLabel>("Max − min").text() == "55 ns");
    CHECK(part<QLabel>("Lost").text() == "0");
    CHECK(part<QLabel>("Run name").text() == "<b>etf");
    CHECK(part<QLabel>("Run name").textFormat() == Qt::PlainText);
    CHECK(figure("Histogram").panels.at(0).x.label == "Period deviation (ns)");
    CHECK_THAT(part<gui::Banner>("Problems").messages().join(' ').toStdString(),
               contains("notes.txt is not a pcap"));
    CHECK(workbench.runs().size() == 1);
}

TEST_CASE_METHOD(Window, "the wheel zooms the time plot, which shows the worst sample in view") {
    writeFile(folder / "spike",
              pcapFile(probeRecords(50'000, [](std::int64_t n) { return n == 25'000 ? 900 : 0; })));
    click("Open files…");
    chooseFile(folder / "spike");
    const double whole = figure("Time plot").panels.at(0).x.range.width();
    CHECK(figure("Time plot").panels[0].curves.at(0).extremes.at(1).y == 900);

    auto* plot = part<gui::FigureView>("Time plot").findChild<QCustomPlot*>();
    const QPoint middle = plot->axisRect()->center();
    QWheelEvent wheel(middle, middle, {}, {0, 5 * 120}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(plot, &wheel);
    waitUntil([&] { return figure("Time plot").panels[0].x.range.width() < whole / 2; });
    CHECK(figure("Time plot").panels[0].curves.at(0).extremes.at(1).y == 900);
}

TEST_CASE_METHOD(Window, "ticks in the run list choose what is compared") {
    click("Show the example");
    auto& list = part<QListView>("Runs");
    const QAbstractItemModelTester tester(list.model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    QTest::keyClick(&list, Qt::Key_Space);
    CHECK(part<QTableView>("Comparison table").model()->columnCount() == 3);
    CHECK(figure("Comparison figure").panels.at(0).title == "Normal (emulated)");
}

TEST_CASE_METHOD(Window, "Cancel ends an import, and nothing is stored") {
    // A pipe, so that the import cannot finish before the click.
    const std::string pipe = folder / "pipe";
    REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
    drop({pipe});
    click("Cancel");
    std::ofstream(pipe, std::ios::binary) << pcapFile(narrowRecords(100));
    waitUntil([&] { return window->statusBar()->currentMessage() == "Cancelled."; });
    CHECK(workbench.runs().empty());
}

TEST_CASE_METHOD(Window, "the options dialog stays open until its filter is valid") {
    writeFile(folder / "few", pcapFile(narrowRecords(5)));
    REQUIRE(QTest::qWaitForWindowActive(window.get()));
    QTest::keyClick(window.get(), Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
    chooseFile(folder / "few");
    QTest::keyClicks(&part<QLineEdit>("Period"), "1 ms");
    QTest::keyClicks(&part<QLineEdit>("Filter"), "udp port");
    click("Open");
    QTest::keyClicks(&part<QLineEdit>("Filter"), " 7788");
    click("Open");
    CHECK(part<QLabel>("Frames").text() == "5");
}
