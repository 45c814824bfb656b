#include "app/gui/main_window.h"

#include "app/gui/compare/compare_figure.h"
#include "app/gui/compare/compare_page.h"
#include "app/gui/lab/lab_page.h"
#include "app/gui/lab/lab_status.h"
#include "app/gui/monitor/monitor_page.h"
#include "app/gui/network/network_page.h"
#include "app/gui/preferences.h"
#include "app/gui/report/report_page.h"
#include "app/gui/run/run_page.h"
#include "app/gui/runs/analysis_queue.h"
#include "app/gui/runs/run_actions.h"
#include "app/gui/runs/run_list.h"
#include "app/gui/runs/run_tree_view.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_words.h"
#include "app/gui/task_bar.h"
#include "app/gui/welcome/welcome_page.h"
#include "core/tables/margin_advice.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QCoreApplication>
#include <QFileInfo>
#include <QGridLayout>
#include <QPointer>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabWidget>

namespace takt::gui {
namespace {

constexpr int statusMs = 10'000;
enum Centre { nothingYet, welcome, bench };

} // namespace

MainWindow::MainWindow(Workbench workbench)
    : workbench_(std::move(workbench)), catalog_(workbench_.path()),
      runList_(new RunList(catalog_)), actions_(new RunActions(catalog_, runList_->view())),
      runPage_(new RunPage), networkPage_(new NetworkPage), comparePage_(new ComparePage),
      labPage_(new LabPage(workbench_)), monitorPage_(new MonitorPage), reportPage_(new ReportPage),
      pages_(new QTabWidget), centre_(new QStackedWidget),
      problems_(new Banner(Banner::Tone::error)), tasks_(new TaskBar), edits_(new TaskBar),
      analysis_(new AnalysisQueue(catalog_, workbench_)) {
    // Now, as it takes about as long as the rest of this.
    readRunList();
    const QFileInfo file(text(workbench_.path()));
    const QString rights = file.exists() && !file.isWritable() ? tr(" (read-only)") : "";
    setWindowTitle(file.fileName() + rights + " – Taktlab");
    workbench_.onDamage([window = QPointer(this)](const std::string& warning) {
        QMetaObject::invokeMethod(QCoreApplication::instance(), [window, warning] {
            if (window) {
                window->report(text(warning));
            }
        });
    });
    setAcceptDrops(true);
    resize(1360, 720);

    auto* welcomePage = new WelcomePage;
    connect(welcomePage, &WelcomePage::openWanted, this, [this] { askForFiles(); });
    connect(welcomePage, &WelcomePage::exampleWanted, this, &MainWindow::loadExample);
    connect(welcomePage, &WelcomePage::labWanted, this, [this] { showPage(labPage_); });
    connect(welcomePage, &WelcomePage::programWanted, this, [this] {
        showPage(labPage_);
        labPage_->watchProgram();
    });
    connect(welcomePage, &WelcomePage::campaignWanted, this, &MainWindow::runLoopbackCampaign);
    centre_->insertWidget(nothingYet, new QWidget);
    centre_->insertWidget(welcome, welcomePage);
    centre_->insertWidget(bench, makeBench());

    problems_->setAccessibleName(tr("Problems"));
    setCentralWidget(new QWidget);
    // Over the foot of the page, so that nothing moves when it comes or goes.
    auto* layout = new QGridLayout(centralWidget());
    layout->setContentsMargins({});
    layout->addWidget(centre_, 0, 0);
    layout->addWidget(problems_, 0, 0, Qt::AlignBottom);
    connect(pages_, &QTabWidget::tabBarClicked, this,
            [this](int page) { goToPage(pages_->widget(page)); });

    for (TaskBar* bar : {tasks_, edits_, static_cast<TaskBar*>(analysis_)}) {
        statusBar()->addPermanentWidget(bar);
        bar->hide();
        connect(bar, &TaskBar::failed, this, &MainWindow::report);
        connect(bar, &TaskBar::cancelled, this, [this] { say(tr("Cancelled.")); });
    }
    statusBar()->addPermanentWidget(new LabStatus(labPage_->job()));
    // So that the pages do not jump when a task starts.
    statusBar()->setMinimumHeight(tasks_->sizeHint().height() + 6);

    makeMenus();
    makeToolBar();
    connectRuns();
    connectLab();
    restoreLayout(*this);
    if (labPage_->reopenInterruptedPlan()) {
        showPage(labPage_);
    }
}

MainWindow::~MainWindow() {
    // Before the catalog that its parts refer to.
    delete takeCentralWidget();
    delete analysis_;
}

QWidget* MainWindow::makeBench() {
    pages_->setAccessibleName(tr("Pages"));
    pages_->setDocumentMode(true);
    pages_->addTab(runPage_, tr("Run"));
    pages_->addTab(networkPage_, tr("Network"));
    pages_->addTab(comparePage_, tr("Compare"));
    pages_->addTab(labPage_, tr("Lab"));
    pages_->addTab(monitorPage_, tr("Monitor"));
    pages_->addTab(reportPage_, tr("Report"));
    auto* splitter = new QSplitter;
    splitter->setObjectName("runs");
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(runList_);
    splitter->addWidget(pages_);
    splitter->setStretchFactor(1, 1);
    return splitter;
}

void MainWindow::connectRuns() {
    RunTreeView* view = &runList_->view();
    connect(view, &RunTreeView::currentRunChanged, this, &MainWindow::showCurrentRun);
    connect(view, &RunTreeView::activated, this, [this](const QModelIndex& index) {
        if (index.parent().isValid()) {
            showPage(runPage_);
        }
    });
    connect(&catalog_, &RunCatalog::runChanged, this, [this, view](RunId id) {
        if (id == view->current()) {
            showCurrentRun();
        }
    });
    connect(&catalog_, &RunCatalog::tickedChanged, this, [this] {
        comparePage_->compare(catalog_.ticked());
        reportPage_->setRuns(catalog_.ticked());
    });
    connect(runPage_, &RunPage::measurementChosen, &catalog_, &RunCatalog::pick);
    connect(networkPage_, &NetworkPage::measurementChosen, &catalog_, &RunCatalog::pick);
    connect(runPage_, &RunPage::campaignWanted, actions_, &RunActions::compareCampaign);
    const auto lookInto = [this](RunId run) {
        runList_->reveal(run);
        showPage(runPage_);
    };
    connect(comparePage_, &ComparePage::runWanted, this, lookInto);
    connect(monitorPage_, &MonitorPage::runWanted, this, lookInto);
    connect(monitorPage_, &MonitorPage::refreshed, this, &MainWindow::readRunList);
    connect(actions_, &RunActions::comparisonWanted, this, &MainWindow::compare);
    connect(actions_, &RunActions::removed, this, [this](const std::vector<RunId>& ids) {
        catalog_.remove(ids);
        takeRuns({});
        showCurrentRun();
        say(tr("Deleted %1. Edit > Undo delete, or Ctrl+Z, takes that back.")
                .arg(text(formatCount(std::ssize(ids), "run"))));
    });
    connect(actions_, &RunActions::restored, this, [this](const std::vector<Run>& runs) {
        takeRuns(runs);
        runList_->reveal(*runs.front().id);
        showCurrentRun();
        say(tr("Brought back %1.").arg(text(formatCount(std::ssize(runs), "run"))));
    });
    connect(&listing_, &LatestJob::failed, this, [this](const QString& problem) {
        report(problem);
        showBenchIfAny();
    });
}

void MainWindow::connectLab() {
    const LabJob* job = &labPage_->job();
    connect(labPage_, &LabPage::failed, this, &MainWindow::report);
    connect(labPage_, &LabPage::runsWanted, this, [this](const std::vector<Run>& runs) {
        if (runs.size() > 1) {
            compare(runs, std::nullopt);
        } else {
            runList_->reveal(*runs.front().id);
            showPage(runPage_);
        }
    });
    connect(job, &LabJob::started, this, [this] { problems_->setMessages(QStringList()); });
    connect(job, &LabJob::stored, this, [this](std::vector<Run> runs) {
        // The lab does not know what the user has called them since.
        for (Run& run : runs) {
            if (run.awaitsAnalysis) {
                analysis_->leave(*run.id);
            }
            if (const auto known = catalog_.all().find(*run.id); known != catalog_.all().end()) {
                const Run& labelled = known->second.run;
                std::tie(run.name, run.tags, run.notes) =
                    std::tie(labelled.name, labelled.tags, labelled.notes);
            }
        }
        takeRuns(runs);
        // Whoever is reading another run keeps it.
        if (labPage_->isVisible() || !runList_->view().current()) {
            runList_->view().setCurrent(*runs.back().id);
        }
    });
    connect(job, &LabJob::monitored, this, [this] {
        readRunList();
        monitorPage_->refresh();
    });
    // A run whose end could not be stored must not stay "running".
    connect(job, &LabJob::failed, this, &MainWindow::readRunList);
}

void MainWindow::showPage(QWidget* page) {
    centre_->setCurrentIndex(bench);
    pages_->setCurrentWidget(page);
}

void MainWindow::goToPage(QWidget* page) {
    problems_->setMessages(QStringList());
    showPage(page);
}

void MainWindow::runLoopbackCampaign() {
    showPage(labPage_);
    labPage_->runLoopbackCampaign();
}

void MainWindow::showCurrentRun() {
    const auto found = catalog_.all().find(runList_->view().current().value_or(RunId{}));
    if (found == catalog_.all().end()) {
        runPage_->showNoRun();
        networkPage_->showRun(std::nullopt);
        return;
    }
    runPage_->showRun(found->second);
    networkPage_->showRun(found->second);
    analysis_->prefer(found->first);
}

void MainWindow::compare(const std::vector<Run>& runs, std::optional<RunId> baseline) {
    std::vector<RunId> ids;
    std::ranges::transform(runs, std::back_inserter(ids), [](const Run& run) { return *run.id; });
    if (std::ranges::count(ids, runList_->view().current()) == 0) {
        runList_->reveal(ids.front());
    }
    catalog_.tickOnly(ids);
    comparePage_->figure().showDrops(!baseline && adviseMargin(runs).trials.size() > 1);
    comparePage_->setBaseline(baseline);
    reportPage_->setBaseline(baseline);
    showPage(comparePage_);
}

void MainWindow::readRunList() {
    listing_.start([workbench = workbench_](const Progress&) { return workbench.runs(); },
                   [this](std::vector<Run> runs) {
                       catalog_.replace(std::move(runs));
                       showBenchIfAny();
                       if (!runList_->view().current() && !catalog_.all().empty()) {
                           runList_->view().setCurrent(catalog_.all().rbegin()->first);
                       }
                       showCurrentRun();
                   });
}

void MainWindow::showBenchIfAny() {
    if (centre_->currentIndex() != bench) {
        centre_->setCurrentIndex(catalog_.all().empty() ? welcome : bench);
    }
}

void MainWindow::takeRuns(const std::vector<Run>& runs) {
    catalog_.merge(runs);
    showBenchIfAny();
    // A listing that is under way may have read them as they were before.
    if (listing_.busy()) {
        readRunList();
    }
}

void MainWindow::figuresChanged() {
    reportPage_->refresh();
}

void MainWindow::say(const QString& words) {
    statusBar()->showMessage(words, statusMs);
}

void MainWindow::report(const QString& problem) {
    if (!problems_->messages().contains(inWindowWords(problem))) {
        problems_->setMessages(problems_->messages() + QStringList{problem});
    }
}

void MainWindow::perform(const QString& description, Task task) {
    // The user has moved on, or is trying again.
    if (tasks_->isIdle()) {
        problems_->setMessages(QStringList());
    }
    tasks_->add(description, std::move(task));
}

void MainWindow::edit(Task task) {
    edits_->add(tr("Waiting for the workspace"), std::move(task));
}

void MainWindow::changeEvent(QEvent* event) {
    // `takt` in a terminal may have changed the runs meanwhile.
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) {
        readRunList();
    }
    QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    runPage_->finishTyping();
    edits_->finish();
    if (woundUp_ || !labPage_->holdsWork()) {
        saveLayout(*this);
        QMainWindow::closeEvent(event);
        return;
    }
    event->ignore();
    labPage_->windUp([this] {
        woundUp_ = true;
        close();
    });
}

} // namespace takt::gui
