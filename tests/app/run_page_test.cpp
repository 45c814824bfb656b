#include "core/measure/streams/probe_measurements.h"
#include "core/model/tracks/growing_track.h"
#include "core/store/workspace.h"
#include "tests/app/workbench_window.h"
#include "tests/support/catch.h"
#include "tests/support/process.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QTest>
#include <QTextBrowser>
#include <QWheelEvent>

using namespace takt;
using namespace takt::test;

namespace {

/// 50 s, in the middle of which one frame is 900 ns late.
struct Spike : StockedWindow {
    Spike() {
        store("spike", spiked(50'000, 900));
        trigger("Look for new runs");
        figure("Time plot");
        figure("Histogram");
    }

    gui::PlotPointer& pointer(const QString& name = "Time plot") {
        return part<gui::FigureView>(name).pointer();
    }
    QPoint at(double share) { return {qRound(pointer().width() * share), pointer().height() / 3}; }
    void drag(double from, double to, Qt::MouseButton button = Qt::LeftButton) {
        QTest::mousePress(&pointer(), button, {}, at(from));
        QTest::mouseMove(&pointer(), at(to));
        QTest::mouseRelease(&pointer(), button, {}, at(to));
    }
    double secondsShown(const QString& name = "Time plot", std::size_t panel = 0) {
        const FigureAxis& axis = figure(name).panels.at(panel).x;
        return axis.range.width() * axis.unit / 1e9;
    }
};

} // namespace

TEST_CASE_METHOD(Spike,
                 "the wheel and the keys zoom down to single frames, and the cursor reads one") {
    CHECK(figure("Time plot").panels[0].curves.at(0).extremes.at(1).y == 885);
    QWheelEvent wheel(at(0.8), at(0.8), {}, {0, 5 * 120}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&pointer(), &wheel);
    waitUntil([&] { return secondsShown() < 10; });
    const double from = pointer().zoom().value().from;
    CHECK(from > 25e9);
    drag(0.3, 0.6, Qt::RightButton);
    CHECK(pointer().zoom().value().from < from - 1e9);

    QTest::keyClicks(&pointer(), QString(20, '+'));
    waitUntil([&] { return secondsShown() < 0.01; });
    CHECK(figure("Time plot").panels[0].curves[0].points.size() == 8);
    QTest::keyClick(&pointer(), Qt::Key_Home);
    waitUntil([&] { return secondsShown() > 50; });

    QMouseEvent move(QEvent::MouseMove, QPointF(at(0.55).x(), 25), QPointF(), Qt::NoButton,
                     Qt::NoButton, Qt::NoModifier);
    QApplication::sendEvent(&pointer(), &move);
    CHECK(pointer().readout().toStdString() == "Frame 25,001 at 25.0000009 s: 885 ns");
}

TEST_CASE_METHOD(Spike, "the statistics and the histogram follow a selected span") {
    drag(0.2, 0.4);
    awaitLabel("What the statistics are of", " s to ");
    CHECK(label("Peak-to-peak") == "20 ns");
    waitUntil([&] { return figure("Histogram").panels[0].x.range.to < 50; });
    CHECK(cell("Worst frames", 0, 3) == "-15");
    click("Zoom");
    waitUntil([&] { return secondsShown() < 20; });
    click("Clear");
    awaitLabel("What the statistics are of", "the whole run");
    CHECK(label("Peak-to-peak") == "1.78 µs");
}

TEST_CASE_METHOD(Spike, "a worst frame is jumped to, against time or frame number") {
    choose("Horizontal axis", "by frame");
    waitUntil([&] { return figure("Time plot").panels[0].x.label == "Frame number"; });
    clickCell("Worst frames", 1);
    waitUntil([&] { return figure("Time plot").panels[0].x.range.width() < 60; });
    CHECK(cell("Worst frames", 0, 1) == "25,002");
    CHECK(pointer().readout().toStdString() == "Frame 25,001 at 25.0000009 s: 885 ns");
}

TEST_CASE_METHOD(Spike,
                 "a warm-up is left out visibly and taken back, and so are a period and bins") {
    drag(0.2, 0.8);
    click("Warm-up");
    awaitLabel("Run name", "left out");
    CHECK(label("Peak-to-peak") == "20 ns");
    CHECK_THAT(banner("Origin"), contains("from -895 ns to 885 ns"));
    CHECK(figure("Time plot").panels[0].leftOut.value().to > 25);

    click("Adjust…");
    CHECK_FALSE(part<QLineEdit>("Deadline").isEnabled());
    type("Warm-up", "");
    type("Period", "1");
    click("Apply");
    CHECK_THAT(banner("Problem"), contains("is not a period"));
    type("Period", "999us");
    type("Bin width", "98ns");
    click("Apply");
    awaitLabel("Max", "1.885 µs");
    CHECK(label("Run name") == "spike (generated)");
    CHECK(figure("Histogram").panels[0].y.label == "Samples per 100 ns");
}

TEST_CASE_METHOD(Spike, "each view shows the spike, and one that the run cannot have says why") {
    choose("View", "Heat map");
    waitUntil([&] { return figure("Time plot").panels[0].curves.at(0).heat.has_value(); });
    CHECK(figure("Time plot").panels[0].curves[0].points.size() == 4);
    choose("View", "Time interval error");
    awaitLabel("What the statistics are of", "Time interval error");
    CHECK(label("Max") == "892 ns");
    choose("Distribution", "Percentiles");
    waitUntil([&] { return figure("Histogram").panels[0].x.label == "Percentile (%)"; });

    const QModelIndex stages = part<QComboBox>("View").model()->index(3, 0);
    CHECK_FALSE(stages.flags().testFlag(Qt::ItemIsEnabled));
    CHECK(stages.data(Qt::ToolTipRole).toString().contains("records of the probe"));
    CHECK(label("Timestamp resolution") == "5 ns");
    CHECK(label("Percentiles") == "reliable up to p99.9, from 49,999 samples");
}

TEST_CASE_METHOD(StockedWindow,
                 "a capture's streams are picked from a table, and any can be given a period") {
    Records records = narrowRecords(300);
    for (std::int64_t n = 0; n < 45; ++n) {
        records.push_back({today + n * 2 * millisecond, udpFrame(n < 40 ? 1 : 2, "")});
    }
    store("streams", records);
    trigger("Look for new runs");
    clickCell("Streams", 1);
    awaitLabel("Frames", "40");
    clickCell("Streams", 2);
    type("Period", "500Hz");
    click("Measure");
    awaitLabel("Frames", "5");
    CHECK(workbench.find("streams").measurements.size() == 3);
}

TEST_CASE_METHOD(Spike, "compared time plots zoom together, and tables go to a spreadsheet") {
    store("=1+1", spiked(20'000, 50));
    trigger("Look for new runs");
    clickRun(0);
    clickRun(1, Qt::ShiftModifier);
    trigger("Compare the selected runs");
    choose("Kind of figure", "Against time");
    CHECK(figure("Comparison figure").panels.at(0).y.range ==
          figure("Comparison figure").panels.at(1).y.range);
    choose("Layout", "Linked axes");
    CHECK(figure("Comparison figure").panels.at(0).y.range ==
          figure("Comparison figure").panels.at(1).y.range);
    QTest::keyClicks(&pointer("Comparison figure"), "++");
    waitUntil([&] { return secondsShown("Comparison figure", 0) < 15; });
    CHECK(secondsShown("Comparison figure", 1) == secondsShown("Comparison figure", 0));

    part<QWidget>("Comparison table").actions().at(0)->trigger();
    CHECK_THAT(QApplication::clipboard()->text().toStdString(),
               contains("\t'=1+1 (generated)\n") && contains("Peak-to-peak (ns)\t1780\t80\n"));
}

TEST_CASE_METHOD(Spike,
                 "a figure is dressed, copied, written and kept, and then stands in the report") {
    trigger("The distribution…");
    choose("Size", "One column, 85 mm");
    type("Title", "Spike & co");
    type("Horizontal range", "-50..50");
    CHECK_THAT(banner("Problem"), contains("Period deviation (") && contains("with units"));
    type("Horizontal range", "wide");
    CHECK_THAT(banner("Problem"), contains("Horizontal range: "));
    type("Horizontal range", "-50ns..50ns");
    click("Copy");
    CHECK(QApplication::clipboard()->image().width() == 1004);
    exportTo(folder / "f.svg");
    CHECK_THAT(readFile(folder / "f.svg"),
               contains("width=\"85mm\"") && contains("Spike &amp; co") && contains("885 ns"));
    type("Figure's name", "Figure 3");
    click("Save in workspace");
    awaitLabel("Figure's status", "Saved");
    click("Close");
    CHECK(workbench.figure("Figure 3").options.at("x-range") == "-50ns..50ns");

    trigger("Compare the selected runs");
    trigger("Report");
    type("Report's title", "<b>Week 52");
    waitUntil([&] { return part<QTextBrowser>("Report").toPlainText().startsWith("<b>Week 52"); });
    click("Save report…");
    chooseFile(folder / "report.pdf");
    awaitStatus("Wrote");
    CHECK_THAT(runProgram("pdftotext", {folder / "report.pdf", "-"}).out,
               contains("<b>Week 52") && contains("Spike & co"));
    click("Open…");
    CHECK(part<QLineEdit>("Title").text() == "Spike & co");
}

TEST_CASE_METHOD(Spike, "every sample is exported from the window") {
    trigger("Export every sample…");
    chooseFile(folder / "samples");
    awaitStatus("Wrote 49,999 samples");
    CHECK(std::ranges::count(readFile(folder / "samples.csv"), '\n') == 50'000);
}

TEST_CASE_METHOD(StockedWindow,
                 "a group's worst replies name their responders, also where two tie") {
    RunData data{{.name = "many", .origin = Origin::generated}};
    const ProbeStream stream{.id = 7,
                             .count = 1000,
                             .attempted = 1000,
                             .periodNs = 1e6,
                             .exchange = Exchange{.group = true}};
    const auto track = [&](TrackInfo info) {
        info.clock = "tai";
        info.sender = stream;
        const auto made = std::make_shared<GrowingTrack>(std::move(info));
        data.tracks.push_back(made);
        return made;
    };
    const auto sent = [](std::int64_t n) { return today + n * millisecond; };
    const auto sends = track(
        {.name = "sends", .columns = {"sequence", "intended", "wake_target", "woke", "sent"}});
    for (std::int64_t n = 0; n < stream.count; ++n) {
        sends->append({n, sent(n), sent(n), sent(n), sent(n)});
    }
    for (const auto& [address, cycle, trip] : {std::tuple("192.0.2.1", 400, 700'000),
                                               {"192.0.2.2", 600, 900'000},
                                               {"192.0.2.3", 400, 700'000}}) {
        const auto replies = track({.name = "replies",
                                    .columns = {"sequence", "time", "echo_received", "echo_sent"},
                                    .responder = Responder{address}});
        for (std::int64_t n = 0; n < stream.count; ++n) {
            replies->append({n, sent(n) + (n == cycle ? trip : 100'000 + n), missing, missing});
        }
    }
    measureProbeStreams(data);
    Workspace::openOrCreate(workbench.path()).save({&data, 1});
    trigger("Look for new runs");
    figure("Histogram");

    CHECK(cell("Worst frames", 0, 1) == "601");
    CHECK(cell("Worst frames", 0, 4) == "192.0.2.2");
    CHECK(cell("Worst frames", 1, 4) == "192.0.2.1");
    CHECK(cell("Worst frames", 2, 4) == "192.0.2.3");
}

TEST_CASE_METHOD(Spike, "the wheel zooms a histogram, and Home shows all of it again") {
    const auto shown = [&] { return figure("Histogram").panels.at(0).x.range.width(); };
    const double whole = shown();
    const QPointF middle = pointer("Histogram").rect().center();
    QWheelEvent wheel(middle, middle, {}, {0, 600}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&pointer("Histogram"), &wheel);
    waitUntil([&] { return shown() < whole / 3; });
    QTest::keyClick(&pointer("Histogram"), Qt::Key_Home);
    waitUntil([&] { return shown() == whole; });
    CHECK_FALSE(part<gui::FigureView>("Histogram").request().xRange);
}

TEST_CASE_METHOD(Spike, "a verdict, or a problem, moves no control") {
    const auto place = [&] { return part<QComboBox>("View").mapTo(window.get(), QPoint()); };
    const QPoint before = place();
    CHECK(label("Run's verdict") == "No verdict");
    click("Limits…");
    type("Limits", "abs_max<=100ns");
    click("Check");
    awaitLabel("Run's verdict", "Fail");
    waitUntil([&] { return !figure("Time plot").panels.at(0).y.deadlines.empty(); });
    drop({folder / "absent.pcap"});
    CHECK_THAT(banner("Problems"), contains("absent.pcap"));
    CHECK(place() == before);
    const QWidget& problems = part<QWidget>("Problems");
    showTab("Compare");
    CHECK_FALSE(problems.isVisible());
}

TEST_CASE_METHOD(StockedWindow, "the chosen stream is remembered, but limits judge every stream") {
    Records both = spiked(300, 900);
    std::ranges::copy(probeRecords(
                          200, [](std::int64_t) { return 500'000; }, 2),
                      std::back_inserter(both));
    std::ranges::sort(both, {}, &Record::time);
    writeFile(folder / "two.pcap", pcapFile(both));
    drop({folder / "two.pcap"});
    waitUntil([&] { return !workbench.runs().empty() && !listed().isEmpty(); });
    CHECK(listed().at(0).data(Qt::CheckStateRole) == Qt::Unchecked);
    trigger("Run");
    choose("Measurement", part<QComboBox>("Measurement").itemText(1));
    reopen();
    CHECK(label("Frames") == "200");

    // The stream on show is sound, and the other is not.
    click("Limits…");
    type("Limits", "abs_max<=100ns, lost<=0");
    click("Check");
    awaitLabel("Run's verdict", "Fail");
}

TEST_CASE_METHOD(StockedWindow, "a message in the window names a field, and no option") {
    writeFile(folder / "cyclic",
              "# Histogram\n000002 000900\n# Total: 000000900\n# Max Latencies: 00002\n");
    drop({folder / "cyclic"});
    CHECK_THAT(banner("Warnings"),
               contains("“Unit” ns") && contains("Open with options") && !contains("--unit"));
}
