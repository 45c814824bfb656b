#include "app/gui/shared/desk.h"

#include <QObject>

namespace takt::gui {

Desk& Desk::of(const QObject& part) {
    for (QObject* above = part.parent(); above != nullptr; above = above->parent()) {
        if (auto* desk = dynamic_cast<Desk*>(above)) {
            return *desk;
        }
    }
    throw std::logic_error("A widget outside the window asked for its desk.");
}

void Desk::relabel(const std::vector<RunId>& ids, const Relabelling& change) {
    edit([this, bench = workbench(), ids, change](const Progress&) {
        return [this, runs = bench.relabel(ids, change)] { takeRuns(runs); };
    });
}

} // namespace takt::gui
