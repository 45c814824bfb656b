#include "app/gui/main_window.h"

#include "app/gui/compare/compare_page.h"
#include "app/gui/importer.h"
#include "app/gui/lab/lab_page.h"
#include "app/gui/lab/lab_status.h"
#include "app/gui/run/run_page.h"
#include "app/gui/runs/run_list_model.h"
#include "app/gui/runs/run_list_view.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/figure_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/welcome/welcome_page.h"
#include "core/tables/margin_advice.h"

#include <QAction>
#include <QBoxLayout>
#include <QDragEnterEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabWidget>

namespace takt::gui {
namespace {

constexpr int statusMs = 8000;
enum Centre { nothingYet, welcome, bench };

QStringList localFiles(const QMimeData& data) {
    QStringList files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            files << url.toLocalFile();
        }
    }
    return files;
}

} // namespace

MainWindow::MainWindow(const Workbench& workbench)
    : workbench_(workbench), runs_(new RunListModel(this)), runList_(new RunListView),
      runPage_(new RunPage(workbench)), comparePage_(new ComparePage(workbench)),
      labPage_(new LabPage(workbench)), pages_(new QTabWidget), centre_(new QStackedWidget),
      problems_(new Banner(Banner::Tone::error)), importer_(new Importer(workbench)) {
    setWindowTitle(QFileInfo(text(workbench.path())).fileName() + " – Taktlab");
    setAcceptDrops(true);
    resize(1340, 720);

    auto* welcomePage = new WelcomePage;
    connect(welcomePage, &WelcomePage::openWanted, this, [this] { askForFiles(false); });
    connect(welcomePage, &WelcomePage::exampleWanted, importer_, &Importer::loadExample);
    connect(welcomePage, &WelcomePage::labWanted, this, [this] { showPage(labPage_); });
    connect(welcomePage, &WelcomePage::campaignWanted, this, [this] {
        showPage(labPage_);
        labPage_->runLoopbackCampaign();
    });
    centre_->insertWidget(nothingYet, new QWidget);
    centre_->insertWidget(welcome, welcomePage);
    centre_->insertWidget(bench, makeBench());

    problems_->setAccessibleName(tr("Problems"));
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(problems_);
    layout->addWidget(centre_, 1);
    statusBar()->addPermanentWidget(importer_);
    statusBar()->addPermanentWidget(new LabStatus(labPage_->job()));
    // So that the pages do not jump when an import starts.
    statusBar()->setMinimumHeight(importer_->sizeHint().height() + 6);

    makeMenus();
    connectParts();
    connectCampaigns();
    connectLab();
    readRunList();
}

QWidget* MainWindow::makeBench() {
    runList_->setModel(runs_);
    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(8, 7, 8, 6);
    heading->addWidget(quietLabel(tr("Runs (tick to compare)")), 1);
    QLabel* figure = quietLabel(tr("max − min"));
    figure->setToolTip(tr("Of a deviation. A latency, such as a round trip, shows its max."));
    heading->addWidget(figure);
    auto* side = new QWidget;
    auto* sideLayout = new QVBoxLayout(side);
    sideLayout->setContentsMargins({});
    sideLayout->setSpacing(0);
    sideLayout->addLayout(heading);
    sideLayout->addWidget(runList_);

    pages_->setDocumentMode(true);
    pages_->addTab(runPage_, tr("Run"));
    pages_->addTab(comparePage_, tr("Compare"));
    pages_->addTab(labPage_, tr("Lab"));
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(side);
    splitter->addWidget(pages_);
    splitter->setStretchFactor(1, 1);
    return splitter;
}

void MainWindow::connectParts() {
    const auto say = [this](const QString& words) { statusBar()->showMessage(words, statusMs); };
    connect(runList_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& current) {
                if (current.isValid()) {
                    runPage_->showRun(runs_->at(current));
                }
            });
    connect(runList_, &QListView::doubleClicked, this,
            [this] { pages_->setCurrentWidget(runPage_); });
    connect(runs_, &RunListModel::runChanged, this, [this](const QModelIndex& changed) {
        if (changed == runList_->currentIndex()) {
            runPage_->showRun(runs_->at(changed));
        }
    });
    connect(runPage_, &RunPage::measurementChosen, runs_, &RunListModel::pick);
    connect(runs_, &RunListModel::tickedChanged, this,
            [this] { comparePage_->compare(runs_->ticked()); });
    connect(comparePage_, &ComparePage::tableCopied, this, [say] { say(tr("Copied the table.")); });
    for (const FigureView* view : findChildren<FigureView*>()) {
        connect(view, &FigureView::failed, this, &MainWindow::report);
        connect(view, &FigureView::exported, this,
                [say](const QString& path) { say(tr("Wrote %1").arg(path)); });
    }

    connect(importer_, &Importer::imported, this, [this](const std::vector<Run>& runs) {
        addRuns(runs);
        runs_->setTicked(runs, false);
        runList_->setCurrentIndex(runs_->indexOf(*runs.front().id));
        pages_->setCurrentWidget(runPage_);
    });
    connect(importer_, &Importer::exampleLoaded, this, [this](const std::vector<Run>& runs) {
        addRuns(runs);
        runs_->setTicked(runs, true);
        runList_->setCurrentIndex(runs_->indexOf(*runs.front().id));
        comparePage_->showDrops(false);
        pages_->setCurrentWidget(comparePage_);
    });
    connect(importer_, &Importer::failed, this, &MainWindow::report);
    connect(importer_, &Importer::cancelled, this, [say] { say(tr("Cancelled.")); });
    connect(&listing_, &LatestJob::failed, this, [this](const QString& problem) {
        report(problem);
        addRuns({});
    });
}

void MainWindow::connectCampaigns() {
    auto* compare = new QAction(tr("Compare its &campaign"), runList_);
    compare->setEnabled(false);
    runList_->addAction(compare);
    runList_->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(runList_->selectionModel(), &QItemSelectionModel::currentChanged, compare,
            [this, compare](const QModelIndex& current) {
                compare->setEnabled(current.isValid() &&
                                    runs_->at(current).run.tags.contains("campaign"));
            });
    connect(compare, &QAction::triggered, this,
            [this] { showRuns(runs_->campaignAt(runList_->currentIndex())); });
    connect(runPage_, &RunPage::campaignWanted, compare, &QAction::trigger);
    connect(comparePage_, &ComparePage::runWanted, this, [this](RunId run) {
        runList_->setCurrentIndex(runs_->indexOf(run));
        showPage(runPage_);
    });
}

void MainWindow::connectLab() {
    const LabJob* job = &labPage_->job();
    connect(labPage_, &LabPage::failed, this, &MainWindow::report);
    connect(labPage_, &LabPage::runsWanted, this, &MainWindow::showRuns);
    connect(job, &LabJob::started, this, [this] { problems_->setMessages(QStringList()); });
    connect(job, &LabJob::stored, this, [this](const std::vector<Run>& runs) {
        addRuns(runs);
        // Whoever is reading another run keeps it.
        if (labPage_->isVisible() || !runList_->currentIndex().isValid()) {
            runList_->setCurrentIndex(runs_->indexOf(*runs.back().id));
        }
        // A listing that is under way may have read them as they were before.
        if (listing_.busy()) {
            readRunList();
        }
    });
    // A run whose end could not be stored must not stay "running".
    connect(job, &LabJob::failed, this, &MainWindow::readRunList);
}

void MainWindow::showPage(QWidget* page) {
    centre_->setCurrentIndex(bench);
    pages_->setCurrentWidget(page);
}

void MainWindow::showRuns(const std::vector<Run>& runs) {
    runList_->setCurrentIndex(runs_->indexOf(*runs.front().id));
    if (runs.size() > 1) {
        runs_->setTicked(runs, true);
        comparePage_->showDrops(adviseMargin(runs).trials.size() > 1);
    }
    showPage(runs.size() > 1 ? static_cast<QWidget*>(comparePage_) : runPage_);
}

void MainWindow::readRunList() {
    listing_.start([workbench = workbench_](const Progress&) { return workbench.runs(); },
                   [this](const std::vector<Run>& runs) {
                       addRuns(runs);
                       if (!runList_->currentIndex().isValid() && !runs.empty()) {
                           runList_->setCurrentIndex(runs_->indexOf(*runs.back().id));
                       }
                   });
}

void MainWindow::addRuns(const std::vector<Run>& runs) {
    runs_->merge(runs);
    if (centre_->currentIndex() != bench) {
        centre_->setCurrentIndex(runs_->rowCount() > 0 ? bench : welcome);
    }
}

void MainWindow::report(const QString& problem) {
    if (!problems_->messages().contains(problem)) {
        problems_->setMessages(problems_->messages() + QStringList{problem});
    }
}

void MainWindow::openFiles(const QStringList& files) {
    problems_->setMessages(QStringList());
    QStringList captures;
    QStringList plans;
    for (const QString& file : files) {
        (file.endsWith(".toml", Qt::CaseInsensitive) ? plans : captures) << file;
    }
    importer_->import(captures, {}, {});
    if (!plans.isEmpty()) {
        showPage(labPage_);
        labPage_->openPlan(plans.takeFirst());
    }
    for (const QString& other : plans) {
        report(tr("%1 was not opened: the Lab page holds one plan at a time.").arg(other));
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFiles(*event->mimeData()).isEmpty()) {
        // Never a move, after which a file manager would delete the capture.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    openFiles(localFiles(*event->mimeData()));
}

void MainWindow::changeEvent(QEvent* event) {
    // `takt import` in a terminal may have added runs meanwhile.
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) {
        readRunList();
    }
    QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (woundUp_ || !labPage_->holdsWork()) {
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
