#include "app/figures/panels/plotted.h"

#include "core/measure/verdict/limit_check.h"
#include "core/model/units.h"
#include "core/network/network.h"
#include "core/tables/comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

namespace takt {
namespace {

constexpr double mostStretch = 3;

/// Those that bound a value on the samples' axis, as one on their spread does not.
void addLimits(const Series& series, std::map<double, std::string>& lines) {
    const Run& run = series.picked.run;
    const Measurement& own = series.picked.measurement();
    for (const Limit& limit : run.limits) {
        const Bound bound = parseLimit(limit.text);
        const std::string_view key = bound.statistic->key;
        const bool onAxis = bound.statistic->isPercentile || key == "max" || key == "min" ||
                            key == "mean" || key == "abs_max";
        if (!onAxis || own.metric != series.measurement().metric ||
            std::ranges::count(subjectsOf(limit, run), &own) == 0) {
            continue;
        }
        const std::optional<double> ns = checkOf(limit, bound, own).bound;
        if (ns && key == "abs_max") {
            lines.emplace(-*ns, "");
            lines[*ns] = "limit ±" + formatDuration(*ns);
        } else if (ns) {
            lines[*ns] = fmt::format("limit of {} {}", key, formatDuration(*ns));
        }
    }
}

} // namespace

std::vector<const Samples*> Plotted::sets() const {
    std::vector<const Samples*> all;
    for (const Series* member : members) {
        all.push_back(member->samples.get());
    }
    return all;
}

RunId colourAmong(std::span<const Series> series, std::size_t index) {
    std::set<std::optional<RunId>> runs;
    const bool shared = std::ranges::any_of(series, [&](const Series& each) {
        return each.picked.run.id && !runs.insert(each.picked.run.id).second;
    });
    return shared ? RunId{static_cast<long long>(index) + 1}
                  : series[index].picked.run.id.value_or(RunId{1});
}

bool isOneOfCapture(const Picked& picked) {
    return isOfCapture(picked.run) && picked.run.measurements.size() > 1 && !picked.run.campaign;
}

Span widened(Span span, double value) {
    return {std::min(span.from, value), std::max(span.to, value)};
}

std::string quantityOf(std::span<const Plotted> plotted) {
    std::vector<std::string_view> titles;
    for (const Plotted& each : plotted) {
        if (const std::string_view title = metricTitle(each.measurement().metric);
            std::ranges::count(titles, title) == 0) {
            titles.push_back(title);
        }
    }
    return fmt::format("{}", fmt::join(titles, " / "));
}

std::vector<Deadline> deadlinesOf(std::span<const Plotted> plotted, const FigureRequest& request,
                                  std::vector<Span>& sets) {
    std::map<double, std::string> lines;
    std::set<double> ofDeadlines;
    for (const Plotted& each : request.limits ? plotted : plotted.first(0)) {
        if (const auto deadline = each.measurement().summary.deadline) {
            const auto ns = static_cast<double>(*deadline);
            lines[ns] = "deadline " + formatDuration(ns);
            ofDeadlines.insert(ns);
        }
        addLimits(*each.members.front(), lines);
    }
    Span& values = *std::ranges::max_element(sets, {}, &Span::width);
    const double reach = mostStretch * values.width();
    const Span near{values.from - reach, values.to + reach};
    std::vector<Deadline> deadlines;
    for (const auto& [ns, label] : lines) {
        values = ns >= near.from && ns <= near.to ? widened(values, ns) : values;
        deadlines.push_back({ns, label, !ofDeadlines.contains(ns)});
    }
    return deadlines;
}

Span spanOf(std::span<const Plotted> plotted, const FigureRequest& request) {
    Span all = noSpan;
    for (const Plotted& each : plotted) {
        const Span own = wholeSpan(*each.members.front()->samples, request.along);
        all = widened(widened(all, own.from), own.to);
    }
    return request.span.value_or(all);
}

void placeCurves(Panel& panel) {
    for (Curve& curve : panel.curves) {
        for (auto* points : {&curve.points, &curve.extremes}) {
            for (Point& point : *points) {
                point = {panel.x.place(point.x), panel.y.place(point.y)};
            }
        }
    }
}

Panel panelAlong(std::span<const Plotted> plotted, const FigureRequest& request) {
    const Measurement& first = plotted.front().measurement();
    Panel panel{.title = plotted.size() == 1 ? plotted[0].label : "",
                .x = axisAlong(request.along, spanOf(plotted, request), first)};
    if (plotted.size() == 1 && request.along == Along::time &&
        isOneOfCapture(plotted[0].members[0]->picked)) {
        panel.x.label = fmt::format("Time since the stream's first frame ({})", panel.x.unitSymbol);
    }
    if (plotted.size() == 1 && first.summary.warmUp) {
        const double end =
            request.along == Along::time
                ? static_cast<double>(*first.summary.warmUp)
                : static_cast<double>(plotted[0].sets()[0]->track.extent(Samples::frame).min - 1);
        panel.leftOut = Span{0, panel.x.place(end)};
    }
    return panel;
}

} // namespace takt
