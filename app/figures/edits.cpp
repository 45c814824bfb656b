#include "app/figures/edits.h"

#include "app/figures/panels/plotted.h"

#include <cmath>

namespace takt {
namespace {

bool holds(Span span, double value) {
    return !(value < span.from) && !(value > span.to);
}

/// The unit stays, because the numbers on the axis are in it.
void relabel(FigureAxis& axis, const std::optional<std::string>& label) {
    const std::size_t unit = axis.label.rfind(" (");
    if (label) {
        const std::string tail = unit != std::string::npos ? axis.label.substr(unit) : "";
        axis.label = *label + (label->ends_with(tail) ? "" : tail);
    }
}

/// SVG as Qt writes it cannot clip, so nothing may reach beyond the axes.
bool clip(Curve& curve, const Panel& panel) {
    const Span x = panel.x.range;
    const Span y = panel.y.range;
    const auto inside = [&](const Point& point) { return holds(x, point.x) && holds(y, point.y); };
    if (std::ranges::all_of(curve.points, inside)) {
        return false;
    }
    std::erase_if(curve.extremes, std::not_fn(inside));
    const std::vector<Point> all = std::exchange(curve.points, {});
    const bool cells = curve.shape == Curve::Shape::cells;
    const bool marks = curve.shape == Curve::Shape::dots || curve.shape == Curve::Shape::markers ||
                       curve.shape == Curve::Shape::streaks || curve.shape == Curve::Shape::flags ||
                       curve.shape == Curve::Shape::crosses;
    for (std::size_t at = 0; at < all.size(); ++at) {
        const Point point = all[at];
        const Point before = all[cells ? at & ~std::size_t{1} : at - (at > 0 ? 1 : 0)];
        const Point after = all[cells ? at | 1U : std::min(at + 1, all.size() - 1)];
        if (after.x < x.from || before.x > x.to ||
            (cells && (after.y < y.from || before.y > y.to))) {
            continue;
        }
        // Or a line would run along the edge, and be read as that value.
        const bool line =
            curve.shape == Curve::Shape::line || curve.shape == Curve::Shape::heavyLine;
        if (line && at > 0 &&
            (std::min(before.y, point.y) > y.to || std::max(before.y, point.y) < y.from)) {
            curve.points.push_back({std::clamp(point.x, x.from, x.to), lineBreak});
        }
        const bool hidden = std::isnan(point.y) || (marks && !inside(point));
        curve.points.push_back({std::clamp(point.x, x.from, x.to),
                                hidden ? lineBreak : std::clamp(point.y, y.from, y.to)});
    }
    return true;
}

} // namespace

bool applyEdits(Figure& figure, const FigureRequest& request) {
    const FigureStyle& style = figure.style = request.style;
    if (style.title) {
        figure.title = *style.title;
        if (figure.panels.size() == 1) {
            figure.panels[0].title.clear();
        }
    }
    bool cut = false;
    for (Panel& panel : figure.panels) {
        relabel(panel.x, panel.x.bare ? std::nullopt : style.xLabel);
        relabel(panel.y, panel.height ? std::nullopt : style.yLabel);
        if (request.xRange) {
            panel.x.setRange(*request.xRange);
        }
        // Of stacked panels, only the one of samples takes it.
        if (request.yRange &&
            (!panel.height || panel.y.quantity == FigureAxis::Quantity::duration)) {
            panel.y.setRange(*request.yRange);
        }
        for (Curve& curve : panel.curves) {
            cut = ((request.xRange || request.yRange) && clip(curve, panel)) || cut;
        }
    }
    return cut;
}

} // namespace takt
