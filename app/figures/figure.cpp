#include "app/figures/figure.h"

#include "app/figures/drops_figure.h"
#include "core/analysis/cycle_shape.h"
#include "core/analysis/histogram.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/tables/comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace takt {
namespace {

constexpr int histogramBins = 200;
// A logarithmic axis starts here, so that a count of one has height.
constexpr double countFloor = 0.5;
constexpr double gap = std::numeric_limits<double>::quiet_NaN();

struct Plotted {
    const Picked* picked;
    const Samples* samples;
    std::string label;
};

Span widened(Span span, double value) {
    return {std::min(span.from, value), std::max(span.to, value)};
}

constexpr Span noSpan{std::numeric_limits<double>::infinity(),
                      -std::numeric_limits<double>::infinity()};

double edge(const Histogram& bins, std::size_t index) {
    return bins.startNs + static_cast<double>(index) * static_cast<double>(bins.binWidth);
}

std::vector<Point> outline(const Histogram& bins, double unit) {
    std::vector<Point> points;
    for (std::size_t bin = 0; bin < bins.counts.size(); ++bin) {
        if (bins.counts[bin] == 0) {
            continue;
        }
        const double left = edge(bins, bin) / unit;
        const double right = edge(bins, bin + 1) / unit;
        const auto count = static_cast<double>(bins.counts[bin]);
        if (bin == 0 || bins.counts[bin - 1] == 0) {
            points.push_back({left, countFloor});
        }
        points.insert(points.end(), {{left, count}, {right, count}});
        if (bin + 1 == bins.counts.size() || bins.counts[bin + 1] == 0) {
            points.insert(points.end(), {{right, countFloor}, {right, gap}});
        }
    }
    return points;
}

Panel histogramPanel(std::span<const Plotted> plotted, const Progress& progress) {
    std::vector<const Samples*> sets;
    std::vector<Picked> runs;
    for (const Plotted& each : plotted) {
        sets.push_back(each.samples);
        runs.push_back(*each.picked);
    }
    const Nanos width = chooseBinWidth(sets, histogramBins);
    std::vector<Histogram> histograms;
    Span range = noSpan;
    std::int64_t tallest = 1;
    bool sameWidth = true;
    for (const Samples* samples : sets) {
        const Histogram& bins = histograms.emplace_back(histogram(*samples, width, progress));
        range = widened(widened(range, edge(bins, 0)), edge(bins, bins.counts.size()));
        tallest = std::max(tallest, *std::max_element(bins.counts.begin(), bins.counts.end()));
        sameWidth = sameWidth && bins.binWidth == width;
    }

    Panel panel{.title = plotted.size() == 1 ? plotted[0].label : "",
                .x = durationAxis(metricTitles(runs), range, 0.03),
                .y = {.label = sameWidth
                                   ? "Samples per " + formatDuration(static_cast<double>(width))
                                   : "Samples per bin",
                      .range = {countFloor, std::max(25.0, 2.0 * static_cast<double>(tallest))},
                      .logarithmic = true}};
    for (std::size_t index = 0; index < plotted.size(); ++index) {
        panel.curves.push_back({plotted[index].label, runs[index].run.id.value_or(RunId{1}),
                                Curve::Shape::filled, outline(histograms[index], panel.x.unit)});
    }
    return panel;
}

/// No line is drawn across more than this, as it would suggest samples where there are none.
double longestJoin(const Summary& summary, const FigureRequest& request, Span span) {
    const double pause = request.along == Along::time
                             ? summary.periodNs.value_or(span.width())
                             : static_cast<double>(summary.framesPerCycle.value_or(1));
    return std::max(pausePeriods * pause, 3 * span.width() / request.columns);
}

FigureAxis axisAlong(Along along, Span span) {
    if (along == Along::time) {
        return durationAxis("Time", span, 0.01);
    }
    const double room = span.width() * 0.01;
    return {"Frame number", {span.from - room, span.to + room}};
}

Panel timePanel(const Plotted& plotted, const FigureRequest& request, const Progress& progress) {
    const Measurement& measurement = plotted.picked->measurement();
    const Span span = request.span.value_or(wholeSpan(*plotted.samples, request.along));
    const Trace shown = trace(*plotted.samples, request.along, span, request.columns, progress);
    const auto [lowest, highest] =
        std::minmax_element(shown.points.begin(), shown.points.end(),
                            [](const auto& a, const auto& b) { return a.ns < b.ns; });
    const Span values = shown.points.empty() ? Span{} : Span{lowest->ns, highest->ns};

    Panel panel{.title = plotted.label,
                .x = axisAlong(request.along, span),
                .y = durationAxis(metricTitle(measurement.metric), values, 0.08)};
    const auto place = [&](const TracePoint& point) {
        return Point{point.at / panel.x.unit, point.ns / panel.y.unit};
    };
    Curve& curve = panel.curves.emplace_back(
        Curve{plotted.label, plotted.picked->run.id.value_or(RunId{1}),
              shown.everySample ? Curve::Shape::dots : Curve::Shape::line});
    const double join = longestJoin(measurement.summary, request, span);
    for (std::size_t index = 0; index < shown.points.size(); ++index) {
        if (index > 0 && shown.points[index].at - shown.points[index - 1].at > join) {
            curve.points.push_back({curve.points.back().x, gap});
        }
        curve.points.push_back(place(shown.points[index]));
    }
    if (values.width() > 0) {
        curve.extremes = {place(*lowest), place(*highest)};
    }
    return panel;
}

} // namespace

FigureAxis durationAxis(std::string_view quantity, Span ns, double margin) {
    const double room = ns.width() > 0 ? ns.width() * margin : 1;
    // Halved, so that ±1,500 ns is not shown as a few decimals of a µs.
    const TimeUnit unit = unitFor(std::max(std::abs(ns.from), std::abs(ns.to)) / 2);
    return {fmt::format("{} ({})", quantity, unit.symbol),
            {(ns.from - room) / unit.ns, (ns.to + room) / unit.ns},
            unit.ns};
}

Figure makeFigure(std::span<const Series> series, const FigureRequest& request,
                  const Progress& progress) {
    if (request.kind == FigureKind::drops) {
        std::vector<Run> runs;
        std::ranges::transform(series, std::back_inserter(runs),
                               [](const Series& each) { return each.picked.run; });
        return makeDropsFigure(runs);
    }
    std::vector<Picked> all;
    for (const Series& each : series) {
        all.push_back(each.picked);
    }
    const std::vector<std::string> labels = distinctLabels(all);
    std::vector<Plotted> plotted;
    std::vector<Picked> drawn;
    std::vector<std::string> leftOut;
    for (std::size_t index = 0; index < series.size(); ++index) {
        const Series& each = series[index];
        if (!each.samples || each.samples->count() == 0) {
            leftOut.push_back(labels[index]);
            continue;
        }
        // Dropped frames flatter a plot, so a figure that travels alone must say so itself.
        const std::int64_t lost = each.picked.measurement().summary.lost.value_or(0);
        plotted.push_back({&each.picked, each.samples.get(),
                           labels[index] + (lost > 0 ? ", " + formatCount(lost) + " lost" : "")});
        drawn.push_back(each.picked);
    }
    if (plotted.empty()) {
        throw InputError(
            fmt::format("There are no samples to draw in {}.", fmt::join(leftOut, ", ")));
    }

    Figure figure{.notes = comparisonNotes(drawn)};
    if (!leftOut.empty()) {
        figure.notes.push_back(
            fmt::format("Not drawn, for want of samples: {}.", fmt::join(leftOut, ", ")));
    }
    if (request.kind == FigureKind::histogram && !request.separate) {
        figure.panels.push_back(histogramPanel(plotted, progress));
        return figure;
    }
    if (plotted.size() > FigureRequest::mostPanels) {
        throw InputError(fmt::format("A figure has at most {} panels. Choose fewer runs, or "
                                     "overlaid histograms.",
                                     FigureRequest::mostPanels));
    }
    for (const Plotted& each : plotted) {
        figure.panels.push_back(request.kind == FigureKind::time
                                    ? timePanel(each, request, progress)
                                    : histogramPanel({&each, 1}, progress));
    }
    return figure;
}

} // namespace takt
