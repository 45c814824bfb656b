#include "app/figures/panels/plotted.h"
#include "core/analysis/reduce/heat_map.h"
#include "core/model/text.h"

#include <cmath>

namespace takt {
namespace {

constexpr std::int64_t mostStretches = 120;
constexpr std::int64_t leastPerStretch = 20;
constexpr int mostBins = 70;
constexpr int mostLevels = 6;

/// The least count of each level. A single sample has one to itself.
std::vector<std::int64_t> levelsUpTo(std::int64_t most) {
    const double factor =
        std::max(2.0, std::pow(static_cast<double>(most) / 2, 1.0 / (mostLevels - 1)));
    std::vector<std::int64_t> levels{1};
    for (std::int64_t least = 2; least <= most && levels.size() < mostLevels;
         least = std::llround(static_cast<double>(least) * factor)) {
        levels.push_back(least);
    }
    return levels;
}

std::vector<Curve> curvesFor(const std::vector<std::int64_t>& levels, std::int64_t most) {
    std::vector<Curve> curves;
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const std::int64_t top = level + 1 < levels.size() ? levels[level + 1] - 1 : most;
        curves.push_back({.label = level == 0
                                       ? "1 sample"
                                       : formatCount(levels[level]) +
                                             (top > levels[level] ? "–" + formatCount(top) : ""),
                          .shape = Curve::Shape::cells,
                          .heat = static_cast<float>(level) /
                                  std::max(1.0F, static_cast<float>(levels.size()) - 1)});
    }
    return curves;
}

} // namespace

Panel heatPanel(const Plotted& plotted, const FigureRequest& request, const Progress& progress) {
    const Span span = spanOf({&plotted, 1}, request);
    Panel panel = panelAlong({&plotted, 1}, request);
    const Samples shown = slice(*plotted.sets()[0], request.along, span, progress);
    if (shown.count() == 0) {
        panel.y = durationAxis(quantityOf({&plotted, 1}), {}, 0);
        return panel;
    }
    const auto stretches = static_cast<std::size_t>(
        std::clamp<std::int64_t>(shown.count() / leastPerStretch, 8, mostStretches));
    const HeatMap map = heatMap(shown, request.along, span, stretches, mostBins, progress);
    const std::size_t bins = map.counts[0].size();
    const auto edge = [&](std::size_t bin) {
        return map.startNs + static_cast<double>(bin) * static_cast<double>(map.binWidth);
    };
    const auto start = [&](std::size_t stretch) {
        return panel.x.place(span.from + span.width() * static_cast<double>(stretch) /
                                             static_cast<double>(stretches));
    };
    std::vector<Span> extents{{edge(0), edge(bins)}};
    const std::vector<Deadline> deadlines = deadlinesOf({&plotted, 1}, request, extents);
    panel.y = samplesAxis(quantityOf({&plotted, 1}), extents, 0.03, request.scale, request.yRange);
    panel.y.deadlines = deadlines;

    std::int64_t most = 1;
    for (const std::vector<std::int64_t>& stretch : map.counts) {
        most = std::max(most, std::ranges::max(stretch));
    }
    const std::vector<std::int64_t> levels = levelsUpTo(most);
    panel.curves = curvesFor(levels, most);
    const auto levelAt = [&](std::size_t stretch, std::size_t bin) {
        return static_cast<std::size_t>(std::ranges::upper_bound(levels, map.counts[stretch][bin]) -
                                        levels.begin());
    };
    for (std::size_t bin = 0; bin < bins; ++bin) {
        // Neighbours of one level are one rectangle, which keeps a vector file small.
        for (std::size_t first = 0, end = 1; end <= stretches; ++end) {
            const std::size_t level = levelAt(first, bin);
            if (end < stretches && levelAt(end, bin) == level) {
                continue;
            }
            if (level > 0) {
                std::vector<Point>& corners = panel.curves[level - 1].points;
                corners.insert(corners.end(), {{start(first), panel.y.place(edge(bin))},
                                               {start(end), panel.y.place(edge(bin + 1))}});
            }
            first = end;
        }
    }
    return panel;
}

} // namespace takt
