// A capture as a whole, in the window and on the command line.
#include "tests/app/workbench_window.h"
#include "tests/support/catch.h"
#include "tests/support/takt.h"

#include <QHeaderView>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTableWidget>
#include <QTest>

using namespace takt;
using namespace takt::test;

namespace {

/// So many streams at 1 ms. The last loses its frame at 300 ms, and all stop at 600 ms, while other
/// traffic goes on.
std::string sickCapture(int streams) {
    Records records;
    for (std::int64_t n = 0; n < 1000; ++n) {
        for (int stream = 0; stream < streams && n <= 600; ++stream) {
            if (n != 300 || stream + 1 < streams) {
                records.push_back({today + n * millisecond + stream * std::int64_t{5000} +
                                       n % 3 * 5 + (n == 100 ? 900 : 0),
                                   udpFrame(std::uint16_t(5000 + stream), rtpPayload(7, n))});
            }
        }
        if (n % 111 == 0) {
            records.push_back(
                {today + n * millisecond + 900'000, ethernetFrame(0x0806, std::string(46, 1))});
        }
    }
    return pcapFile(records);
}

} // namespace

TEST_CASE_METHOD(StockedWindow,
                 "a capture opens on its overview, and an event leads to its frames") {
    writeFile(folder / "cell.pcap", sickCapture(3));
    drop({folder / "cell.pcap"});
    awaitLabel("Overview",
               "did not hold: it lost 1 frame, missed single cycles and stopped at 600 ms.");
    CHECK_THAT(cell("Events", 0, 4), contains("and 2 more streams stop"));
    CHECK(cell("Events", 1, 3) == "908");
    const Figure whole = figure("Network figure");
    REQUIRE(whole.panels.size() == 3);
    CHECK(whole.panels[2].y.ticks.size() == 4);
    CHECK(whole.panels[2].curves.back().points.size() == 1);

    clickCell("Events", 1);
    awaitLabel("Explanation", "Just ahead, by 5 µs: packet 907, UDP 10.0.0.1:5001");
    auto& view = part<gui::FigureView>("Network figure");
    waitUntil([&] {
        return view.figure()->panels[2].x.range.width() * view.figure()->panels[2].x.unit < 1e7;
    });
    choose("Link rate", "100 Mbit/s");
    waitUntil([&] {
        return !view.hiddenNotes().empty() && view.hiddenNotes()[0].ends_with("100 Mbit/s.");
    });
    const Panel& lanes = view.figure()->panels[2];
    const std::vector<Point>& boxes = lanes.curves[0].points;
    const auto length = std::max<std::int64_t>(std::ssize(udpFrame(1, rtpPayload(7, 0))), 60);
    CHECK_THAT((boxes.at(5).x - boxes.at(4).x) * lanes.x.unit, near(double(length + 12) * 80, 1));

    QTest::mouseDClick(&view.pointer(), Qt::LeftButton);
    waitUntil([&] { return !view.request().span; });
    click("Export…");
    exportTo(folder / "story.svg");
    CHECK_THAT(readFile(folder / "story.svg"),
               contains("(packet 908)") && contains("more streams stop"));
}

TEST_CASE_METHOD(StockedWindow, "many lanes scroll, and streams are filtered, sorted and chosen") {
    writeFile(folder / "cell.pcap", sickCapture(80));
    drop({folder / "cell.pcap"});
    const auto& view = part<gui::FigureView>("Network figure");
    const auto awaitTopLane = [&](const std::string& end) {
        waitUntil([&] {
            return view.figure() != nullptr &&
                   view.figure()->panels.back().y.ticks.back().label.ends_with(end);
        });
    };
    awaitTopLane(":5000");
    part<QScrollBar>("First lane").setValue(40);
    awaitTopLane(":5040");
    type("Streams to show", ":507, arp");
    awaitTopLane(":5070");

    showTab("Streams (11 of 81)");
    QHeaderView* header = part<QTableWidget>("Lanes").horizontalHeader();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                      {header->sectionViewportPosition(6) + 15, 5});
    CHECK_THAT(cell("Lanes", 0, 0), contains(":5079"));
    clickCell("Lanes", 0);
    waitUntil([&] { return view.figure()->panels[1].sideLabel.ends_with(":5079"); });
    showTab("Worst frames of this stream");
    CHECK(cell("Worst frames of the stream", 0, 4) == "8081");
    CHECK(cell("Worst frames of the stream", 0, 5) == "00:00:00.100395905");

    choose("Network view", "Places in the cycle");
    waitUntil([&] { return view.figure()->panels.size() == 1; });
    type("Streams to show", "nothing like it");
    waitUntil([&] { return view.message().contains("No stream has"); });

    showTab("Run");
    CHECK(figure("Time plot").panels[0].curves.back().label == "lost");
}

TEST_CASE("analyze prints a capture's overview on one screen, and its events as JSON") {
    const Takt takt;
    const std::string file = takt.file("cell.pcap", sickCapture(80));
    const std::string brief = takt.run({"analyze", file}).out;
    CHECK(std::ranges::count(brief, '\n') <= 24);
    CHECK_THAT(brief, contains("and 79 more streams stop") && contains("loses 1 frame"));
    CHECK_THAT(takt.run({"analyze", file, "--detail"}).out, contains("[79] Period deviation"));

    const nlohmann::json events = takt.json({"analyze", file})["events"];
    CHECK(events.size() == 82);
    CHECK(std::ranges::count_if(events, [](const auto& each) { return each["kind"] == "load"; }) ==
          1);
    CHECK(std::tuple(events[0]["kind"], events[0]["packet"], events[0]["time_ns"]) ==
          std::tuple("loss", 24'162, 301'395'005));
    takt.json({"import", file, "--origin", "generated"});
    std::filesystem::remove(file);
    CHECK(takt.json({"show", "1"})["events"] == events);
    for (const char* kind : {"timeline", "cycle"}) {
        takt.json({"plot", "1", "--kind", kind, "--lanes", "71..80", "--title", "", "-o",
                   takt.path("a.svg")});
        CHECK_THAT(readFile(takt.path("a.svg")),
                   contains(":5079") && contains("71 other streams") && contains("generated"));
    }
    CHECK_THAT(takt.run({"plot", "1", "--rate", "1Gbit", "-o", takt.path("a.svg")}).err,
               contains("timeline"));
    takt.json({"import", takt.file("a.csv", "rtt_us\n5\n9\n7\n")});
    CHECK(takt.json({"show", "2"})["events"].is_null());
    CHECK_THAT(takt.run({"plot", "2", "--kind", "timeline", "-o", takt.path("a.svg")}).err,
               contains("is not a capture"));
}

TEST_CASE_METHOD(StockedWindow,
                 "a pasted schedule is checked, and a violation leads to its frame") {
    writeFile(folder / "cell.pcap", sickCapture(3));
    drop({folder / "cell.pcap"});
    awaitLabel("Overview", "did not hold");
    choose("Network view", "Gates");
    awaitLabel("Overview", "The traffic shows a cycle of 1 ms");

    click("Schedule…");
    const auto paste = [&](const QString& entries) {
        part<QPlainTextEdit>("Schedule")
            .setPlainText("$ tc qdisc add dev eth0 root taprio num_tc 1 \\\n map 0 base-time 0 " +
                          entries);
        click("Check");
    };
    paste("sched_entry S 1 50000");
    CHECK_THAT(banner("Problem"), contains("'sched_entry'"));
    paste("sched-entry S 1 50000 sched-entry S 0 950000");
    waitUntil([&] { return banner("Problem").find("how fast its link was") != std::string::npos; });
    type("Link rate", "1Gbit");
    click("Check");
    // The ten of ARP.
    awaitLabel("Overview", "10 violations in 1,812 frames");
    CHECK(workbench.find("1").gates.value().counts.violations == 10);
    CHECK(cell("Violations", 0, 4) == "gate closed");

    clickCell("Violations", 0);
    auto& view = part<gui::FigureView>("Network figure");
    waitUntil([&] {
        return view.request().span && view.figure() != nullptr && view.figure()->panels.size() == 4;
    });
    CHECK(view.figure()->panels[2].y.ticks.at(0).label.starts_with("Class 0"));
}

TEST_CASE_METHOD(StockedWindow, "streams that are chosen with Ctrl share the plot and its export") {
    writeFile(folder / "cell.pcap", sickCapture(3));
    drop({folder / "cell.pcap"});
    showTab("Streams (4)");
    auto& lanes = part<QTableWidget>("Lanes");
    const auto& view = part<gui::FigureView>("Network figure");
    const auto plotted = [&] {
        return view.figure() != nullptr
                   ? std::ranges::count_if(view.figure()->panels[1].curves, &Curve::isOfSamples)
                   : 0;
    };
    const auto toggle = [&] {
        QTest::mouseClick(lanes.viewport(), Qt::LeftButton, Qt::ControlModifier,
                          lanes.visualItemRect(lanes.item(2, 0)).center());
    };
    waitUntil([&] { return plotted() == 1; });
    toggle();
    waitUntil([&] { return plotted() == 2; });
    toggle();
    waitUntil([&] { return plotted() == 1; });
    toggle();
    waitUntil([&] { return plotted() == 2; });
    click("Export…");
    click("Save in workspace");
    waitUntil([&] { return !workbench.figures().empty(); });
    CHECK(workbench.figures()[0].runs.size() == 2);
}

TEST_CASE_METHOD(StockedWindow, "a daemon's log shows its events, and its MTIE") {
    std::string log = "ptp4l[1.000]: port 1: UNCALIBRATED to SLAVE on MASTER_CLOCK_SELECTED\n";
    for (int n = 2; n < 100; ++n) {
        log += QString("ptp4l[%1.000]: master offset %2 s2 freq +0 path delay 500\n")
                   .arg(n)
                   .arg(n % 7)
                   .toStdString();
    }
    writeFile(folder / "ptp4l.log", log);
    drop({folder / "ptp4l.log"});
    showTab("Events (1)");
    CHECK(cell("Events of the log", 0, 1) == "Port 1 goes from UNCALIBRATED to SLAVE");
    choose("View", "MTIE and TDEV");
    waitUntil([&] { return figure("Time plot").panels[0].curves.size() == 2; });
}
