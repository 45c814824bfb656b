#pragma once

#include "app/gui/lab/lab_job.h"
#include "app/gui/lab/plan/running_plan.h"
#include "app/gui/lab/readiness.h"

#include <QWidget>

class QLabel;
class QMenu;

namespace takt::gui {

class LabResults;
class PlanEditor;
class Prompt;

/// A plan on the left; on the right, checking and running it. No device is touched unasked.
class LabPage : public QWidget {
    Q_OBJECT

public:
    explicit LabPage(const Workbench& workbench);
    ~LabPage() override;

    LabJob& job() { return job_; }
    void fillMenu(QMenu& menu) const;
    struct MainActions {
        QAction* watchProgram;
        QAction* check;
        QAction* start;
        QAction* stop;
    };
    MainActions mainActions() const;
    void openPlan(const QString& path);
    /// False unless an earlier window ended in the middle of a plan.
    bool reopenInterruptedPlan();
    /// Without a check, as it changes nothing. Its runs are compared at its end.
    void runLoopbackCampaign();
    /// Asks which, and starts the plan that the answers make.
    void watchProgram();

    /// Closing now would cut work short, or lose edits.
    bool holdsWork() const;
    /// Asks, stops the work and waits for its undoing, and only then calls `then`. It never does if
    /// the user cancels, or if there is a problem for them to read.
    void windUp(const std::function<void()>& then);

signals:
    void failed(const QString& message);
    /// One run to show, or several to compare.
    void runsWanted(const std::vector<takt::Run>& runs);

private:
    void makeActions();
    QWidget* makeControls();
    void connectJob();
    void check();
    void start(bool resume);
    void checkDevice(const std::string& name);
    void restore();
    void watch();
    void attach();
    void say(const QStringList& lines, const std::vector<Run>& runs, bool offerAttach);
    void showOutcome(const lab::Outcome& outcome);
    void showAttachment(const Attachment& attachment);
    void forgetPlan();
    void refresh();

    LabJob job_;
    Readiness readiness_;
    RunningPlan running_;
    /// The plan that is remembered is this window's to forget.
    bool remembers_ = false;
    PlanEditor* editor_;
    Prompt* prompt_;
    LabResults* results_;
    QLabel* reason_;
    QAction* check_ = nullptr;
    QAction* start_ = nullptr;
    QAction* resume_ = nullptr;
    QAction* monitor_ = nullptr;
    QAction* stop_ = nullptr;
    QAction* rehearse_ = nullptr;
    QAction* restore_ = nullptr;
    QAction* program_ = nullptr;
    QAction* watch_ = nullptr;
    QAction* attach_ = nullptr;
    std::function<void()> afterStop_;
    bool compareAtEnd_ = false;
    bool runsPlan_ = false;
};

} // namespace takt::gui
