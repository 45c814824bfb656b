#include "app/gui/shared/plot_reading.h"

#include "app/figures/network/network_figures.h"
#include "app/figures/panels/plotted.h"
#include "app/gui/shared/labels.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/workbench/network_views.h"

#include <qcustomplot.h>

namespace takt::gui {
namespace {

QPointF pixelOf(Point point, const QCPAxisRect& area) {
    return {area.axis(QCPAxis::atBottom)->coordToPixel(point.x),
            area.axis(QCPAxis::atLeft)->coordToPixel(point.y)};
}

std::string prefixOf(const Curve& curve, const Panel& panel) {
    return std::ranges::count_if(panel.curves, &Curve::isOfSamples) > 1 ? curve.label + ": " : "";
}

std::string binsAt(const Panel& panel, double x) {
    std::string words;
    for (const Curve& curve : panel.curves) {
        const auto left = std::ranges::adjacent_find(
            curve.points, [&](Point a, Point b) { return a.x <= x && x < b.x && a.y == b.y; });
        if (left != curve.points.end()) {
            const double width = panel.x.valueAt(std::next(left)->x) - panel.x.valueAt(left->x);
            const double count = left->y * width / panel.countsPerNs.value_or(width);
            words += (words.empty() ? "" : "\n") + prefixOf(curve, panel) +
                     formatCount(std::llround(count), "sample") + " from " +
                     panel.x.describe(left->x) + " to " + panel.x.describe(std::next(left)->x);
        }
    }
    return words.empty() ? "No samples at " + panel.x.describe(x) : words;
}

std::string cellAt(const Panel& panel, Point at) {
    const bool heat = panel.y.quantity == FigureAxis::Quantity::duration;
    for (const Curve& curve : panel.curves) {
        for (std::size_t corner = 0; corner + 1 < curve.points.size(); corner += 2) {
            const Point low = curve.points[corner];
            const Point high = curve.points[corner + 1];
            if (panel.x.quantity == FigureAxis::Quantity::date && at.x >= low.x && at.x <= high.x) {
                return panel.x.describe(low.x) + ": " + panel.y.describe(high.y);
            }
            if (at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y) {
                return curve.label +
                       (heat ? " at " + panel.x.describe(at.x) + ", " + panel.y.describe(at.y)
                             : ": " + panel.x.describe(high.x - low.x));
            }
        }
    }
    return panel.x.describe(at.x) + (heat ? ", " + panel.y.describe(at.y) : "");
}

/// In a network's lanes: the frame at the mouse if single ones show, and else the lane.
std::string laneAt(const Panel& panel, Point at, double nsPerPixel, const Wire* timeline) {
    constexpr std::size_t mostToTellApart = 500;

    const double ns = panel.x.valueAt(at.x);
    const auto row =
        static_cast<int>(std::clamp<long>(std::lround(at.y), 0, std::ssize(panel.y.ticks) - 1));
    std::string words =
        panel.y.ticks[static_cast<std::size_t>(row)].label + " at " + panel.x.describe(at.x);
    if (timeline == nullptr) {
        return words;
    }
    // A frame is drawn from its timestamp on, so the mouse may be well past that.
    const double near = 4 * nsPerPixel;
    const auto [first, end] =
        timeline->placesOf({ns - near - longestFrameBytes * panel.nsPerByte, ns + near});
    for (const WireFrame& frame :
         timeline->framesAt(first, end - first <= mostToTellApart ? end : first)) {
        if (panel.laneRows[Wire::laneOf(frame.stream)] == row &&
            static_cast<double>(frame.time) +
                    static_cast<double>(bytesOnWire(frame.length)) * panel.nsPerByte + near >=
                ns) {
            words = formatExactDuration(static_cast<double>(frame.time)) + ": " +
                    frameWords(frame, timeline->network());
        }
    }
    return words;
}

} // namespace

PlotReadout readingOf(const Sample& sample, const Panel& panel, const QCPAxisRect& area,
                      Along along) {
    return {pixelOf({panel.x.place(sample.at(along)), panel.y.place(sample.ns)}, area), area.rect(),
            text(capitalised(panel.x.item) + " " + formatCount(sample.frame) + " at " +
                 formatExactDuration(static_cast<double>(sample.time)) + ": " +
                 formatNumber(sample.ns, 1) + " ns"),
            sample};
}

PlotReadout readAt(const Panel& panel, const QCPAxisRect& area, QPointF mouse,
                   std::span<const Series> series, std::optional<Along> along) {
    const Point at{area.axis(QCPAxis::atBottom)->pixelToCoord(mouse.x()),
                   area.axis(QCPAxis::atLeft)->pixelToCoord(mouse.y())};
    const Wire* wire = series.empty() ? nullptr : series[0].wire.get();
    if (!panel.laneRows.empty()) {
        const double nsPerPixel = panel.x.range.width() * panel.x.unit / area.width();
        return {mouse, area.rect(), text(laneAt(panel, at, nsPerPixel, along ? wire : nullptr))};
    }
    if (!panel.curves.empty() && panel.curves[0].shape == Curve::Shape::filled) {
        return {mouse, area.rect(), text(binsAt(panel, at.x))};
    }
    const Curve* own = nullptr;
    Point nearest;
    double least = std::numeric_limits<double>::infinity();
    for (const Curve& curve : panel.curves) {
        for (const Point& point : curve.points) {
            const QPointF apart = pixelOf(point, area) - mouse;
            if (const double distance = QPointF::dotProduct(apart, apart);
                curve.isOfSamples() && distance < least) {
                least = distance;
                own = &curve;
                nearest = point;
            }
        }
    }
    if (own == nullptr) {
        return {mouse, area.rect(), text(cellAt(panel, at))};
    }
    PlotReadout reading{pixelOf(nearest, area), area.rect(),
                        text(panel.x.describe(nearest.x) + ": " + panel.y.describe(nearest.y))};
    const auto source = std::ranges::find(series, own->run, [&](const Series& each) {
        return colourAmong(series, static_cast<std::size_t>(&each - series.data()));
    });
    // A network's axis does not start where its samples do.
    if (along && wire == nullptr && panel.y.quantity == FigureAxis::Quantity::duration &&
        own->shape != Curve::Shape::heavyLine && source != series.end() && source->samples) {
        const auto sample = sampleNear(*source->samples, *along, panel.x.valueAt(nearest.x),
                                       panel.y.valueAt(nearest.y));
        reading = sample ? readingOf(*sample, panel, area, *along) : reading;
    }
    reading.words.prepend(text(prefixOf(*own, panel)));
    return reading;
}

} // namespace takt::gui
