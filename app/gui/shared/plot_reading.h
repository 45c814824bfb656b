#pragma once

#include "app/figures/figure.h"

#include <QRect>
#include <QString>

class QCPAxisRect;

namespace takt::gui {

/// What a plot says at one spot.
struct PlotReadout {
    QPointF pixel;
    QRect area;
    QString words;
    /// If it is of one.
    std::optional<Sample> sample;
};

/// Of the sample, bin or cell that is nearest to the mouse.
PlotReadout readAt(const Panel& panel, const QCPAxisRect& area, QPointF mouse,
                   std::span<const Series> series, std::optional<Along> along);
PlotReadout readingOf(const Sample& sample, const Panel& panel, const QCPAxisRect& area,
                      Along along);

} // namespace takt::gui
