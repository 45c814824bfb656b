#pragma once

#include <QIcon>

namespace takt::gui {

enum class Icon { open, delay, watch, check, start, stop, compare, save, report, manual };

/// In the colour of the text, whatever the appearance and the screen's density.
QIcon iconOf(Icon icon);

} // namespace takt::gui
