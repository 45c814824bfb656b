#pragma once

#include "app/gui/shared/latest_job.h"
#include "core/workbench/workbench.h"

#include <QMainWindow>

class QStackedWidget;
class QTabWidget;

namespace takt::gui {

class Banner;
class ComparePage;
class Importer;
class LabPage;
class RunListModel;
class RunListView;
class RunPage;

/// Joins the run list, the pages and the importer over one workspace.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const Workbench& workbench);

    /// A plan is opened on the Lab page, and not run; the rest are imported.
    void openFiles(const QStringList& files);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeBench();
    void makeMenus();
    void connectParts();
    void connectCampaigns();
    void connectLab();
    void showPage(QWidget* page);
    void showRuns(const std::vector<Run>& runs);
    void askForFiles(bool withOptions);
    void readRunList();
    void addRuns(const std::vector<Run>& runs);
    void report(const QString& problem);

    Workbench workbench_;
    RunListModel* runs_;
    RunListView* runList_;
    RunPage* runPage_;
    ComparePage* comparePage_;
    LabPage* labPage_;
    QTabWidget* pages_;
    QStackedWidget* centre_;
    Banner* problems_;
    Importer* importer_;
    QString lastFolder_;
    bool woundUp_ = false;
    LatestJob listing_;
};

} // namespace takt::gui
