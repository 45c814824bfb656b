#include "app/figures/panels/plotted.h"
#include "core/analysis/cycles/cycle_shape.h"
#include "core/analysis/reduce/cloud.h"
#include "core/tables/round_trip_tables.h"

#include <cmath>

namespace takt {
namespace {

/// No line is drawn across more than this, as it would suggest samples where there are none.
double longestJoin(const Summary& summary, const FigureRequest& request, Span span) {
    const double pause =
        request.along == Along::time
            ? summary.periodNs.value_or(span.width())
            : static_cast<double>(summary.of(&CycleSummary::framesPerCycle).value_or(1));
    return std::max(pausePeriods * pause, 3 * span.width() / request.columns);
}

// These two are in ns.

Curve traceCurve(const Series& series, const FigureRequest& request, Span span,
                 const Progress& progress) {
    const Trace shown = trace(*series.samples, request.along, span, request.columns, progress);
    Curve curve{.shape = shown.everySample ? Curve::Shape::dots : Curve::Shape::line};
    const double join = longestJoin(series.measurement().summary, request, span);
    for (const TracePoint& point : shown.points) {
        if (!curve.points.empty() && point.at - curve.points.back().x > join) {
            curve.points.push_back({curve.points.back().x, lineBreak});
        }
        curve.points.push_back({point.at, point.ns});
    }
    return curve;
}

Curve cloudCurve(const Series& series, const FigureRequest& request, Span span,
                 const Progress& progress) {
    // A dot is a few pixels wide.
    const int columns = std::clamp(request.columns / 3, 1, 400);
    Curve curve{.shape = Curve::Shape::streaks};
    for (const Streak& streak : cloud(*series.samples, request.along, span, columns, progress)) {
        if (streak.lowNs < streak.highNs) {
            curve.points.push_back({streak.at, streak.lowNs});
        }
        curve.points.insert(curve.points.end(),
                            {{streak.at, streak.highNs}, {streak.at, lineBreak}});
    }
    return curve;
}

/// The first of the lowest and the last of the highest; none if there are no points.
std::vector<Point> extremesOf(std::vector<Point> points) {
    std::erase_if(points, [](const Point& point) { return std::isnan(point.y); });
    if (points.empty()) {
        return {};
    }
    const auto [lowest, highest] = std::ranges::minmax_element(points, {}, &Point::y);
    return {*lowest, *highest};
}

} // namespace

Panel timePanel(std::span<const Plotted> plotted, const FigureRequest& request,
                const Progress& progress) {
    const Span span = spanOf(plotted, request);
    Panel panel = panelAlong(plotted, request);
    std::vector<Span> extents;
    for (const Plotted& each : plotted) {
        const Series& series = *each.members.front();
        Curve& curve = panel.curves.emplace_back(isOfAllResponders(series.picked)
                                                     ? cloudCurve(series, request, span, progress)
                                                     : traceCurve(series, request, span, progress));
        curve.label = each.label;
        curve.run = each.colour;
        const std::vector<Point> extremes = extremesOf(curve.points);
        if (!extremes.empty() &&
            extents.emplace_back(Span{extremes[0].y, extremes[1].y}).width() > 0) {
            curve.extremes = extremes;
        }
    }
    extents.resize(std::max<std::size_t>(extents.size(), 1));
    const std::vector<Deadline> deadlines = deadlinesOf(plotted, request, extents);
    panel.y = samplesAxis(quantityOf(plotted), extents, 0.08, request.scale, request.yRange);
    panel.y.deadlines = deadlines;
    placeCurves(panel);
    if (plotted.size() == 1 && request.along == Along::time && request.marks) {
        addMarks(panel, plotted[0], request);
    }
    return panel;
}

} // namespace takt
