#pragma once

#include "core/model/run.h"

class QWidget;

namespace takt::gui {

/// Returns at once. The limits are for the chosen measurement, and replace those of an earlier
/// check.
void askForLimits(QWidget* parent, const Picked& picked);

} // namespace takt::gui
