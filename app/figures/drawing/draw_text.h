// A figure's words, as parts of its layout.
#pragma once

#include "app/figures/drawing/draw_parts.h"

class QCPLayoutElement;
class QCPLegend;
class QCPTextElement;
class QCustomPlot;

namespace takt {

/// More would leave no room for the plot, and their colours could not be told apart.
inline constexpr std::size_t mostInLegend = 16;

QCPTextElement* makeText(QCustomPlot& plot, const QString& text, const QFont& font,
                         const QColor& colour);
/// It reads upwards, as the label of several panels' axes.
QCPLayoutElement* makeUprightText(QCustomPlot& plot, const QString& text, const Theme& theme);
QStringList wrapped(const std::string& words, const QFont& font, int width);

/// Of curves of its own, which have no points, so that it may serve several panels.
QCPLegend* makeLegend(QCPAxisRect& area, std::vector<Curve> curves, const CurvePainter& painter,
                      const Theme& theme, int width);
/// With all of it on one line.
int legendWidth(const std::vector<Curve>& curves, const Theme& theme);

} // namespace takt
