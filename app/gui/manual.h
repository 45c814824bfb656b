#pragma once

class QWidget;

namespace takt::gui {

/// The installed README and the pages that it links to, in a window of their own.
void showManual(QWidget* parent);

} // namespace takt::gui
