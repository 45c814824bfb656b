#include "app/figures/drawing/deadline_marks.h"
#include "app/figures/drawing/draw_parts.h"

#include <qcustomplot.h>

namespace takt {
namespace {

QCPItemText* addText(QCPAxisRect& area, const std::string& words, const Theme& theme) {
    auto* text = new QCPItemText(area.parentPlot());
    text->setClipToAxisRect(false);
    text->position->setAxisRect(&area);
    text->position->setType(QCPItemPosition::ptAxisRectRatio);
    text->setText(QString::fromStdString(words));
    text->setFont(theme.font(11));
    text->setColor(theme.ink);
    return text;
}

/// Returns the margin that it needs, with the ticks' labels.
int addSideLabel(QCPAxisRect& area, const std::string& words, const Theme& theme) {
    if (words.empty()) {
        return 0;
    }
    QCPItemText* text = addText(area, words, theme);
    text->position->setTypeX(QCPItemPosition::ptAbsolute);
    text->position->setCoords(8, 0.5);
    text->setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    text->setTextAlignment(Qt::AlignLeft);
    return QFontMetrics(text->font()).size(0, text->text()).width() + 56;
}

/// On the side of the samples that has more room. A low panel has only the note.
void addInset(QCPAxisRect& outer, const Panel& panel, const CurvePainter& painter,
              const Theme& theme, QSize size) {
    constexpr double gap = 0.09;
    constexpr int leastHeight = 30;
    const double marks = 0.05 * static_cast<double>(panel.curves.size() - 1);
    double line = 0;
    for (const Point& point : panel.curves[0].points) {
        line = std::isnan(point.y) ? line : (panel.y.range.to - point.y) / panel.y.range.width();
    }
    const bool above = line - marks > 1 - line;
    const double height = std::min((above ? line - marks : 1 - line) - gap - 0.04, 0.6);
    if (height * size.height() < leastHeight) {
        return;
    }
    auto* area = new QCPAxisRect(outer.parentPlot());
    outer.insetLayout()->addElement(
        area, QRectF(0.42, above ? line - gap - height : line + gap, 0.57, height));
    area->setLayer("main");
    area->setBackground(theme.paper);
    area->setAutoMargins(QCP::msNone);
    area->setMargins({});
    area->setMinimumSize(1, 1);
    const Panel& inset = panel.inset[0];
    for (QCPAxis* axis : area->axes()) {
        const bool isLeft = axis->axisType() == QCPAxis::atLeft;
        const bool vertical = axis->orientation() == Qt::Vertical;
        setUpAxis(*axis,
                  vertical ? FigureAxis{.range = inset.y.range,
                                        .quantity = FigureAxis::Quantity::none,
                                        .ticks = inset.y.ticks}
                           : FigureAxis{.range = inset.x.range},
                  theme, 0);
        axis->setVisible(true);
        axis->setTicks(isLeft);
        axis->setTickLabels(isLeft);
        axis->grid()->setVisible(false);
    }
    painter.add(*area, inset.curves[0]);
    QCPItemText* title = addText(*area, inset.title, theme);
    title->position->setCoords(0, 0.5);
    title->setPadding({0, 0, 42, 0});
    title->setPositionAlignment(Qt::AlignRight | Qt::AlignVCenter);
}

Span extentOf(const Curve& curve) {
    return curve.points.empty() ? Span() : Span{curve.points.front().x, curve.points.back().x};
}

} // namespace

void drawPanel(QCPAxisRect& area, const Panel& panel, const CurvePainter& painter,
               const Theme& theme, QSize size) {
    // Deadlines are named above the plot, where they cannot cover a sample.
    const auto isNamed = [](const auto& each) { return !each.label.empty(); };
    const bool named = std::ranges::any_of(panel.x.deadlines, isNamed) ||
                       std::ranges::any_of(panel.y.deadlines, isNamed) ||
                       std::ranges::any_of(panel.callouts, isNamed);
    area.setMinimumMargins({addSideLabel(area, panel.sideLabel, theme),
                            named          ? 17
                            : panel.height ? 4
                                           : 6,
                            18, 0});
    setUpAxis(*area.axis(QCPAxis::atBottom), panel.x, theme, size.width());
    setUpAxis(*area.axis(QCPAxis::atLeft), panel.y, theme, size.height());
    if (!panel.laneRows.empty()) {
        nameRows(*area.axis(QCPAxis::atLeft), panel.y.ticks, theme);
    }
    markCallouts(area, panel.callouts, theme, theme.font(11, QFont::DemiBold));
    if (panel.leftOut) {
        painter.markLeftOut(area, *panel.leftOut);
    }
    std::vector<const Curve*> curves;
    std::ranges::transform(panel.curves, std::back_inserter(curves),
                           [](const Curve& each) { return &each; });
    // A wide histogram must not hide a narrow one.
    std::ranges::stable_sort(curves, std::greater(), [](const Curve* each) {
        return each->shape == Curve::Shape::filled ? extentOf(*each).width() : 0;
    });
    for (const Curve* curve : curves) {
        painter.add(area, *curve);
    }
    markDeadlines(area, panel.x, Qt::Horizontal, theme, size.width() + 40);
    markDeadlines(area, panel.y, Qt::Vertical, theme, size.width() + 40);
    if (!panel.inset.empty()) {
        addInset(area, panel, painter, theme, size);
    }
}

} // namespace takt
