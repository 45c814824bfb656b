#include "app/figures/drawing/deadline_marks.h"

#include <qcustomplot.h>

namespace takt {
namespace {

void addLine(QCPAxisRect& area, double at, Qt::Orientation along, const QPen& pen) {
    auto* line = new QCPItemStraightLine(area.parentPlot());
    line->setClipAxisRect(&area);
    line->setPen(pen);
    double across = 1;
    for (QCPItemPosition* point : {line->point1, line->point2}) {
        point->setAxes(area.axis(QCPAxis::atBottom), area.axis(QCPAxis::atLeft));
        point->setCoords(along == Qt::Horizontal ? QPointF(at, across) : QPointF(across, at));
        across *= 2;
    }
}

} // namespace

void markCallouts(QCPAxisRect& area, std::span<const Tick> callouts, const Theme& theme,
                  const QFont& font) {
    for (const Tick& each : callouts) {
        addLine(area, each.at, Qt::Horizontal, QPen(theme.shade(0.45F), 1, Qt::DashLine));
        if (each.label.empty()) {
            continue;
        }
        auto* text = new QCPItemText(area.parentPlot());
        text->setClipToAxisRect(false);
        text->position->setAxisRect(&area);
        text->position->setAxes(area.axis(QCPAxis::atBottom), area.axis(QCPAxis::atLeft));
        text->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
        text->position->setCoords(each.at, 0);
        text->setPositionAlignment(Qt::AlignLeft | Qt::AlignBottom);
        text->setText(QString::fromStdString(each.label));
        text->setFont(font);
        text->setColor(theme.ink);
    }
}

void markDeadlines(QCPAxisRect& area, const FigureAxis& axis, Qt::Orientation along,
                   const Theme& theme, int width) {
    const QFont font = theme.font(11);
    if (axis.deadlines.empty()) {
        return;
    }
    const QColor colour = theme.shade(0.85F);
    QStringList names;
    for (const Deadline& deadline : axis.deadlines) {
        const double at = axis.place(deadline.ns);
        const QString label = QString::fromStdString(deadline.label);
        if (at >= axis.range.from && at <= axis.range.to) {
            addLine(area, at, along,
                    deadline.isLimit ? QPen(colour, 1.5, Qt::DotLine)
                                     : QPen(colour, 1, Qt::DashLine));
            const QString sample = deadline.isLimit ? "···· " : "- - ";
            names << (label.isEmpty() ? QStringList() : QStringList(sample + label));
        } else if (!label.isEmpty()) {
            names << label + (at > axis.range.to ? ", above this range" : ", below this range");
        }
    }
    auto* text = new QCPItemText(area.parentPlot());
    text->setClipToAxisRect(false);
    text->position->setAxisRect(&area);
    text->position->setType(QCPItemPosition::ptAxisRectRatio);
    text->position->setCoords(1, 0);
    text->setPositionAlignment(Qt::AlignRight | Qt::AlignBottom);
    text->setText(QFontMetrics(font).elidedText(names.join("   "), Qt::ElideRight, width));
    text->setFont(font);
    text->setColor(colour);
}

} // namespace takt
