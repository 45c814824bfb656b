#pragma once

#include <QTabWidget>

namespace takt::gui {

/// In place of setTabVisible. A call of that which changes nothing makes Qt forget to lay out the
/// change before it, which leaves a gap.
inline void showTab(QTabWidget& tabs, int index, bool visible) {
    if (tabs.isTabVisible(index) != visible) {
        tabs.setTabVisible(index, visible);
    }
}

} // namespace takt::gui
