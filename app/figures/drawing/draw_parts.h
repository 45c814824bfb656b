// The parts of a drawing.
#pragma once

#include "app/figures/figure.h"
#include "app/figures/palette.h"

#include <QFont>
#include <QSize>

class QCPAxis;
class QCPAxisRect;
class QCPGraph;

namespace takt {

/// In place of the labels and the grid of a vertical axis that has a tick for each of many lanes.
void nameRows(QCPAxis& axis, const std::vector<Tick>& rows, const Theme& theme);
/// `length` is about that of the axis in pixels, along which labels must not collide.
void setUpAxis(QCPAxis& axis, const FigureAxis& description, const Theme& theme, int length);

/// Gives each run of a figure one look in all its panels.
class CurvePainter {
public:
    CurvePainter(const Figure& figure, const Theme& theme);

    /// The graph is what a legend shows.
    QCPGraph* add(QCPAxisRect& area, const Curve& curve) const;
    void markLeftOut(QCPAxisRect& area, Span span) const;

private:
    struct Look {
        QColor colour;
        Qt::PenStyle dashes = Qt::SolidLine;
        std::size_t place = 0;
    };

    Look lookOf(const Curve& curve) const;

    Theme theme_;
    bool grey_;
    /// The most histograms that share a panel.
    std::ptrdiff_t overlaid_ = 0;
    std::map<RunId, Look> looks_;
};

/// `size` is about that of the area between its axes.
void drawPanel(QCPAxisRect& area, const Panel& panel, const CurvePainter& painter,
               const Theme& theme, QSize size);

} // namespace takt
