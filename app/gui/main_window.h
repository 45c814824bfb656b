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
class RunListModel;
class RunListView;
class RunPage;

/// Joins the run list, the pages and the importer over one workspace.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const Workbench& workbench);

    void openFiles(const QStringList& files);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    QWidget* makeBench();
    void makeMenus();
    void connectParts();
    void askForFiles(bool withOptions);
    void readRunList();
    void addRuns(const std::vector<Run>& runs);
    void report(const QString& problem);

    Workbench workbench_;
    RunListModel* runs_;
    RunListView* runList_;
    RunPage* runPage_;
    ComparePage* comparePage_;
    QTabWidget* pages_;
    QStackedWidget* centre_;
    Banner* problems_;
    Importer* importer_;
    QString lastFolder_;
    LatestJob listing_;
};

} // namespace takt::gui
