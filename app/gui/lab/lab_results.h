#pragma once

#include "app/gui/lab/lab_job.h"

#include <QSplitter>

class QLabel;
class QPlainTextEdit;
class QTabWidget;

namespace takt::gui {

class FindingsView;
class LiveView;
class TableView;

/// What the lab's work has shown, over a log of its steps. Each result brings its tab forward.
class LabResults : public QSplitter {
    Q_OBJECT

public:
    /// `prompt` stands above the log.
    LabResults(const LabJob& job, QWidget* prompt);

    /// Another has been opened.
    void forgetPlan();

    void expectFindings();
    void expectFrames();
    void log(const QString& words);

private:
    void showFindings(const std::vector<lab::Finding>& findings);
    void showCommands(const std::vector<lab::Rehearsal>& rehearsals);
    void showOutcome(const lab::Outcome& outcome);
    void bringForward(QWidget* page);

    QTabWidget* tabs_;
    FindingsView* findings_;
    LiveView* live_;
    QPlainTextEdit* commands_;
    QWidget* margin_;
    QLabel* advice_;
    TableView* trials_;
    TableView* ranking_;
    QPlainTextEdit* log_;
    bool awaitsFrames_ = false;
};

} // namespace takt::gui
