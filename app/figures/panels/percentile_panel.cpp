#include "app/figures/panels/plotted.h"
#include "core/analysis/samples/order_statistics.h"

#include <cmath>

namespace takt {
namespace {

constexpr std::size_t mostNines = 12;

/// In nines and ns. The percentile p is the sample of rank ⌈p·n/100⌉, so rank r takes over just
/// after p = (r − 1) ÷ n, and the last sample stands at log10(n) nines.
std::vector<Point> staircase(const Plotted& plotted, const Progress& progress) {
    const std::vector<const Samples*> sets = plotted.sets();
    std::int64_t count = 0;
    for (const Samples* samples : sets) {
        count += samples->count();
    }
    const std::vector<std::int64_t> ranks = ranksOverNines(count);
    const std::vector<double> values = orderStatistics(sets, ranks, progress);
    std::vector<Point> points;
    for (std::size_t at = 0; at < ranks.size(); ++at) {
        const double nines =
            std::log10(static_cast<double>(count) / static_cast<double>(count - ranks[at] + 1));
        // A slope between neighbours would show values that no sample had.
        if (at > 0 && ranks[at] == ranks[at - 1] + 1) {
            points.push_back({nines, values[at - 1]});
        }
        points.push_back({nines, values[at]});
    }
    return points;
}

FigureAxis ninesAxis(double nines) {
    const double end = std::max(nines, 1.0);
    FigureAxis axis{.label = "Percentile (%)",
                    .range = {-0.015 * end, 1.03 * end},
                    .quantity = FigureAxis::Quantity::percentile};
    axis.ticks = {{0, "0"}, {std::log10(2.0), "50"}, {1, "90"}};
    for (std::size_t count = 2; count <= mostNines; ++count) {
        axis.ticks.push_back(
            {static_cast<double>(count), count == 2 ? "99" : "99." + std::string(count - 2, '9')});
    }
    return axis;
}

} // namespace

Panel percentilePanel(std::span<const Plotted> plotted, const FigureRequest& request,
                      const Progress& progress) {
    Panel panel{.title = plotted.size() == 1 ? plotted[0].label : ""};
    std::vector<Span> extents;
    double nines = 0;
    Scale scale = request.scale;
    for (const Plotted& each : plotted) {
        const Curve& curve = panel.curves.emplace_back(
            Curve{each.label, each.colour, Curve::Shape::heavyLine, staircase(each, progress)});
        const Span own = extents.emplace_back(Span{curve.points.front().y, curve.points.back().y});
        nines = std::max(nines, curve.points.back().x);
        const bool steep = own.from > 0 && own.to > mostLinearRatio * own.from;
        scale = scale == Scale::automatic && steep ? Scale::logarithmic : scale;
    }
    panel.x = ninesAxis(nines);
    const std::vector<Deadline> deadlines = deadlinesOf(plotted, request, extents);
    panel.y = samplesAxis(quantityOf(plotted), extents, 0.08, scale, request.yRange);
    panel.y.deadlines = deadlines;
    for (Curve& curve : panel.curves) {
        for (Point& point : curve.points) {
            point.y = panel.y.place(point.y);
        }
        curve.extremes = {curve.points.back()};
    }
    return panel;
}

} // namespace takt
