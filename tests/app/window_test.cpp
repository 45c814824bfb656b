#include "app/gui/shared/banner.h"
#include "tests/app/window.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QSplitter>
#include <QTableView>
#include <QTest>
#include <QTextBrowser>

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
    CHECK(table.headerData(3, Qt::Vertical).toString() == "Peak-to-peak (ns)");
    CHECK(table.index(3, 2).data().toString() == "55");

    const std::string path = folder / GENERATE("f.pdf", "f.svg", "f.png");
    click("Export figure…");
    exportTo(path);
    CHECK(readFile(path).size() > 1000);
}

TEST_CASE_METHOD(Window, "a dropped capture is measured, and a bad file beside it is named") {
    writeFile(folder / "<b>etf.pcap", pcapFile(narrowRecords(5000)));
    writeFile(folder / "notes.txt", "Dear reader");
    drop({folder / "notes.txt", folder / "<b>etf.pcap"});

    CHECK(part<QLabel>("Peak-to-peak").text() == "55 ns");
    CHECK(part<QLabel>("Lost").text() == "0");
    CHECK(part<QLabel>("Run name").text() == "<b>etf");
    CHECK(part<QLabel>("Run name").textFormat() == Qt::PlainText);
    CHECK(figure("Histogram").panels.at(0).x.label == "Period deviation (ns)");
    CHECK_THAT(part<gui::Banner>("Problems").messages().join(' ').toStdString(),
               contains("notes.txt is not a pcap"));
    CHECK(workbench.runs().size() == 1);
}

TEST_CASE_METHOD(Window, "Cancel ends an import, and nothing is stored") {
    // A pipe, so that the import cannot finish before the click.
    const std::string pipe = folder / "pipe";
    REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
    drop({pipe});
    click("Cancel");
    std::ofstream(pipe, std::ios::binary) << pcapFile(narrowRecords(100));
    awaitStatus("Cancelled.");
    CHECK(workbench.runs().empty());
}

TEST_CASE_METHOD(Window, "the options dialog stays open until its filter is valid") {
    writeFile(folder / "few", pcapFile(narrowRecords(5)));
    REQUIRE(QTest::qWaitForWindowActive(window.get()));
    QTest::keyClick(window.get(), Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
    chooseFile(folder / "few");
    QTest::keyClicks(&part<QComboBox>("Period"), "1 ms");
    QTest::keyClicks(&part<QComboBox>("Filter"), "udp port");
    CHECK_THAT(banner("Problem"), contains("udp port"));
    CHECK_FALSE(button("Open").isEnabled());
    QTest::keyClicks(&part<QComboBox>("Filter"), " 7788");
    click("Open");
    CHECK(part<QLabel>("Frames").text() == "5");
}

TEST_CASE_METHOD(Window, "the layout, the order, the colours and recent files outlast a restart") {
    writeFile(folder / "a&b.pcap", pcapFile(narrowRecords(100)));
    drop({folder / "a&b.pcap"});
    figure("Time plot");
    const auto listWidth = [&] { return window->findChild<QSplitter*>("runs")->sizes().at(0); };
    window->findChild<QSplitter*>("runs")->setSizes({222, 2000});
    const int chosen = listWidth();
    choose("Sort", "By loss");
    trigger("Dark");
    const QLabel& quiet = part<QLabel>("Number of runs");
    waitUntil([&] { return quiet.palette().color(quiet.foregroundRole()).lightness() > 128; });

    reopen();
    figure("Time plot");
    // A restored window is fitted to the small screen that Qt pretends, which may cost some pixels.
    CHECK(std::abs(listWidth() - chosen) < 10);
    CHECK(part<QComboBox>("Sort").currentText() == "By loss");
    CHECK(part<QWidget>("Time plot").grab().toImage().pixelColor(1, 1).lightness() < 64);
    for (QMenu* menu : window->findChildren<QMenu*>()) {
        emit menu->aboutToShow();
    }
    trigger(QString::fromStdString(folder / "ab.pcap"));
    waitUntil([&] { return listed().size() == 2; });
}

TEST_CASE_METHOD(Window,
                 "another workspace gets a window of its own, and a file that is none is refused") {
    writeFile(folder / "text.taktlab", std::string(200, 'x'));
    drop({folder / "text.taktlab"});
    CHECK_THAT(banner("Problems"), contains("is not a Taktlab workspace"));

    trigger("New workspace…");
    chooseFile(folder / "other");
    QWidget* other = nullptr;
    waitUntil([&] {
        for (QWidget* each : QApplication::topLevelWidgets()) {
            other = each->windowTitle().startsWith("other.taktlab") ? each : other;
        }
        return other != nullptr;
    });
    CHECK(window->isVisible());
    CHECK(std::filesystem::exists(folder / "other.taktlab"));
    delete other;
}

TEST_CASE_METHOD(Window, "a workspace that is dropped gives its runs, once each") {
    const std::string sent = folder / "sent.taktlab";
    const std::vector<std::string> files(2, folder / "sent.pcap");
    writeFile(files[0], pcapFile(narrowRecords(100)));
    Workbench(sent).import(files, {}, {});
    drop({sent, sent});
    waitUntil([&] { return listed().size() == 2; });
    reopen();
    CHECK(workbench.runs().size() == 2);
}

TEST_CASE_METHOD(Window,
                 "every page fits a small screen, and a screen reader can name each control") {
    click("Show the example");
    figure("Comparison figure");
    for (const char* page : {"Run", "Compare", "Lab", "Report"}) {
        trigger(page);
        QTest::qWait(0);
        CAPTURE(page, window->minimumSizeHint().width(), window->minimumSizeHint().height());
        CHECK(QRect(0, 0, 1366, 700).contains(QRect({}, window->minimumSizeHint())));
        for (QWidget* each : window->findChildren<QWidget*>()) {
            const bool ofAnother =
                each->parentWidget()->focusProxy() == each || each->focusProxy() != nullptr;
            if (each->isVisible() && (each->focusPolicy() & Qt::TabFocus) != 0 && !ofAnother) {
                CAPTURE(each->metaObject()->className(),
                        each->parentWidget()->metaObject()->className());
                CHECK_FALSE(
                    QAccessible::queryAccessibleInterface(each)->text(QAccessible::Name).isEmpty());
            }
        }
    }
}

TEST_CASE_METHOD(Window, "a text field does not take the menus' keys") {
    // Off screen, Qt has no Emacs keys, so this field stands in for one that has them.
    struct Greedy : QLineEdit {
        using QLineEdit::QLineEdit;
        bool event(QEvent* event) override {
            event->setAccepted(event->type() == QEvent::ShortcutOverride);
            return event->isAccepted() || QLineEdit::event(event);
        }
    };
    Greedy field(window.get());
    const auto takes = [&](Qt::Key key) {
        QKeyEvent asked(QEvent::ShortcutOverride, key, Qt::ControlModifier);
        asked.ignore();
        QApplication::sendEvent(&field, &asked);
        return asked.isAccepted();
    };
    CHECK_FALSE(takes(Qt::Key_E));
    CHECK_FALSE(takes(Qt::Key_D));
    CHECK(takes(Qt::Key_Z));
}

TEST_CASE_METHOD(Window, "Help opens the manual, whose links lead on") {
    trigger("Manual");
    auto& manual = part<QTextBrowser>("Manual");
    CHECK(manual.toPlainText().startsWith("Taktlab"));
    manual.setSource(QUrl("docs/window.md"));
    CHECK(manual.toPlainText().contains("Ctrl+E"));
    manual.setSource(QUrl("monitor.md"));
    const QVariant picture = manual.loadResource(QTextDocument::ImageResource, QUrl("monitor.png"));
    CHECK(picture.value<QImage>().width() == 900);
}
