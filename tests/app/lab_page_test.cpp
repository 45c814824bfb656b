#include "app/gui/lab/lab_page.h"
#include "app/gui/lab/plan/plan_document.h"
#include "core/store/workspace.h"
#include "core/workbench/locations.h"
#include "tests/app/window.h"
#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"

#include <QAbstractButton>
#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTest>
#include <QTextBrowser>

using namespace takt;
using namespace takt::test;

namespace {

/// A base before Window, because a process with threads cannot enter a namespace.
struct PrivateNetwork {
    static bool enterOnce() {
        static const bool entered = QApplication::instance() == nullptr && enterPrivateNetwork();
        return entered;
    }
    bool isPrivate = enterOnce();
};

struct Lab : PrivateNetwork, Window {
    void open(const std::string& rest, const std::string& address = "127.0.0.1:7788") {
        writeFile(folder / "plan.toml",
                  "name = 'Trial'\n[devices.here]\nlocal = true\ninterface = 'lo'\n[test]\n"
                  "kind = 'periodic'\nsender = 'here'\nperiod = '1ms' # often\n"
                  "address = '" +
                      address + "'\n" + rest);
        drop({folder / "plan.toml"});
    }
    std::string detail() { return listed().at(0).data(Qt::UserRole).toString().toStdString(); }
};

/// As a sweep leaves it. Only a guest's kernel has etf.
RunData trial(Nanos margin, std::int64_t late) {
    Measurement measurement{
        .name = "talker", .recipe = Recipe{.stream = 1}, .analysisVersion = 1000};
    measurement.summary.fates = Fates{.onWire = 1000 - late, .droppedLate = late};
    return {{.name = "margin " + std::to_string(margin),
             .origin = Origin::generated,
             .settings = {{"", "margin_ns", std::to_string(margin)}, {"", "delta_ns", "50000"}},
             .measurements = {measurement}}};
}

} // namespace

TEST_CASE_METHOD(Lab, "from an empty window, a plan is filled in, checked and run") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    click("Go to the lab");
    CHECK(label("Readiness") == "Add a device, or open a plan.");
    click("Add device…");
    type("Device's name", "<b>here");
    auto& interfaces = part<QComboBox>("Device's interface");
    interfaces.showPopup();
    waitUntil([&] { return interfaces.findText("lo") >= 0; });
    interfaces.hidePopup();
    choose("Device's interface", "lo");
    click("Add");
    click("Check device");
    waitUntil([&] { return part<QTextBrowser>("Findings").toPlainText().contains("<b>here"); });
    CHECK_THAT(banner("Plan error"), contains("Test > Address is missing"));
    CHECK(part<QLineEdit>("Address").accessibleDescription() == "Address is missing.");

    type("Address", "127.0.0.1:7788");
    choose("Receiver", "<b>here");
    CHECK_FALSE(button("Start").isEnabled());
    click("Check");
    waitUntil([&] { return button("Start").isEnabled(); });
    type("Payload", "100");
    CHECK_FALSE(button("Start").isEnabled());
    CHECK_THAT(label("Readiness"), contains("changed since its check"));
    type("Payload", " ");
    QTest::keyClick(&part<QLineEdit>("Payload"), Qt::Key_Return);
    type("Count", "300");
    type("Name", "First");
    CHECK(button("Start").isEnabled());
    CHECK(workbench.runs().empty());

    click("Start");
    click("Show the run");
    CHECK_THAT(label("Run name"), contains("First"));
    CHECK(label("Frames") == "300");
    showTab("Fate of the frames");
    CHECK(cell("Fates", 0, 1) == "300");
    CHECK(part<QTableView>("Stages").model()->rowCount() > 1);
    choose("View", "Stages of a frame");
    waitUntil([&] { return figure("Time plot").panels[0].y.ticks.size() > 1; });
    CHECK_THAT(figure("Time plot").panels[0].curves.at(0).label, contains("Frame "));
    CHECK(label("Timestamp source") == "the receiving host's kernel");
    showTab("Set-up");
    CHECK(part<QTableView>("Set-up").model()->rowCount() > 3);
}

TEST_CASE_METHOD(Lab, "the form and the text are one plan, and edits are not lost unasked") {
    open("count = 5\n");
    type("Period", "2ms");
    showTab("Text");
    auto& text = part<QPlainTextEdit>("Plan text");
    CHECK(text.toPlainText().contains("period = \"2ms\" # often"));
    text.moveCursor(QTextCursor::End);
    QTest::keyClicks(&text, "priority = 33");
    CHECK_THAT(banner("Plan error"), contains("Line 11: 'priority'"));
    CHECK_FALSE(button("Check").isEnabled());
    QTest::keyClick(&text, Qt::Key_Backspace);
    showTab("Form");
    CHECK(part<QLineEdit>("Priority").text() == "3");

    trigger("New plan");
    click("Cancel");
    CHECK(part<QLineEdit>("Priority").text() == "3");
    type("Priority", " ");
    trigger("Save plan");
    CHECK(readFile(folder / "plan.toml").find("priority") == std::string::npos);
    type("Priority", "3");
    trigger("New plan");
    click("Save");
    waitUntil([&] { return label("Plan file") == "untitled.toml"; });
    CHECK(lab::readPlan(folder / "plan.toml").cells.at(0).streams.at(0).priority == 3);
    CHECK(part<QPlainTextEdit>("Log").toPlainText().isEmpty());
}

TEST_CASE_METHOD(Lab, "a failure comes first among the findings, and holds Start back") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    open("count = 5\n[tuning.here]\ncommands = [{ run = 'exit 7', undo = 'true' }]\n");
    trigger("Dry run");
    CHECK(part<QPlainTextEdit>("Commands").toPlainText().contains("exit 7"));
    click("Check");
    waitUntil([&] { return button("Check").isEnabled(); });
    const QString findings = part<QTextBrowser>("Findings").toPlainText().trimmed();
    CHECK(findings.startsWith("failure"));
    CHECK(findings.contains("Fix: "));
    CHECK_FALSE(button("Start").isEnabled());
    CHECK_THAT(label("Readiness"), contains("A short trial failed"));
    trigger("Restore the devices");
    CHECK(banner("What next") == "here: nothing was left to undo.");
}

TEST_CASE_METHOD(Lab, "a run is listed while it is made, and can be stopped from another page") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    open("count = 600000\nreceiver = 'here'\n");
    click("Check");
    click("Start");
    figure("Live time plot");
    CHECK(cell("Counters", 0, 1) == "600,000");
    CHECK(label("Lost") == "0");
    CHECK(detail() == "running");
    trigger("Look for new runs");
    trigger("Run");
    CHECK_THAT(part<gui::FigureView>("Time plot").message().toStdString(), contains("still being"));
    QTest::mouseClick(&part<QAbstractButton>("Stop the lab"), Qt::LeftButton);
    CHECK(figure("Time plot").panels.size() == 1);
    CHECK_THAT(detail(), contains("partial"));
}

TEST_CASE_METHOD(Lab, "closing during a run asks, and waits until the device is put back") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const std::string mark = folder / "mark";
    open("count = 600000\n[tuning.here]\ncommands = [{ run = 'touch " + mark + "', undo = 'rm " +
         mark + "' }]\n");
    click("Check");
    click("Start");
    figure("Live time plot");
    CHECK_FALSE(window->close());
    CHECK(std::filesystem::exists(mark));
    click("Stop and close");
    waitUntil([&] { return !window->isVisible(); });
    CHECK_FALSE(std::filesystem::exists(mark));
    CHECK(workbench.runs().at(0).state == RunState::partial);
}

TEST_CASE_METHOD(Lab, "a run that fails shows its problem as an error") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    open("count = 5\n[tuning.here]\ncommands = [{ run = 'test ! -e " + folder / "broken" +
         "', undo = 'true' }]\n");
    click("Check");
    waitUntil([&] { return button("Start").isEnabled(); });
    writeFile(folder / "broken", "");
    click("Start");
    CHECK_THAT(banner("Problems"), contains("command 1 of its tuning failed with status 1"));
}

TEST_CASE_METHOD(Lab, "a tap's run waits for the user, and then takes the recording") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const Receiver tap = Receiver::udp();
    open("count = 40\n[capture]\nmethod = 'tap-file'\n[configurations.a]\n[configurations.b]\n",
         tap.address());
    click("Check");
    click("Start");
    button("Continue");
    while (tap.hasMore()) {
        tap.next();
    }
    CHECK(workbench.runs().empty());
    click("Continue");
    button("Attach the recording…");

    Records firstRun;
    for (std::int64_t frame = 0; frame < 40; ++frame) {
        firstRun.push_back({today + frame * millisecond, udpFrame(7788, tap.next())});
    }
    writeFile(folder / "tap.pcap", pcapFile(firstRun));
    clickRun(0);
    QTest::keyClick(&part<QWidget>("Runs"), Qt::Key_Space);
    trigger("Compare");
    const double before = figure("Comparison figure").panels.at(0).x.range.width() *
                          figure("Comparison figure").panels.at(0).x.unit;
    CHECK(before > 100);

    trigger("Lab");
    click("Attach the recording…");
    chooseFile(folder / "tap.pcap");
    click("Attach");
    button("Show the run");
    CHECK(banner("What next") == "Got frames: a (run 1).\nLeft without frames: b (run 2).");
    trigger("Run");
    CHECK(label("Peak-to-peak") == "0 ns");
    trigger("Compare");
    const FigureAxis& after = figure("Comparison figure").panels.at(0).x;
    CHECK(after.range.width() * after.unit < 100);
}

TEST_CASE_METHOD(Lab, "an interface is watched without a plan, and Stop stores the run") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    trigger("Watch an interface…");
    part<QComboBox>("Interface to watch").setCurrentText("lo");
    type("Filter", "udp port 7788");
    click("Watch");
    const BackgroundSend sender(
        {"--udp", "127.0.0.1:7788", "--period", "50ms", "--count", "1200", "-o", folder / "sent"});
    CHECK(figure("Live histogram").panels.size() == 1);
    CHECK(cell("Counters", 0, 0) == "All frames");
    click("Stop");
    click("Show the run");
    CHECK_THAT(label("Run name"), contains("lo"));
    CHECK(workbench.runs().at(0).measurements.size() == 1);
}

TEST_CASE_METHOD(Lab, "a sweep ends with its advice, and its drops can be exported") {
    std::vector<RunData> sweep{trial(100'000, 40), trial(200'000, 0), trial(400'000, 0)};
    Workspace::openOrCreate(workbench.path()).save(sweep);
    trigger("Lab");
    gui::LabJob& job = window->findChild<gui::LabPage*>()->job();
    emit job.stored(workbench.runs());
    emit job.ran({.runs = workbench.runs()});
    CHECK_THAT(label("Margin advice"), contains("Use a margin of 200 µs"));
    CHECK(cell("Margin trials", 0, 3) == "40");

    click("Compare them");
    CHECK(figure("Comparison figure").panels.at(0).curves.at(0).points.size() == 3);
    click("Export figure…");
    exportTo(folder / "drops.svg");
    CHECK_THAT(readFile(folder / "drops.svg"), contains("Dropped, of 1,000"));
}

TEST_CASE_METHOD(Lab, "the empty window runs the loopback campaign, and shows its grid") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    click("Run the campaign");
    CHECK(figure("Live histogram").panels.at(0).x.label.starts_with("Round trip"));
    // In two waits, each of which has its own limit.
    waitUntil([&] { return listed().size() > 6; });

    CHECK(part<QTableView>("Grid").model()->rowCount() == 2);
    CHECK(part<QTableView>("Grid").model()->columnCount() == 3);
    CHECK(figure("Comparison figure").panels.size() == 3);
    choose("Kind of figure", "Percentiles");
    CHECK_THAT(figure("Comparison figure").panels.at(0).x.label, contains("ercentile"));
}

TEST_CASE_METHOD(Lab, "a round-trip campaign is stopped, resumed, and gives a switch's cost") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    open("count = 30\n[configurations.direct]\n[configurations.switch]\nask = 'Plug it in.'\n");
    choose("Kind", "round-trip");
    choose("Server", "here");
    type("Deadline", "1s");
    trigger("Check");
    trigger("Start");
    button("Continue");
    CHECK(banner("What next") == "Plug it in.");
    trigger("Stop");

    trigger("Resume");
    click("Continue");
    click("Compare them");
    CHECK(workbench.runs().size() == 2);
    CHECK(workbench.runs().at(1).measurements.at(0).summary.missedDeadlines == 0);
    choose("Kind of table", "Cost of a switch");
    type("Link rate", "100Mbit");
    CHECK_THAT(label("How the cost was computed"), contains("18.88 µs"));
}

TEST_CASE_METHOD(Lab, "a running plan's unsaved edits are there for the next window") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    open("count = 5\n");
    type("Count", "60000");
    click("Check");
    click("Start");
    // A killed window has not tidied up, and neither has one that is still running.
    const auto planOfNextWindow = [&] {
        const gui::MainWindow next(workbench);
        const auto* plan = next.findChild<gui::PlanDocument*>();
        return plan->modified() ? plan->document()->toPlainText().toStdString() : "";
    };
    // That window too forgets the plan as it closes, so Stop is tried without it as well.
    const bool stillRunning = GENERATE(true, false);
    if (stillRunning) {
        CHECK_THAT(planOfNextWindow(), contains("count = 60000"));
    }
    click("Stop");
    waitUntil([&] { return button("Check").isEnabled(); });
    CHECK(planOfNextWindow().empty());
    CHECK_THAT(readFile(folder / "plan.toml"), contains("count = 5"));
}

TEST_CASE_METHOD(Lab, "a shipped plan is not saved over, however it was opened") {
    drop({resourceDir() / "plans/loopback.toml"});
    awaitLabel("Plan file", "loopback.toml");
    trigger("Save plan");
    chooseFile(folder / "mine.toml");
    awaitLabel("Plan file", "mine.toml");
    CHECK(readFile(folder / "mine.toml") == readFile(resourceDir() / "plans/loopback.toml"));
}

TEST_CASE_METHOD(Lab, "an error in another configuration is found by its field") {
    open("count = 5\n[configurations.a]\n[configurations.b]\ntuning.here.tbf = [{ rate = '1Mbit', "
         "burst = 3 }]\n");
    CHECK_THAT(banner("Plan error"),
               contains("Queues and shapers > tbf 1: Burst must be a whole number"));
    click("Show the field");
    CHECK(part<QComboBox>("Configuration").currentText() == "b");
    type("tbf 1: Burst", "3000");
    CHECK(button("Check").isEnabled());
    CHECK(part<QLineEdit>("tbf 1: Burst").accessibleDescription().isEmpty());
}

TEST_CASE_METHOD(Lab, "streams are added in the form, drawn in the diagram, and all shown live") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    open("count = 600000\n");
    click("Add stream…");
    type("Stream's name", "slow");
    click("Add");
    type("Period", "5ms");
    CHECK(part<QWidget>("Diagram").accessibleDescription() ==
          "here to 127.0.0.1: main, every 1 ms\nhere to 127.0.0.1: slow, every 5 ms");
    click("Check");
    click("Start");
    waitUntil([&] {
        return std::ranges::count_if(figure("Live time plot").panels.at(0).curves,
                                     &Curve::isOfSamples) == 2;
    });
    CHECK_THAT(figure("Live time plot").panels[0].curves[1].label, contains("slow"));
    click("Stop");
    button("Show the run");
}

TEST_CASE_METHOD(Lab, "a running program is watched by choosing its interface and its stream") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const BackgroundSend sender(
        {"--udp", "127.0.0.1:7788", "--period", "50ms", "--count", "1200", "-o", folder / "sent"});
    click("Watch my program…");
    click("Look");
    waitUntil([&] { return part<QComboBox>("Stream").count() > 1; });
    CHECK(part<QComboBox>("Interface").currentText() == "lo");
    CHECK_THAT(part<QComboBox>("Stream").currentText().toStdString(), contains("7788"));
    part<QCheckBox>("Trace the kernel").setChecked(false);
    type("For", "2 s");
    click("Watch");
    click("Show the run");
    CHECK(workbench.runs().at(0).measurements.at(0).summary.periodNs == 50e6);
    CHECK_THAT(label("Reason for the verdict"), contains("late"));

    trigger("Watch my program…");
    CHECK(part<QLineEdit>("For").text() == "2 s");
}

TEST_CASE_METHOD(Lab, "a plan with a schedule is monitored from the window") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    open("count = 50\n");
    click("Monitoring");
    part<QCheckBox>("Schedule").click();
    click("Check");
    trigger("Monitor on its schedule");
    waitUntil([&] {
        return !workbench.runs().empty() && workbench.runs()[0].state == RunState::complete;
    });
    trigger("Monitor");
    CHECK(workbench.runs()[0].campaign->round);
    trigger("Stop");
    trigger("Lab");
    waitUntil([&] { return button("Check").isEnabled(); });
}

TEST_CASE_METHOD(Lab, "a load that is added after a configuration is for every configuration") {
    open("count = 5\n[configurations.normal]\n");
    click("Add configuration…");
    type("Configuration's name", "tuned");
    click("Add");
    click("Add load…");
    type("Load's name", "idle");
    click("Add");
    trigger("Save plan");
    const lab::Plan plan = lab::readPlan(folder / "plan.toml");
    REQUIRE(plan.cells.size() == 2);
    for (const lab::Cell& cell : plan.cells) {
        CHECK(cell.tags.at("load") == "idle");
    }
}
