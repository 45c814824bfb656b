#include "app/figures/panels/plotted.h"

#include <algorithm>
#include <map>

namespace takt {
namespace {

using Kind = CounterCurve::Kind;

/// The lowest and the highest of each column, in order.
std::vector<Point> reduced(const CounterCurve& curve, Span span, int columns) {
    std::vector<Point> points;
    const double width = span.width() / columns;
    auto first = std::ranges::lower_bound(curve.points, span.from, {}, &TracePoint::at);
    const auto last = std::ranges::upper_bound(curve.points, span.to, {}, &TracePoint::at);
    while (first < last) {
        const auto end =
            std::ranges::upper_bound(first, last, first->at + width, {}, &TracePoint::at);
        const auto [low, high] = std::ranges::minmax_element(first, end, {}, &TracePoint::ns);
        for (const auto each : {std::min(low, high), std::max(low, high)}) {
            points.push_back({each->at, each->ns});
        }
        first = end;
    }
    return points;
}

FigureAxis axisOf(Kind kind, Span values) {
    if (kind == Kind::clockOffset) {
        return durationAxis("Clock offset", values, 0.08);
    }
    const double top = std::max(values.to, 5.0);
    return {kind == Kind::interrupts ? "Interrupts (1/s)"
            : kind == Kind::traffic  ? "Frames (1/s)"
                                     : "Drops",
            {-0.06 * top, 1.08 * top}};
}

} // namespace

std::vector<Panel> counterPanels(const Plotted& plotted, const FigureRequest& request,
                                 const Progress& progress) {
    const std::vector<CounterCurve>& counters = plotted.members.front()->counters;
    const Span span = spanOf({&plotted, 1}, request);
    const bool several = std::ranges::any_of(
        counters, [&](const CounterCurve& each) { return each.device != counters[0].device; });
    std::map<Kind, std::vector<Curve>> curves;
    for (const CounterCurve& counter : counters) {
        std::vector<Curve>& own = curves[counter.kind];
        own.push_back({(several ? counter.device + ": " : "") + counter.name,
                       RunId{std::ssize(own) + 1}, Curve::Shape::heavyLine,
                       reduced(counter, span, request.columns / 2)});
    }
    std::vector<Panel> panels{timePanel({&plotted, 1}, request, progress)};
    const FigureAxis x = panels[0].x;
    for (auto& [kind, own] : curves) {
        Span values{0, 0};
        for (const Curve& curve : own) {
            for (const Point& point : curve.points) {
                values = widened(values, point.y);
            }
        }
        Panel panel{own.size() == 1 ? own[0].label : "", x, axisOf(kind, values), std::move(own)};
        placeCurves(panel);
        panels.back().x.label.clear();
        panels.push_back(std::move(panel));
    }
    return panels;
}

} // namespace takt
