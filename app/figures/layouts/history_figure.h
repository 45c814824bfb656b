#pragma once

#include "app/figures/figure.h"
#include "core/workbench/history_views.h"

namespace takt {

/// Each five minutes' maximum, and under it the traffic. It must have windows. Where several share
/// one of the `columns`, the highest is drawn.
Figure historyFigure(const History& history, int columns);

/// Of all the samples behind it.
Figure historyHistogram(const History& history);

} // namespace takt
