#include "app/figures/drawing/draw_parts.h"

#include <qcustomplot.h>

namespace takt {
namespace {

/// Open shapes that differ, so that curves which coincide all still show.
constexpr std::array markers{QCPScatterStyle::ssSquare,   QCPScatterStyle::ssCross,
                             QCPScatterStyle::ssPlus,     QCPScatterStyle::ssDiamond,
                             QCPScatterStyle::ssTriangle, QCPScatterStyle::ssTriangleInverted};
constexpr std::array greys{1.0F, 0.55F, 0.8F, 0.4F};

/// Rectangles, in a file as one path. None is too thin to see.
class Cells final : public QCPGraph {
public:
    Cells(QCPAxisRect& area, std::vector<Point> corners)
        : QCPGraph(area.axis(QCPAxis::atBottom), area.axis(QCPAxis::atLeft)),
          corners_(std::move(corners)) {}

protected:
    void draw(QCPPainter* painter) override {
        painter->setAntialiasing(false);
        // On screen, a path of thousands takes many times as long.
        const bool asPath = painter->modes().testFlag(QCPPainter::pmVectorized);
        QPainterPath path;
        path.setFillRule(Qt::WindingFill);
        for (std::size_t at = 0; at + 1 < corners_.size(); at += 2) {
            QRectF cell = QRectF(coordsToPixels(corners_[at].x, corners_[at].y),
                                 coordsToPixels(corners_[at + 1].x, corners_[at + 1].y))
                              .normalized();
            cell.setSize(cell.size().expandedTo({asPath ? 1.5 : 2, 1.5}));
            asPath ? path.addRect(cell) : painter->fillRect(cell, brush());
        }
        painter->fillPath(path, brush());
    }
    void drawLegendIcon(QCPPainter* painter, const QRectF& rect) const override {
        painter->fillRect(rect.adjusted(4, 4, 0, -4), brush());
    }

private:
    std::vector<Point> corners_;
};

/// A histogram's outline, without the sides that go down to its floor.
std::vector<Point> topsOf(std::vector<Point> points) {
    double floor = HUGE_VAL;
    for (const Point& point : points) {
        floor = std::fmin(floor, point.y);
    }
    std::erase_if(points, [&](const Point& point) { return point.y == floor; });
    return points;
}

QCPGraph* addGraph(QCPAxisRect& area, const std::vector<Point>& points) {
    auto* graph = new QCPGraph(area.axis(QCPAxis::atBottom), area.axis(QCPAxis::atLeft));
    QVector<QCPGraphData> data;
    for (const Point& point : points) {
        data.append({point.x, point.y});
    }
    graph->data()->set(data, true);
    // The points are already reduced, and QCustomPlot's own sampling can drop an extreme.
    graph->setAdaptiveSampling(false);
    return graph;
}

} // namespace

CurvePainter::CurvePainter(const Figure& figure, const Theme& theme)
    : theme_(theme), grey_(figure.style.grey) {
    const bool alone =
        figure.legend.empty() && std::ranges::all_of(figure.panels, [](const Panel& each) {
            return each.curves.size() == 1;
        });
    std::map<QRgb, std::size_t> timesUsed;
    const auto take = [&](const Curve& curve) {
        if (curve.heat || curve.muted || curve.backdrop || looks_.contains(curve.run)) {
            return;
        }
        const std::size_t place = grey_ && alone ? 0 : looks_.size();
        const QColor colour =
            grey_ ? theme_.shade(greys.at(place % greys.size())) : theme_.colourOf(curve.run);
        // Dashes tell apart the curves that have the same colour.
        const std::size_t repeat = grey_ ? place : alone ? 0 : timesUsed[colour.rgb()]++;
        looks_[curve.run] = {colour, static_cast<Qt::PenStyle>(Qt::SolidLine + repeat % 5), place};
    };
    std::ranges::for_each(figure.legend, take);
    for (const Panel& panel : figure.panels) {
        std::ranges::for_each(panel.curves, take);
        overlaid_ = std::max(overlaid_,
                             std::ranges::count(panel.curves, Curve::Shape::filled, &Curve::shape));
    }
}

CurvePainter::Look CurvePainter::lookOf(const Curve& curve) const {
    if (curve.heat) {
        return {grey_ ? theme_.shade(0.3F + 0.7F * *curve.heat) : theme_.heat(*curve.heat)};
    }
    if (curve.muted || curve.backdrop) {
        return {theme_.shade(curve.backdrop ? 0.16F : 0.35F)};
    }
    return looks_.at(curve.run);
}

QCPGraph* CurvePainter::add(QCPAxisRect& area, const Curve& curve) const {
    const auto [colour, dashes, place] = lookOf(curve);
    QColor faint = colour;
    faint.setAlpha(70);
    QCPGraph* graph = curve.shape == Curve::Shape::cells ? new Cells(area, curve.points)
                                                         : addGraph(area, curve.points);
    switch (curve.shape) {
    case Curve::Shape::cells:
        graph->setBrush(colour);
        break;
    case Curve::Shape::filled:
        if (overlaid_ > 2) {
            // Of many, fills and sides would hide each other, so the tops stand out.
            graph->setPen(QPen(faint, 0.8));
            graph = addGraph(area, topsOf(curve.points));
            graph->setPen(QPen(colour, 1.5, dashes));
            break;
        }
        graph->setPen(QPen(grey_ ? theme_.ink : colour, 1, dashes));
        // In grey only the first is filled, as greys that overlap would pass for another.
        faint.setAlpha(grey_ && place > 0 ? 0 : overlaid_ > 1 ? 45 : 70);
        graph->setBrush(faint);
        break;
    case Curve::Shape::line:
        graph->setPen(QPen(colour, 1));
        // So many strokes fill their pixels anyway, and smoothing them would be most of a redraw.
        graph->setAntialiased(curve.points.size() < 1000);
        break;
    case Curve::Shape::heavyLine:
        graph->setPen(QPen(colour, 1.8, dashes));
        break;
    case Curve::Shape::streaks:
        graph->setPen(QPen(colour, 2));
        graph->setScatterStyle(
            {QCPScatterStyle::ssDisc, colour, curve.points.size() > 2000 ? 1.5 : 3.0});
        break;
    case Curve::Shape::markers:
        graph->setPen(QPen(colour, 1));
        graph->setScatterStyle({markers.at(place % markers.size()), colour, 7});
        break;
    case Curve::Shape::flags:
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle({QCPScatterStyle::ssTriangleInverted, colour, colour, 6});
        break;
    case Curve::Shape::crosses:
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle({QCPScatterStyle::ssCross, QPen(colour, 1.8), Qt::NoBrush, 8});
        break;
    case Curve::Shape::dots:
        graph->setPen(QPen(faint, 1));
        graph->setScatterStyle(
            {QCPScatterStyle::ssDisc, colour, curve.points.size() > 400 ? 1.5 : 3.5});
        break;
    }
    for (const Point& extreme : curve.extremes) {
        addGraph(area, {extreme})
            ->setScatterStyle({QCPScatterStyle::ssCircle, QPen(theme_.ink, 1.2), Qt::NoBrush,
                               curve.shape == Curve::Shape::markers ? 15.0 : 9.0});
    }
    return graph;
}

void CurvePainter::markLeftOut(QCPAxisRect& area, Span span) const {
    const QCPRange x = area.axis(QCPAxis::atBottom)->range();
    const QCPRange y = area.axis(QCPAxis::atLeft)->range();
    if (span.to <= x.lower) {
        return;
    }
    const Span shown{x.lower, std::min(span.to, x.upper)};
    (new Cells(area, {{shown.from, y.lower}, {shown.to, y.upper}}))->setBrush(theme_.shade(0.12F));
    auto* words = new QCPItemText(area.parentPlot());
    words->setClipAxisRect(&area);
    words->position->setAxes(area.axis(QCPAxis::atBottom), area.axis(QCPAxis::atLeft));
    words->position->setCoords(shown.from, y.upper);
    words->setPositionAlignment(Qt::AlignTop | Qt::AlignRight);
    words->setRotation(-90);
    words->setPadding({0, 2, 6, 0});
    words->setText("warm-up, left out");
    words->setFont(theme_.font(11));
    words->setColor(theme_.shade(0.7F));
}

} // namespace takt
