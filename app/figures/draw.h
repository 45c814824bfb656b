#pragma once

#include "app/figures/figure.h"
#include "app/figures/palette.h"

class QCustomPlot;

namespace takt {

/// Replaces what the plot shows, without a replot. `width` is in pixels, to wrap text at.
void drawFigure(QCustomPlot& plot, const Figure& figure, const Theme& theme, int width);

} // namespace takt
