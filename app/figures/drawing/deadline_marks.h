#pragma once

#include "app/figures/figure.h"
#include "app/figures/palette.h"

class QCPAxisRect;
class QFont;

namespace takt {

/// Draws a dashed line for each of the axis's deadlines that is in range, and names them all above
/// the plot. `along` is the axis's direction.
void markDeadlines(QCPAxisRect& area, const FigureAxis& axis, Qt::Orientation along,
                   const Theme& theme, int width);
void markCallouts(QCPAxisRect& area, std::span<const Tick> callouts, const Theme& theme,
                  const QFont& font);

} // namespace takt
