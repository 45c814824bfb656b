#include "app/gui/shared/baseline_box.h"

#include "app/gui/shared/labels.h"
#include "core/tables/comparison.h"

namespace takt::gui {

BaselineBox::BaselineBox() {
    squeeze(*this, tr("Baseline"), 16);
    setToolTip(tr("The run against which the others' differences and ratios are given"));
}

void BaselineBox::setRuns(std::span<const Picked> runs) {
    const std::optional<RunId> chosen = run();
    clear();
    addItem(tr("No baseline"));
    const std::vector<std::string> labels = distinctLabels(runs);
    for (std::size_t index = 0; index < runs.size(); ++index) {
        addItem(tr("Against %1").arg(text(labels[index])),
                static_cast<qlonglong>(runs[index].run.id.value()));
    }
    choose(chosen);
    setEnabled(runs.size() > 1);
}

void BaselineBox::choose(std::optional<RunId> run) {
    setCurrentIndex(run && count() > 2 ? std::max(0, findData(static_cast<qlonglong>(*run))) : 0);
}

std::optional<RunId> BaselineBox::run() const {
    return currentIndex() > 0 ? std::optional(RunId{currentData().toLongLong()}) : std::nullopt;
}

std::optional<std::size_t> BaselineBox::position() const {
    return currentIndex() > 0 ? std::optional(static_cast<std::size_t>(currentIndex()) - 1)
                              : std::nullopt;
}

} // namespace takt::gui
