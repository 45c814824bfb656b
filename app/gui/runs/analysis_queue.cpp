#include "app/gui/runs/analysis_queue.h"

#include "app/gui/shared/labels.h"

namespace takt::gui {

AnalysisQueue::AnalysisQueue(RunCatalog& catalog, Workbench workbench)
    : catalog_(catalog), workbench_(std::move(workbench)) {
    setAccessibleName(tr("Analysis"));
    // Queued, so that whoever changed the catalog has chosen a run by then.
    connect(&catalog, &RunCatalog::changed, this, &AnalysisQueue::goOn, Qt::QueuedConnection);
    // What stops one would most likely stop the rest.
    const auto leaveAll = [this] {
        for (const auto& [id, picked] : catalog_.all()) {
            if (picked.run.awaitsAnalysis) {
                tried_.insert(id);
            }
        }
        atWork_.reset();
    };
    connect(this, &TaskBar::cancelled, this, leaveAll);
    connect(this, &TaskBar::failed, this, leaveAll);
}

void AnalysisQueue::prefer(RunId id) {
    if (std::exchange(preferred_, id) != id && atWork_ != id) {
        tried_.erase(id);
        goOn();
    }
}

void AnalysisQueue::leave(RunId id) {
    tried_.insert(*(preferred_ = id));
}

void AnalysisQueue::retry() {
    tried_.clear();
    goOn();
}

void AnalysisQueue::goOn() {
    if (atWork_) {
        return;
    }
    const Run* next = nullptr;
    int waiting = 0;
    for (const auto& [id, picked] : catalog_.all()) {
        if (picked.run.awaitsAnalysis && !tried_.contains(id)) {
            // Else the latest first.
            next = next != nullptr && next->id == preferred_ ? next : &picked.run;
            ++waiting;
        }
    }
    if (next == nullptr) {
        return;
    }
    tried_.insert(*(atWork_ = next->id));
    add(tr("Analysing %1").arg(text(singleLine(next->name))) +
            (waiting > 1 ? tr(", %1 more to go").arg(waiting - 1) : QString()),
        [this, workbench = workbench_, run = *next](const Progress& progress) {
            return [this, runs = workbench.analysed({run}, progress)] {
                atWork_.reset();
                WindowContext::of(*this).takeRuns(runs);
                goOn();
            };
        });
}

} // namespace takt::gui
