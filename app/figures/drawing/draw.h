#pragma once

#include "app/figures/figure.h"
#include "app/figures/palette.h"

#include <QSize>

class QCPAxisRect;
class QCustomPlot;

namespace takt {

struct Drawn {
    /// One for each panel. The plot owns them.
    std::vector<QCPAxisRect*> areas;
    /// What its titles, legends and notes take, in pixels.
    int textHeight = 0;
};

/// Replaces what the plot shows, without a replot. `size` is in pixels, to fit text to.
Drawn drawFigure(QCustomPlot& plot, const Figure& figure, const Theme& theme, QSize size);

} // namespace takt
