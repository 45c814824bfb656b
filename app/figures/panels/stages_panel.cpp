#include "app/figures/panels/plotted.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

namespace takt {

/// A waterfall from the top down. Under each of the frame's bars is that stage's median.
Panel stagesPanel(const Plotted& plotted, const FigureRequest& request) {
    const FrameStages& frameStages = plotted.members.front()->frameStages.value();
    Curve own{"Frame " + formatCount(frameStages.frame), plotted.colour, Curve::Shape::cells};
    Curve usual{.label = "Median of the stage", .shape = Curve::Shape::cells, .muted = true};
    auto row = static_cast<double>(frameStages.stages.size());
    Panel panel{.title = plotted.label,
                .y = {.range = {0.4, row + 0.6}, .quantity = FigureAxis::Quantity::none}};
    Span all;
    double start = 0;
    for (const FrameStages::Part& stage : frameStages.stages) {
        panel.y.ticks.push_back(
            {row, fmt::format("{}\n{}", singleLine(stage.title),
                              stage.ns ? formatDuration(*stage.ns) : "not timestamped")});
        if (stage.medianNs) {
            usual.points.insert(usual.points.end(),
                                {{start, row - 0.34}, {start + *stage.medianNs, row - 0.18}});
            all = widened(all, start + *stage.medianNs);
        }
        if (stage.ns) {
            own.points.insert(own.points.end(),
                              {{start, row - 0.12}, {start + *stage.ns, row + 0.34}});
            start += *stage.ns;
            all = widened(all, start);
        }
        row -= 1;
    }
    panel.x = samplesAxis("Time since it was due", {&all, 1}, 0.02, Scale::linear, request.xRange);
    panel.curves = {std::move(own), std::move(usual)};
    placeCurves(panel);
    return panel;
}

} // namespace takt
