#include "app/figures/panels/plotted.h"
#include "core/workbench/stability_views.h"

namespace takt {

Panel stabilityPanel(std::span<const Plotted> plotted, const FigureRequest& request,
                     const Progress& progress) {
    const bool alone = plotted.size() == 1;
    Panel panel{.title = alone ? plotted[0].label + ": " + plotted[0].measurement().name : ""};
    Span intervals = noSpan;
    Span values = noSpan;
    for (const Plotted& each : plotted) {
        const Stability stability = stabilityOf(*each.members.front(), progress);
        const std::string whose = alone ? "" : each.label + ", ";
        Curve mtie{whose + "MTIE", each.colour, Curve::Shape::heavyLine};
        Curve tdev{whose + "TDEV", each.colour, Curve::Shape::markers};
        for (const Stability::Point& point : stability.points) {
            const double interval = static_cast<double>(point.steps) * stability.stepNs;
            intervals = widened(intervals, interval);
            values = widened(widened(values, point.mtieNs), point.tdevNs.value_or(point.mtieNs));
            mtie.points.push_back({interval, point.mtieNs});
            if (point.tdevNs) {
                tdev.points.push_back({interval, *point.tdevNs});
            }
        }
        // A line needs two points.
        mtie.shape = mtie.points.size() > 1 ? mtie.shape : Curve::Shape::dots;
        panel.curves.insert(panel.curves.end(), {mtie, tdev});
        for (const std::string& note : stabilityNotes(each.measurement(), stability)) {
            panel.notes.push_back((alone ? "" : each.label + ": ") + note);
        }
    }
    panel.x = samplesAxis("Observation interval", {&intervals, 1}, 0.04, Scale::logarithmic,
                          request.xRange);
    panel.y = samplesAxis("MTIE and TDEV", {&values, 1}, 0.08,
                          request.scale == Scale::linear ? Scale::linear : Scale::logarithmic,
                          request.yRange);
    placeCurves(panel);
    return panel;
}

} // namespace takt
