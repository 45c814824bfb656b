// The real window, off screen, on generated runs.

#include "core/import/import_file.h"
#include "core/network/wire.h"
#include "tests/app/window.h"
#include "tests/bench/inputs.h"
#include "tests/support/catch.h"
#include "tests/support/process.h"
#include "tests/support/watch_runs.h"

#include <QEventLoop>
#include <QLabel>
#include <QLineEdit>
#include <QTest>
#include <QTreeView>
#include <fmt/core.h>
#include <qcustomplot.h>

using namespace takt;
using namespace takt::test;

namespace {

constexpr QSize plotSize(1200, 500);

struct Bench : Window {
    std::string capture = folder / "capture";

    /// The same frames, as so many runs.
    void stock(int runs, const Generated& form = {}, int settings = 40) const {
        generate(capture, form);
        std::vector<RunData> all(static_cast<std::size_t>(runs), importFile(capture, {}, {}));
        for (int night = 0; RunData & each : all) {
            each.run.name = fmt::format("night {}", ++night);
            each.run.origin = Origin::generated;
            each.run.created = timeNow();
            each.run.tags = {{"plan", "Nightly"}, {"campaign", std::to_string(night / 17)}};
            each.run.campaign = {.plan = "Nightly", .started = std::to_string(night / 17)};
            for (int setting = 0; setting < settings; ++setting) {
                each.run.settings("client", fmt::format("setting_{}", setting)).before =
                    "as it was read back";
            }
        }
        Workspace::openOrCreate(folder / "runs.taktlab").save(all);
    }

    /// With no sleep between looks.
    static void spinUntil(const std::function<bool()>& condition) {
        while (!condition()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    }
};

/// The median, in ms, of panning over a span of that share of the whole.
double panning(Span whole, double share, const std::function<void(Span)>& redraw) {
    std::vector<double> times;
    for (int step = 0; step < 9; ++step) {
        const double from = whole.width() * (1 - share) * step / 9;
        times.push_back(1e3 * secondsFor([&] { redraw({from, from + whole.width() * share}); }));
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

constexpr std::array shares{1.0, 0.3, 0.1, 0.03, 1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 1e-5};

std::vector<double> ourRedraws(const Series& series) {
    gui::FigureView view("Plot");
    view.showCaptions(false);
    view.resize(plotSize);
    view.show();
    bool drawn = false;
    QObject::connect(&view, &gui::FigureView::changed, [&] { drawn = true; });
    std::vector<double> times;
    times.reserve(shares.size());
    for (const double share : shares) {
        times.push_back(panning(wholeSpan(*series.samples, Along::time), share, [&](Span span) {
            view.showSeries({series}, {.kind = FigureKind::time, .span = span});
            Bench::spinUntil([&] { return std::exchange(drawn, false); });
            REQUIRE(view.figure() != nullptr);
        }));
    }
    return times;
}

} // namespace

TEST_CASE_METHOD(Bench, "the network's redraws", "[window]") {
    generate(capture, {.streams = 200});
    const takt::Run run = workbench.import({&capture, 1}, {}, {.origin = Origin::generated}).at(0);
    FigureRequest request{.kind = FigureKind::timeline};
    Series series;
    fmt::print("a network of 200 streams is read in {:.2f} s\n",
               secondsFor([&] { series = seriesFor(workbench, {run}, request); }));
    gui::FigureView view("Plot");
    view.showCaptions(false);
    view.show();
    bool drawn = false;
    QObject::connect(&view, &gui::FigureView::changed, [&] { drawn = true; });
    // As many lanes as a tall window has room for, and then all of them at once.
    for (const int lanes : {40, 200}) {
        view.resize(plotSize.width(), 180 + 13 * lanes);
        request.laneCount = static_cast<std::size_t>(lanes);
        double slowest = 0;
        for (const double share : shares) {
            slowest = std::max(slowest,
                               panning({0, static_cast<double>(series.wire->network().length)},
                                       share, [&](Span span) {
                                           request.span = span;
                                           view.showSeries({series}, request);
                                           spinUntil([&] { return std::exchange(drawn, false); });
                                           REQUIRE(view.figure() != nullptr);
                                       }));
        }
        fmt::print("its slowest redraw with {} lanes in view: {:.1f} ms\n", lanes, slowest);
    }
}

TEST_CASE_METHOD(Bench, "redraws", "[window]") {
    stock(1);
    const Series series = workbench.load({workbench.find("1")});
    const std::vector<double> ours = ourRedraws(series);

    QCustomPlot plain;
    plain.resize(plotSize);
    plain.show();
    QVector<QCPGraphData> data;
    forEachSample(*series.samples, Progress(), [&](Nanos time, std::int64_t, std::int64_t value) {
        data.append(
            {static_cast<double>(time - series.samples->start), series.samples->sample(value)});
    });
    plain.addGraph()->data()->set(data, true);
    plain.rescaleAxes();
    std::vector<double> theirs;
    for (const double share : shares) {
        theirs.push_back(panning(wholeSpan(*series.samples, Along::time), share, [&](Span span) {
            plain.xAxis->setRange(span.from, span.to);
            plain.replot();
        }));
        reportRatio(fmt::format("redraw {:g} of the run", share), ours[theirs.size() - 1],
                    "plain QCustomPlot", theirs.back(), "ms");
    }
    reportRatio("the slowest redraw", std::ranges::max(ours), "plain QCustomPlot's",
                std::ranges::max(theirs), "ms");

    stock(1, {.frames = 10 * usualFrames()});
    reportRatio("the slowest redraw of ten times the frames",
                std::ranges::max(ourRedraws(workbench.load({workbench.find("2")}))), "the usual",
                std::ranges::max(ours), "ms");
}

TEST_CASE_METHOD(Bench, "a first plot, and a comparison", "[window]") {
    stock(16);
    double analyze = INFINITY;
    for (int repeat = 0; repeat < 5; ++repeat) {
        analyze =
            std::min(analyze, secondsFor([&] {
                         REQUIRE(runProgram(programPath("takt"), {"analyze", capture}).status == 0);
                     }));
    }
    trigger("Look for new runs");
    waitUntil([&] { return listed().size() == 16; });
    clickRun(0);
    figure("Histogram");
    const auto& along = part<gui::FigureView>("Time plot");
    const auto& histogram = part<gui::FigureView>("Histogram");
    std::vector<double> first;
    std::vector<double> whole;
    for (int place = 1; place <= 5; ++place) {
        first.push_back(secondsFor([&] {
            clickRun(place);
            REQUIRE(along.figure() == nullptr);
            spinUntil([&] { return along.figure() != nullptr; });
        }));
        whole.push_back(first.back() + secondsFor([&] {
                            spinUntil([&] { return histogram.figure() != nullptr; });
                        }));
        QTest::qWait(500);
    }
    reportRatio("a click on a run to its first plot", std::ranges::min(first), "analyze", analyze);
    reportRatio("to every sample at hand", std::ranges::min(whole), "analyze", analyze);

    auto& list = part<QTreeView>("Runs");
    list.setCurrentIndex(list.model()->index(0, 0));
    QTest::qWait(1000);
    fmt::print("compare 16 runs: {:.3f} s\n", secondsFor([&] {
                   QTest::keyClick(&list, Qt::Key_Space);
                   trigger("Compare");
                   const auto& view = part<gui::FigureView>("Comparison figure");
                   spinUntil([&] {
                       return view.figure() != nullptr &&
                              view.figure()->panels[0].curves.size() == 16;
                   });
               }));
}

TEST_CASE_METHOD(Bench, "ten thousand runs", "[window]") {
    window.reset();
    const int settings = GENERATE(0, 40);
    stock(10'000, {.frames = 100}, settings);
    const auto await = [&](const char* words) {
        const auto& count = part<QLabel>("Number of runs");
        spinUntil([&] { return count.text().contains(words); });
    };
    Timed opening;
    for (int repeat = 0; repeat < 7; ++repeat) {
        window.reset();
        opening.seconds.push_back(secondsFor([&] {
            reopen();
            await("10,000");
        }));
    }
    fmt::print("open the window and list 10,000 runs with {} settings each: {:.3f} s\n", settings,
               opening.median());
    auto& search = part<QLineEdit>("Search");
    fmt::print("filter them: {:.3f} s\n", secondsFor([&] {
                   search.setText("\"night 77\"");
                   await("111 of");
               }));
}

TEST_CASE_METHOD(Bench, "a year of study C", "[window]") {
    window.reset();
    storeWatch(folder / "runs.taktlab", "Study C", 730, timeNow());
    fmt::print("open a year of study C: {:.3f} s\n", secondsFor([&] {
                   reopen();
                   trigger("Monitor");
                   choose("Time shown", "The last year");
                   const auto& view = part<gui::FigureView>("Maxima");
                   spinUntil([&] { return view.figure() != nullptr; });
               }));
}
