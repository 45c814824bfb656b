#include "app/gui/main_window.h"

#include "app/gui/compare/compare_page.h"
#include "app/gui/import_dialog.h"
#include "app/gui/importer.h"
#include "app/gui/run/run_page.h"
#include "app/gui/runs/run_list_model.h"
#include "app/gui/runs/run_list_view.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/figure_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/welcome/welcome_page.h"

#include <QBoxLayout>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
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
      pages_(new QTabWidget), centre_(new QStackedWidget),
      problems_(new Banner(Banner::Tone::error)), importer_(new Importer(workbench)) {
    setWindowTitle(QFileInfo(text(workbench.path())).fileName() + " – Taktlab");
    setAcceptDrops(true);
    resize(1340, 720);

    auto* welcomePage = new WelcomePage;
    connect(welcomePage, &WelcomePage::openWanted, this, [this] { askForFiles(false); });
    connect(welcomePage, &WelcomePage::exampleWanted, importer_, &Importer::loadExample);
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
    // So that the pages do not jump when an import starts.
    statusBar()->setMinimumHeight(importer_->sizeHint().height() + 6);

    makeMenus();
    connectParts();
    readRunList();
}

QWidget* MainWindow::makeBench() {
    runList_->setModel(runs_);
    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(8, 7, 8, 6);
    heading->addWidget(quietLabel(tr("Runs (tick to compare)")), 1);
    heading->addWidget(quietLabel(tr("max − min")));
    auto* side = new QWidget;
    auto* sideLayout = new QVBoxLayout(side);
    sideLayout->setContentsMargins({});
    sideLayout->setSpacing(0);
    sideLayout->addLayout(heading);
    sideLayout->addWidget(runList_);

    pages_->setDocumentMode(true);
    pages_->addTab(runPage_, tr("Run"));
    pages_->addTab(comparePage_, tr("Compare"));
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(side);
    splitter->addWidget(pages_);
    splitter->setStretchFactor(1, 1);
    return splitter;
}

void MainWindow::makeMenus() {
    const auto add = [this](QMenu* menu, const QString& name, const QKeySequence& keys, auto slot) {
        menu->addAction(name, this, slot)->setShortcut(keys);
    };
    QMenu* file = menuBar()->addMenu(tr("&File"));
    add(file, tr("&Open…"), QKeySequence::Open, [this] { askForFiles(false); });
    add(file, tr("Open &with options…"), {"Ctrl+Shift+O"}, [this] { askForFiles(true); });
    file->addSeparator();
    add(file, tr("&Export figure…"), {"Ctrl+E"}, [this] {
        if (runPage_->isVisible()) {
            runPage_->offerExport();
        } else {
            comparePage_->offerExport();
        }
    });
    file->addSeparator();
    add(file, tr("&Quit"), {"Ctrl+Q"}, [this] { close(); });

    QMenu* view = menuBar()->addMenu(tr("&View"));
    add(view, tr("&Run"), {"Ctrl+1"}, [this] { pages_->setCurrentWidget(runPage_); });
    add(view, tr("&Compare"), {"Ctrl+2"}, [this] { pages_->setCurrentWidget(comparePage_); });
    view->addSeparator();
    add(view, tr("&Untick every run"), {}, [this] { runs_->setTicked({}, true); });
    add(view, tr("Look for &new runs"), QKeySequence::Refresh, [this] { readRunList(); });

    QMenu* help = menuBar()->addMenu(tr("&Help"));
    add(help, tr("ETF against normal &example"), {}, [this] { importer_->loadExample(); });
    add(help, tr("&About Taktlab"), {}, [this] {
        QMessageBox::about(this, tr("About Taktlab"),
                           tr("<b>Taktlab %1</b><p>Free software under the GNU General Public "
                              "License, version 3 or later.<p>Workspace: %2")
                               .arg(TAKTLAB_VERSION, text(workbench_.path()).toHtmlEscaped()));
    });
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
        pages_->setCurrentWidget(comparePage_);
    });
    connect(importer_, &Importer::failed, this, &MainWindow::report);
    connect(importer_, &Importer::cancelled, this, [say] { say(tr("Cancelled.")); });
    connect(&listing_, &LatestJob::failed, this, [this](const QString& problem) {
        report(problem);
        addRuns({});
    });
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
    centre_->setCurrentIndex(runs_->rowCount() > 0 ? bench : welcome);
}

void MainWindow::report(const QString& problem) {
    if (!problems_->messages().contains(problem)) {
        problems_->setMessages(problems_->messages() + QStringList{problem});
    }
}

void MainWindow::openFiles(const QStringList& files) {
    problems_->setMessages(QStringList());
    importer_->import(files, {}, {});
}

void MainWindow::askForFiles(bool withOptions) {
    auto* dialog = new QFileDialog(this, tr("Open captures or recordings"), lastFolder_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this,
            [this, withOptions](const QStringList& files) {
                lastFolder_ = QFileInfo(files.value(0)).path();
                if (!withOptions) {
                    openFiles(files);
                    return;
                }
                auto* options = new ImportDialog(this);
                options->setAttribute(Qt::WA_DeleteOnClose);
                connect(options, &ImportDialog::chosen, this,
                        [this, files](const ImportOptions& chosen, const Labels& labels) {
                            problems_->setMessages(QStringList());
                            importer_->import(files, chosen, labels);
                        });
                options->open();
            });
    dialog->open();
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

} // namespace takt::gui
