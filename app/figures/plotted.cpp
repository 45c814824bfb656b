#include "app/figures/plotted.h"

#include "core/model/units.h"
#include "core/tables/comparison.h"

#include <set>

namespace takt {
namespace {

constexpr double mostStretch = 3;

} // namespace

std::vector<const Samples*> Plotted::sets() const {
    std::vector<const Samples*> all;
    for (const Series* member : members) {
        all.push_back(member->samples.get());
    }
    return all;
}

Span widened(Span span, double value) {
    return {std::min(span.from, value), std::max(span.to, value)};
}

std::string quantityOf(std::span<const Plotted> plotted) {
    std::vector<Picked> runs;
    for (const Plotted& each : plotted) {
        runs.push_back(each.members.front()->picked);
    }
    return metricTitles(runs);
}

std::vector<Deadline> deadlinesOf(std::span<const Plotted> plotted, Span& values) {
    std::set<double> times;
    for (const Plotted& each : plotted) {
        if (const auto deadline = each.members.front()->picked.measurement().summary.deadline) {
            times.insert(static_cast<double>(*deadline));
        }
    }
    const double reach = mostStretch * values.width();
    const Span near{values.from - reach, values.to + reach};
    std::vector<Deadline> deadlines;
    for (const double ns : times) {
        values = ns >= near.from && ns <= near.to ? widened(values, ns) : values;
        deadlines.push_back({ns, "deadline " + formatDuration(ns)});
    }
    return deadlines;
}

} // namespace takt
