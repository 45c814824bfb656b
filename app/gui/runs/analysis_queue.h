#pragma once

#include "app/gui/runs/run_catalog.h"
#include "app/gui/task_bar.h"

namespace takt::gui {

/// Analyses the listed runs that await it, one after another, with progress and Cancel. It tries
/// each only once, unless it is asked to.
class AnalysisQueue : public TaskBar {
    Q_OBJECT

public:
    AnalysisQueue(RunCatalog& catalog, Workbench workbench);

    /// This one comes next, if it awaits its analysis.
    void prefer(RunId id);
    /// Its analysis was stopped elsewhere, and does not start again by itself.
    void leave(RunId id);
    /// Takes up those that were cancelled, or failed.
    void retry();

private:
    void goOn();

    RunCatalog& catalog_;
    Workbench workbench_;
    std::set<RunId> tried_;
    std::optional<RunId> preferred_;
    std::optional<RunId> atWork_;
};

} // namespace takt::gui
