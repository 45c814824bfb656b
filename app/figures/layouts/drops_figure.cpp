#include "app/figures/layouts/drops_figure.h"

#include "core/model/text.h"
#include "core/model/units.h"
#include "core/tables/margin_advice.h"

#include <algorithm>

namespace takt {
namespace {

/// Drops against one of the two values, with a curve for each value of the other.
Panel dropsPanel(const MarginAdvice& advice, const std::string& quantity, Nanos MarginTrial::*along,
                 const std::string& otherName, Nanos MarginTrial::*other) {
    const auto largest = static_cast<double>(std::ranges::max(advice.trials, {}, along).*along);
    const bool sameCount = std::ranges::count(advice.trials, advice.trials[0].frames,
                                              &MarginTrial::frames) == std::ssize(advice.trials);
    const double scale = sameCount ? static_cast<double>(advice.trials[0].frames) : 1e6;
    // A log axis has no zero, and one drop must stand clear of none.
    constexpr double none = 0.2;
    Panel panel{.x = durationAxis(quantity, {0, largest}, 0.03),
                .y = {.label = "Dropped, of " + formatNumber(scale),
                      .range = {none / 2, 2 * scale},
                      .logarithmic = true,
                      .zeroAt = none}};
    std::map<Nanos, Curve> curves;
    for (const MarginTrial& trial : advice.trials) {
        const double dropped =
            scale * static_cast<double>(trial.dropped()) / static_cast<double>(trial.frames);
        Curve& curve = curves[trial.*other];
        curve.points.push_back({static_cast<double>(trial.*along) / panel.x.unit,
                                dropped > 0 ? std::max(dropped, 1.0) : none});
        if (advice.safe && trial.margin == advice.safe->margin &&
            trial.delta == advice.safe->delta) {
            curve.extremes = {curve.points.back()};
        }
    }
    for (auto& [value, curve] : curves) {
        curve.label = otherName + " " + formatDuration(static_cast<double>(value));
        curve.run = RunId{std::ssize(panel.curves) + 1};
        curve.shape = Curve::Shape::markers;
        panel.curves.push_back(std::move(curve));
    }
    panel.title = panel.curves.size() == 1 ? panel.curves[0].label : "";
    return panel;
}

} // namespace

Figure makeDropsFigure(std::span<const Run> runs) {
    const MarginAdvice advice = adviseMargin(runs);
    if (advice.trials.empty()) {
        throw InputError(
            "None of these runs sent through etf under a plan, so there are no drops to draw.");
    }
    Figure figure{
        {dropsPanel(advice, "Margin", &MarginTrial::margin, "delta", &MarginTrial::delta),
         dropsPanel(advice, "Delta", &MarginTrial::delta, "margin", &MarginTrial::margin)},
        advice.words};
    if (advice.safe) {
        figure.markNotes.emplace_back("A ring marks the margin and delta that are advised.");
    }
    return figure;
}

} // namespace takt
