#pragma once

#include "app/gui/runs/run_catalog.h"
#include "app/gui/shared/latest_job.h"
#include "app/gui/shared/window_context.h"

#include <QMainWindow>

class QStackedWidget;
class QTabWidget;

namespace takt::gui {

class AnalysisQueue;
class Banner;
class ComparePage;
class LabPage;
class MonitorPage;
class NetworkPage;
class ReportPage;
class RunActions;
class RunList;
class RunPage;
class TaskBar;

/// Joins the run list and the pages over one workspace.
class MainWindow : public QMainWindow, public WindowContext {
    Q_OBJECT

public:
    explicit MainWindow(Workbench workbench);
    ~MainWindow() override;

    /// A plan is opened on the Lab page, and not run. The rest are imported, a workspace's runs
    /// too.
    void openFiles(const QStringList& files);

    const Workbench& workbench() const override { return workbench_; }
    void say(const QString& words) override;
    void report(const QString& problem) override;
    void perform(const QString& description, Task task) override;
    void edit(Task task) override;
    void takeRuns(const std::vector<Run>& runs) override;
    void figuresChanged() override;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeBench();
    void connectRuns();
    void connectLab();
    void showPage(QWidget* page);
    /// At the user's wish, which leaves the last page's problems behind.
    void goToPage(QWidget* page);
    void runLoopbackCampaign();
    void showCurrentRun();
    void compare(const std::vector<Run>& runs, std::optional<RunId> baseline);
    void readRunList();
    void showBenchIfAny();

    void makeMenus();
    void makeToolBar();
    void fillFileMenu(QMenu& menu);
    void exportFromPage();
    void askToExportRuns(bool all);

    void askForFiles(const QString& title = tr("Open captures, results or a plan"),
                     void (MainWindow::*take)(const QStringList&) = &MainWindow::openFiles);
    void askHowToRead(const QStringList& files);
    void askForDelayFiles();
    void askForDelay(const QStringList& files);
    void showImported(const Run& run);
    void askForWorkspace(bool fresh);
    void import(const QStringList& files, const ImportOptions& options, const Labels& labels);
    void loadExample();
    void openRecent(const QString& path);
    void openWorkspace(const QString& path);

    Workbench workbench_;
    RunCatalog catalog_;
    LatestJob listing_;
    RunList* runList_;
    RunActions* actions_;
    RunPage* runPage_;
    NetworkPage* networkPage_;
    ComparePage* comparePage_;
    LabPage* labPage_;
    MonitorPage* monitorPage_;
    ReportPage* reportPage_;
    QTabWidget* pages_;
    QStackedWidget* centre_;
    Banner* problems_;
    TaskBar* tasks_;
    TaskBar* edits_;
    AnalysisQueue* analysis_;
    bool woundUp_ = false;
};

/// By its name: it ends in .taktlab.
bool namesWorkspace(const QString& path);

} // namespace takt::gui
