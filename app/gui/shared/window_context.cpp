#include "app/gui/shared/window_context.h"

#include <QObject>

namespace takt::gui {

WindowContext& WindowContext::of(const QObject& part) {
    for (QObject* above = part.parent(); above != nullptr; above = above->parent()) {
        if (auto* context = dynamic_cast<WindowContext*>(above)) {
            return *context;
        }
    }
    throw std::logic_error("A widget outside the window asked for its context.");
}

void WindowContext::relabel(const std::vector<RunId>& ids, const Relabelling& change) {
    edit([this, bench = workbench(), ids, change](const Progress&) {
        return [this, runs = bench.relabel(ids, change)] { takeRuns(runs); };
    });
}

} // namespace takt::gui
