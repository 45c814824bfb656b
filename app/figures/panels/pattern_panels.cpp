#include "app/figures/palette.h"
#include "app/figures/panels/plotted.h"
#include "core/analysis/patterns/fold.h"
#include "core/model/error.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <cmath>

namespace takt {
namespace {

constexpr double rowShare = 0.05;

/// Other than the run's own.
RunId colourAfter(const Plotted& plotted, std::size_t place) {
    return RunId{number(plotted.colour) + 1 + static_cast<long long>(place)};
}

/// A band where flags would be too close to tell apart.
Curve marksOf(const Pattern& pattern, Span shown, int columns) {
    const auto first = static_cast<double>(pattern.first);
    const auto last = static_cast<double>(pattern.last);
    const double step =
        (last - first) / std::max(1.0, std::round((last - first) / pattern.everyNs));
    const Span part{std::max(first, shown.from), std::min(last, shown.to)};
    Curve curve{.label = "recurs every " + formatInterval(pattern.everyNs),
                .shape = Curve::Shape::flags};
    if (shown.width() / step > columns / 6.0) {
        curve.shape = Curve::Shape::cells;
        curve.points = part.width() > 0 ? std::vector<Point>{{part.from, -0.1}, {part.to, 0.1}}
                                        : std::vector<Point>();
        return curve;
    }
    for (auto turn = std::llround(std::ceil((part.from - first) / step));
         first + static_cast<double>(turn) * step <= part.to + 1; ++turn) {
        curve.points.push_back({first + static_cast<double>(turn) * step});
    }
    return curve;
}

/// One for each stretch of a few pixels that has any.
Curve lossMarksOf(const Samples& samples, Span shown, int columns) {
    Curve curve{.label = "lost", .shape = Curve::Shape::crosses};
    const SpillList<Nanos>& times = samples.breaks->lossTimes;
    for (double from = shown.from; from <= shown.to;) {
        const std::size_t next = times.firstWhere(
            [&](Nanos each) { return static_cast<double>(each - samples.start) >= from; });
        const double at = next < times.size() ? static_cast<double>(times.at(next) - samples.start)
                                              : shown.to + 1;
        if (at <= shown.to) {
            curve.points.push_back({at});
        }
        from = std::max(from, at) + std::max(1.0, 3 * shown.width() / columns);
    }
    return curve;
}

} // namespace

void addMarks(Panel& panel, const Plotted& plotted, const FigureRequest& request,
              std::size_t mostPatterns) {
    const Span shown = spanOf({&plotted, 1}, request);
    std::vector<Curve> marks;
    for (const Pattern& each :
         plotted.measurement().summary.patterns.value_or(std::vector<Pattern>())) {
        if (marks.size() < mostPatterns) {
            marks.push_back(marksOf(each, shown, request.columns));
        }
    }
    if (const std::vector<Spike>& spikes = plotted.members.front()->spikes; !spikes.empty()) {
        Curve& curve =
            marks.emplace_back(Curve{.label = "late cycle, kept", .shape = Curve::Shape::flags});
        for (const Spike& spike : spikes) {
            if (const auto at = static_cast<double>(spike.time + (spike.observed ? spike.late : 0));
                at >= shown.from && at <= shown.to) {
                curve.points.push_back({at});
            }
        }
        std::ranges::sort(curve.points, {}, &Point::x);
    }
    if (const Samples& samples = *plotted.sets().front();
        samples.breaks && !samples.breaks->lossTimes.empty()) {
        marks.push_back(lossMarksOf(samples, shown, request.columns));
    }
    const double row = panel.y.range.width() * rowShare;
    for (std::size_t place = 0; place < marks.size(); ++place) {
        panel.y.range.to += row;
        for (Point& point : marks[place].points) {
            point = {panel.x.place(point.x), panel.y.range.to + (point.y - 0.5) * row};
        }
        // Loss has the palette's red, unless that is the run's own.
        const bool isRed = marks[place].shape == Curve::Shape::crosses &&
                           number(plotted.colour) % paletteSize != 2;
        marks[place].run = isRed ? RunId{2} : colourAfter(plotted, place);
        panel.curves.push_back(std::move(marks[place]));
    }
}

std::vector<Panel> foldedPanels(const Plotted& plotted, const FigureRequest& request,
                                const Progress& progress) {
    const Series& series = *plotted.members.front();
    const std::vector<Pattern> patterns =
        plotted.measurement().summary.patterns.value_or(std::vector<Pattern>());
    if (plotted.measurement().backing() != Backing::times) {
        throw InputError(fmt::format("'{}' cannot be folded. {}", series.picked.run.name,
                                     whyNotAlong(plotted.measurement())));
    }
    if (!request.foldNs && patterns.empty()) {
        throw InputError(fmt::format("Nothing recurs in '{}'. Give an interval with --fold.",
                                     series.picked.run.name));
    }
    Pattern pattern{.everyNs = request.foldNs ? *request.foldNs : patterns[0].everyNs};
    // An interval that is typed as it was shown is too rough to fold thousands of turns.
    for (const Pattern& each : patterns) {
        pattern = std::abs(each.everyNs / pattern.everyNs - 1) < 0.005 && pattern.occurrences == 0
                      ? each
                      : pattern;
    }
    const auto foldOver = [&](Span span) {
        return fold(*series.samples, pattern.everyNs, static_cast<double>(pattern.first),
                    request.columns / 2, span, progress);
    };
    const auto panelOf = [&](const std::vector<FoldColumn>& folded, Span span,
                             const std::string& quantity, double FoldColumn::*low,
                             double FoldColumn::*high) {
        const Span all{std::ranges::min(folded, {}, low).*low,
                       std::ranges::max(folded, {}, high).*high};
        Panel panel{.x = durationAxis(pattern.occurrences > 0 ? "Time from an occurrence"
                                                              : "Time in the interval",
                                      span, 0.01),
                    .y = samplesAxis(quantity, {&all, 1}, 0.08, request.scale, request.yRange),
                    .curves = {{plotted.label, plotted.colour}}};
        for (const FoldColumn& column : folded) {
            for (const double ns : {column.*low, column.*high}) {
                panel.curves[0].points.push_back({column.atNs, ns});
            }
        }
        placeCurves(panel);
        return panel;
    };
    const Span span =
        request.xRange ? request.xRange->span : Span{-pattern.everyNs / 2, pattern.everyNs / 2};
    const std::vector<FoldColumn> folded = foldOver(span);
    if (folded.empty()) {
        throw InputError("No sample falls in that part of the interval.");
    }
    const std::string quantity = quantityOf({&plotted, 1});
    std::vector<Panel> panels{
        panelOf(folded, span, quantity, &FoldColumn::minNs, &FoldColumn::maxNs)};
    panels[0].title =
        fmt::format("{}, folded at {}", plotted.label, formatInterval(pattern.everyNs));
    // A short occurrence is a hairline in the whole interval, and lost in a column's mean.
    const double reach = 4 * static_cast<double>(pattern.duration);
    const bool brief = !request.xRange && reach > 0 && 25 * reach < pattern.everyNs;
    if (const std::vector<FoldColumn> close =
            brief ? foldOver({-reach, reach}) : std::vector<FoldColumn>();
        !close.empty()) {
        panels.push_back(
            panelOf(close, {-reach, reach}, "Close up", &FoldColumn::minNs, &FoldColumn::maxNs));
    } else {
        panels.push_back(panelOf(folded, span, "Mean", &FoldColumn::meanNs, &FoldColumn::meanNs));
        panels[0].x.label.clear();
    }
    return panels;
}

} // namespace takt
