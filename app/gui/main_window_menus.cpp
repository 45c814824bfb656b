#include "app/gui/compare/compare_figure.h"
#include "app/gui/compare/compare_page.h"
#include "app/gui/lab/lab_page.h"
#include "app/gui/main_window.h"
#include "app/gui/manual.h"
#include "app/gui/monitor/monitor_page.h"
#include "app/gui/network/network_page.h"
#include "app/gui/preferences.h"
#include "app/gui/report/report_page.h"
#include "app/gui/run/run_page.h"
#include "app/gui/runs/analysis_queue.h"
#include "app/gui/runs/run_actions.h"
#include "app/gui/runs/run_list.h"
#include "app/gui/runs/run_tree_view.h"
#include "app/gui/shared/icons.h"
#include "app/gui/shared/labels.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QTabWidget>
#include <QToolBar>

namespace takt::gui {
namespace {

template <typename Slot>
void add(QMenu& menu, const QString& name, const QKeySequence& keys, const Slot& slot) {
    menu.addAction(name, &menu, slot)->setShortcut(keys);
}

/// On Linux a text field takes these for Emacs's editing keys, and the search has the focus first.
class MenuKeysFirst : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() != QEvent::ShortcutOverride) {
            return false;
        }
        const QKeyCombination keys = dynamic_cast<QKeyEvent&>(*event).keyCombination();
        return keys == (Qt::CTRL | Qt::Key_D) || keys == (Qt::CTRL | Qt::Key_E) ||
               keys == (Qt::CTRL | Qt::Key_K) || keys == (Qt::CTRL | Qt::SHIFT | Qt::Key_A);
    }
};

} // namespace

void MainWindow::fillFileMenu(QMenu& menu) {
    add(menu, tr("&Open…"), QKeySequence::Open, [this] { askForFiles(); });
    add(menu, tr("Open with o&ptions…"), {"Ctrl+Shift+O"},
        [this] { askForFiles(tr("Open with options"), &MainWindow::askHowToRead); });
    add(menu, tr("Measure &delay…"), {"Ctrl+Shift+D"}, [this] { askForDelayFiles(); });
    QMenu* recent = menu.addMenu(tr("Open &recent"));
    connect(&menu, &QMenu::aboutToShow, recent, [this, recent] {
        recent->clear();
        for (const QString& path : recentFiles()) {
            add(*recent, QString(path).replace('&', "&&"), {}, [this, path] { openRecent(path); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    menu.addSeparator();
    add(menu, tr("&New workspace…"), {"Ctrl+Shift+N"}, [this] { askForWorkspace(true); });
    add(menu, tr("Open &workspace…"), {}, [this] { askForWorkspace(false); });
    menu.addSeparator();
    add(menu, tr("&Export…"), {"Ctrl+E"}, [this] { exportFromPage(); });
    add(menu, tr("Export every &sample…"), {}, [this] { runPage_->exportSamples(); });
    add(menu, tr("Export the selected r&uns…"), {"Ctrl+Shift+E"},
        [this] { askToExportRuns(false); });
    add(menu, tr("Save a cop&y of the workspace…"), {}, [this] { askToExportRuns(true); });
    menu.addSeparator();
    add(menu, tr("&Close window"), {"Ctrl+W"}, [this] { close(); });
    add(menu, tr("&Quit"), {"Ctrl+Q"}, &QApplication::closeAllWindows);
}

void MainWindow::exportFromPage() {
    if (runPage_->isVisible()) {
        runPage_->offerExport();
    } else if (networkPage_->isVisible()) {
        networkPage_->offerExport();
    } else if (comparePage_->isVisible()) {
        comparePage_->figure().offerExport();
    } else if (monitorPage_->isVisible()) {
        monitorPage_->offerExport();
    } else if (reportPage_->isVisible()) {
        reportPage_->offerExport();
    } else {
        say(tr("The Run, Network, Compare, Monitor and Report pages have something to export."));
    }
}

void MainWindow::makeToolBar() {
    QToolBar* bar = addToolBar(tr("Main actions"));
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    bar->setIconSize({16, 16});
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    const auto tool = [&](Icon icon, const QString& name, const QString& tip, const auto& slot) {
        QAction* action = bar->addAction(iconOf(icon), name, this, slot);
        action->setToolTip(tip);
        return action;
    };
    const auto labTool = [&](Icon icon, const QString& name, QAction* own) {
        QAction* action = tool(icon, name, own->toolTip(), [this, own] {
            showPage(labPage_);
            own->trigger();
        });
        action->setEnabled(own->isEnabled());
        connect(own, &QAction::enabledChanged, action, &QAction::setEnabled);
    };
    tool(Icon::open, tr("Open file"), tr("A capture, results or a plan"),
         [this] { askForFiles(); });
    tool(Icon::delay, tr("Measure delay"), tr("In one capture, or between two"),
         [this] { askForDelayFiles(); });
    bar->addSeparator();
    const LabPage::MainActions lab = labPage_->mainActions();
    labTool(Icon::watch, tr("Watch my program"), lab.watchProgram);
    labTool(Icon::check, tr("Check plan"), lab.check);
    labTool(Icon::start, tr("Start plan"), lab.start);
    labTool(Icon::stop, tr("Stop plan"), lab.stop);
    bar->addSeparator();
    const auto withSelected = [this, own = std::make_shared<std::vector<RunId>>()](QWidget* page) {
        const std::vector<RunId> selected = runList_->view().selectedRuns();
        // The user's own ticks are a choice too, which one selected run does not overrule.
        if (selected.size() > 1 || catalog_.ticked().empty() ||
            (catalog_.ticked().size() == 1 && *own == std::vector{*catalog_.ticked()[0].run.id})) {
            catalog_.tickOnly(selected);
            *own = selected;
        }
        showPage(page);
    };
    tool(Icon::compare, tr("Compare runs"), tr("Those that are selected or ticked"),
         [=, this] { withSelected(comparePage_); });
    tool(Icon::report, tr("Make report"), tr("Of the runs that are selected or ticked"),
         [=, this] { withSelected(reportPage_); });
    tool(Icon::save, tr("Export page"), tr("The figure or the report on this page"),
         [this] { exportFromPage(); });
    bar->addSeparator();
    tool(Icon::manual, tr("Read manual"), tr("The manual"), [this] { showManual(this); });
}

void MainWindow::askForDelayFiles() {
    askForFiles(tr("Choose one capture, or the two on either side"), &MainWindow::askForDelay);
}

void MainWindow::makeMenus() {
    QCoreApplication::instance()->installEventFilter(new MenuKeysFirst(this));
    fillFileMenu(*menuBar()->addMenu(tr("&File")));

    QMenu& editMenu = *menuBar()->addMenu(tr("&Edit"));
    actions_->fillMenu(editMenu);
    add(editMenu, tr("Unt&ick every run"), {"Ctrl+Shift+A"}, [this] { catalog_.tickOnly({}); });
    editMenu.addSeparator();
    add(editMenu, tr("&Find a run"), QKeySequence::Find, [this] { runList_->focusSearch(); });
    add(editMenu, tr("&Adjust the run…"), {"Ctrl+J"}, [this] {
        showPage(runPage_);
        runPage_->offerAdjusting();
    });

    add(editMenu, tr("&Limits…"), {}, [this] {
        showPage(runPage_);
        runPage_->offerLimits();
    });

    QMenu* lab = menuBar()->addMenu(tr("&Lab"));
    labPage_->fillMenu(*lab);
    connect(lab, &QMenu::triggered, this, [this] { showPage(labPage_); });

    QMenu& view = *menuBar()->addMenu(tr("&View"));
    add(view, tr("&Run"), {"Ctrl+1"}, [this] { goToPage(runPage_); });
    add(view, tr("Net&work"), {"Ctrl+2"}, [this] { goToPage(networkPage_); });
    add(view, tr("&Compare"), {"Ctrl+3"}, [this] { goToPage(comparePage_); });
    add(view, tr("&Lab"), {"Ctrl+4"}, [this] { goToPage(labPage_); });
    add(view, tr("&Monitor"), {"Ctrl+5"}, [this] { goToPage(monitorPage_); });
    add(view, tr("Re&port"), {"Ctrl+6"}, [this] { goToPage(reportPage_); });
    add(view, tr("&Go to the run list"), {"Ctrl+L"}, [this] { runList_->view().setFocus(); });
    view.addSeparator();
    fillAppearanceMenu(*view.addMenu(tr("&Appearance")));
    add(view, tr("Look for &new runs"), QKeySequence::Refresh, [this] {
        readRunList();
        analysis_->retry();
        monitorPage_->refresh();
    });

    QMenu& help = *menuBar()->addMenu(tr("&Help"));
    add(help, tr("&Manual"), QKeySequence::HelpContents, [this] { showManual(this); });
    add(help, tr("ETF against normal &example"), {}, [this] { loadExample(); });
    add(help, tr("Run the loopback &campaign"), {}, [this] { runLoopbackCampaign(); });
    add(help, tr("&About Taktlab"), {}, [this] {
        QMessageBox::about(this, tr("About Taktlab"),
                           tr("<b>Taktlab %1</b><p>Free software under the GNU General Public "
                              "License, version 3 or later.<p>Workspace: %2")
                               .arg(TAKTLAB_VERSION, text(workbench_.path()).toHtmlEscaped()));
    });
}

} // namespace takt::gui
