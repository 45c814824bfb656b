#include "app/figures/panels/plotted.h"
#include "core/analysis/reduce/histogram.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace takt {
namespace {

// A logarithmic axis starts here, so that a count of one has height.
constexpr double countFloor = 0.5;
constexpr double mostBinsShown = 5200;
constexpr double mostBinsCounted = 1e6;

struct Bins {
    std::vector<double> edges;
    std::vector<std::int64_t> counts;
};

double edge(const Histogram& bins, std::size_t index) {
    return bins.startNs + static_cast<double>(index) * static_cast<double>(bins.binWidth);
}

/// Bins that widen are scaled to one width, or a single peak would show as two.
double heightOf(const Bins& bins, std::size_t bin, std::optional<double> perNs) {
    return static_cast<double>(bins.counts[bin]) *
           (perNs ? *perNs / (bins.edges[bin + 1] - bins.edges[bin]) : 1);
}

std::vector<Point> outline(const Bins& bins, double from, const Panel& panel) {
    const FigureAxis& axis = panel.x;
    std::vector<Point> points;
    for (std::size_t bin = 0; bin < bins.counts.size(); ++bin) {
        if (bins.counts[bin] == 0) {
            continue;
        }
        const double left = axis.place(std::max(bins.edges[bin], from));
        const double right = axis.place(bins.edges[bin + 1]);
        const double count = heightOf(bins, bin, panel.countsPerNs);
        if (bin == 0 || bins.counts[bin - 1] == 0) {
            points.push_back({left, panel.y.range.from});
        }
        points.insert(points.end(), {{left, count}, {right, count}});
        if (bin + 1 == bins.counts.size() || bins.counts[bin + 1] == 0) {
            points.insert(points.end(), {{right, panel.y.range.from}, {right, lineBreak}});
        }
    }
    return points;
}

Span heightsOf(const std::vector<Bins>& all, std::optional<double> perNs) {
    Span range{countFloor, 25};
    for (const Bins& bins : all) {
        for (std::size_t bin = 0; bin < bins.counts.size(); ++bin) {
            if (const double height = heightOf(bins, bin, perNs); height > 0) {
                range = widened(widened(range, height * (perNs ? countFloor / 2 : countFloor)),
                                2 * height);
            }
        }
    }
    return range;
}

/// Bins of one width line up, so each set's add to the same places.
Bins evenBins(const std::vector<const Samples*>& sets, Nanos width, const Progress& progress) {
    for (const Samples* samples : sets) {
        width = (width + samples->step - 1) / samples->step * samples->step;
    }
    std::vector<Histogram> parts;
    for (const Samples* samples : sets) {
        parts.push_back(histogram(*samples, width, progress));
    }
    const Histogram all{.startNs = std::ranges::min(parts, {}, &Histogram::startNs).startNs,
                        .binWidth = width};
    Bins bins;
    for (const Histogram& part : parts) {
        for (std::size_t bin = 0; bin < part.counts.size(); ++bin) {
            const double middle = (edge(part, bin) + edge(part, bin + 1)) / 2;
            const auto place =
                static_cast<std::size_t>((middle - all.startNs) / static_cast<double>(width));
            bins.counts.resize(std::max(bins.counts.size(), place + 1));
            bins.counts[place] += part.counts[bin];
        }
    }
    for (std::size_t bin = 0; bin <= bins.counts.size(); ++bin) {
        bins.edges.push_back(edge(all, bin));
    }
    return bins;
}

/// About equally wide on a logarithmic axis.
Bins growingBins(const std::vector<const Samples*>& sets, const FigureAxis& axis, int binCount,
                 Nanos narrowest, const Progress& progress) {
    const double growth = std::max(axis.range.width() / binCount, 1e-3);
    Bins bins{
        growingEdges(sets, std::max(*axis.knee * growth, static_cast<double>(narrowest)), growth)};
    bins.counts.resize(bins.edges.size() - 1);
    for (const Samples* samples : sets) {
        std::ranges::transform(countsBetween(*samples, bins.edges, progress), bins.counts,
                               bins.counts.begin(), std::plus());
    }
    return bins;
}

Nanos evenWidth(std::span<const Plotted> plotted, const FigureRequest& request, int binCount) {
    std::vector<const Samples*> sets;
    for (const Plotted& each : plotted) {
        std::ranges::copy(each.sets(), std::back_inserter(sets));
    }
    const double all = std::max(extentOf(sets).width(), 1.0);
    const double shown = request.xRange ? std::min(request.xRange->span.width(), all) : all;
    if (request.binWidth) {
        const double least = std::max(shown / mostBinsShown, all / mostBinsCounted);
        if (static_cast<double>(*request.binWidth) < least) {
            throw InputError(fmt::format("Those bins are too many to draw. Make them {} or wider.",
                                         formatDuration(least * 1.01 + 1)));
        }
        return *request.binWidth;
    }
    const std::optional<Nanos> own = plotted[0].measurement().adjustment().binWidth;
    if (own && all / static_cast<double>(*own) <= mostBinsShown &&
        std::ranges::all_of(plotted, [&](const Plotted& each) {
            return each.measurement().adjustment().binWidth == own;
        })) {
        return *own;
    }
    return chooseBinWidth(sets,
                          static_cast<int>(std::min(binCount * all / shown, mostBinsCounted)));
}

/// Fewer where curves overlap, or the panel is narrow.
int usualBinCount(std::size_t curves, const FigureRequest& request) {
    if (curves > 2 && !request.panelsBy) {
        return 100;
    }
    return curves > 1 || request.panelsBy || request.style.widthMm < 100 ? 130 : 200;
}

} // namespace

Panel histogramPanel(std::span<const Plotted> plotted, const FigureRequest& request,
                     const Progress& progress) {
    // As cyclictest's users know it: a linear axis from zero, in steps of a microsecond.
    const bool classic = std::ranges::all_of(plotted, [&](const Plotted& each) {
        return each.measurement().metric == Metric::wakeupLatency && !request.panelsBy &&
               each.members[0]->picked.run.id == plotted[0].members[0]->picked.run.id;
    });
    const int binCount = classic && plotted[0].sets()[0]->step >= 1000
                             ? 2000
                             : usualBinCount(plotted.size(), request);
    std::vector<Span> extents;
    // Finer bins in one curve than in another would only look like a comb beside it.
    Nanos coarsest = 1;
    for (const Plotted& each : plotted) {
        coarsest = std::max(coarsest, each.sets()[0]->step);
        extents.push_back(extentOf(each.sets()));
    }
    const Scale scale = (request.binWidth || classic) && request.scale == Scale::automatic
                            ? Scale::linear
                            : request.scale;
    const FigureAxis rough = samplesAxis(quantityOf(plotted), extents, 0, scale, request.xRange);
    const bool even = !rough.knee || request.binWidth;
    const Nanos width = even ? evenWidth(plotted, request, binCount) : 0;

    std::vector<Bins> all;
    std::set<double> widths;
    std::vector<double> starts;
    for (std::size_t index = 0; index < plotted.size(); ++index) {
        const std::vector<const Samples*> sets = plotted[index].sets();
        const Bins& bins =
            all.emplace_back(even ? evenBins(sets, width, progress)
                                  : growingBins(sets, rough, binCount, coarsest, progress));
        // A bin that is centred on zero must not suggest negative latencies.
        extents[index] = {std::max(bins.edges.front(), extents[index].from > 0 ? 0 : -HUGE_VAL),
                          bins.edges.back()};
        starts.push_back(extents[index].from);
        for (std::size_t bin = 0; bin < bins.counts.size(); ++bin) {
            widths.insert(std::round(bins.edges[bin + 1] - bins.edges[bin]));
        }
    }
    if (classic && !rough.knee) {
        extents[0] = widened(extents[0], 0);
    }
    const std::vector<Deadline> deadlines = deadlinesOf(plotted, request, extents);

    Panel panel{
        .title = plotted.size() == 1 ? plotted[0].label : "",
        .x = samplesAxis(quantityOf(plotted), extents, 0.03,
                         rough.knee ? Scale::logarithmic : Scale::linear, request.xRange),
        .y = {.label = "Samples per " + formatDuration(*widths.begin()), .logarithmic = true},
        .countsPerNs = widths.size() > 1 ? std::optional(*widths.begin()) : std::nullopt};
    panel.y.range = heightsOf(all, panel.countsPerNs);
    panel.x.deadlines = deadlines;
    for (std::size_t index = 0; index < plotted.size(); ++index) {
        panel.curves.push_back({plotted[index].label, plotted[index].colour, Curve::Shape::filled,
                                outline(all[index], starts[index], panel)});
    }
    return panel;
}

} // namespace takt
