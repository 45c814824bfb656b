#include "app/figures/plotted.h"
#include "core/analysis/cloud.h"
#include "core/analysis/cycle_shape.h"
#include "core/tables/round_trip_tables.h"

#include <cmath>

namespace takt {
namespace {

/// No line is drawn across more than this, as it would suggest samples where there are none.
double longestJoin(const Summary& summary, const FigureRequest& request, Span span) {
    const double pause = request.along == Along::time
                             ? summary.periodNs.value_or(span.width())
                             : static_cast<double>(summary.framesPerCycle.value_or(1));
    return std::max(pausePeriods * pause, 3 * span.width() / request.columns);
}

FigureAxis axisAlong(Along along, Span span, bool requests) {
    if (along == Along::time) {
        return durationAxis(requests ? "Send time" : "Time", span, 0.01);
    }
    const double room = span.width() * 0.01;
    return {requests ? "Request number" : "Frame number", {span.from - room, span.to + room}};
}

// These two are in ns.

Curve traceCurve(const Series& series, const FigureRequest& request, Span span,
                 const Progress& progress) {
    const Trace shown = trace(*series.samples, request.along, span, request.columns, progress);
    Curve curve{.shape = shown.everySample ? Curve::Shape::dots : Curve::Shape::line};
    const double join = longestJoin(series.picked.measurement().summary, request, span);
    for (const TracePoint& point : shown.points) {
        if (!curve.points.empty() && point.at - curve.points.back().x > join) {
            curve.points.push_back({curve.points.back().x, gap});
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
        curve.points.insert(curve.points.end(), {{streak.at, streak.highNs}, {streak.at, gap}});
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

Panel timePanel(const Plotted& plotted, const FigureRequest& request, const Progress& progress) {
    const Series& series = *plotted.members.front();
    const Measurement& measurement = series.picked.measurement();
    const Span span = request.span.value_or(wholeSpan(*series.samples, request.along));
    Curve curve = isOfAllResponders(series.picked) ? cloudCurve(series, request, span, progress)
                                                   : traceCurve(series, request, span, progress);
    curve.label = plotted.label;
    curve.run = plotted.colour;
    const std::vector<Point> extremes = extremesOf(curve.points);
    Span values = extremes.empty() ? Span{} : Span{extremes[0].y, extremes[1].y};
    if (values.width() > 0) {
        curve.extremes = extremes;
    }
    const std::vector<Deadline> deadlines = deadlinesOf({&plotted, 1}, values);

    Panel panel{
        .title = plotted.label,
        .x = axisAlong(request.along, span, measurement.recipe && measurement.recipe->replies),
        .y = durationAxis(metricTitle(measurement.metric), values, 0.08)};
    panel.y.deadlines = deadlines;
    for (auto* points : {&curve.points, &curve.extremes}) {
        for (Point& point : *points) {
            point = {point.x / panel.x.unit, point.y / panel.y.unit};
        }
    }
    panel.curves.push_back(std::move(curve));
    return panel;
}

} // namespace takt
