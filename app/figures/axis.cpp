#include "app/figures/axis.h"

#include "core/model/error.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <cmath>

namespace takt {
namespace {

double magnitudeOf(Span span) {
    return std::max(std::abs(span.from), std::abs(span.to));
}

TimeUnit axisUnit(Span ns) {
    // By the width, as a close-up of the fifth hour reads best in seconds.
    for (const TimeUnit unit : {TimeUnit{"days", 86'400e9}, {"h", 3600e9}, {"min", 60e9}}) {
        if (ns.width() >= (unit.ns > 60e9 ? 3 : 5) * unit.ns) {
            return unit;
        }
    }
    // Halved, so that ±1,500 ns is not shown as a few decimals of a µs.
    return unitFor(magnitudeOf(ns) / 2);
}

double kneeFor(Span all, Span narrowest) {
    if (all.from > 0) {
        return all.from / 3;
    }
    return std::max(1.0, std::min(magnitudeOf(narrowest) / 3, magnitudeOf(all) / 300));
}

FigureAxis logAxis(std::string_view quantity, Span ns, double knee, double margin) {
    const TimeUnit unit = unitFor(std::sqrt(10 * knee * magnitudeOf(ns)));
    FigureAxis axis{.label = fmt::format("{} ({}, log scale)", quantity, unit.symbol),
                    .unit = unit.ns,
                    .quantity = FigureAxis::Quantity::duration,
                    .knee = knee};
    const Span places{axis.place(ns.from), axis.place(ns.to)};
    const double room = std::max(places.width(), 0.1) * margin;
    axis.range = {places.from - room, places.to + room};
    const bool fine = places.width() < std::log(300.0);
    const auto tick = [&](double value) {
        axis.ticks.push_back({axis.place(value), formatNumber(value / unit.ns, 9)});
    };
    tick(0);
    for (int power = 0; std::pow(10.0, power) < 2 * magnitudeOf(ns); ++power) {
        for (const double factor : fine ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0}) {
            if (const double value = factor * std::pow(10.0, power); value >= knee) {
                tick(-value);
                tick(value);
            }
        }
    }
    return axis;
}

} // namespace

double FigureAxis::place(double value) const {
    if (quantity == Quantity::percentile) {
        return -std::log10(1 - value / 100);
    }
    return knee ? std::asinh(value / *knee) : value / unit;
}

double FigureAxis::valueAt(double place) const {
    if (quantity == Quantity::percentile) {
        return 100 * (1 - std::pow(10.0, -place));
    }
    return knee ? std::sinh(place) * *knee : place * unit;
}

std::string FigureAxis::describe(double place) const {
    const double value = valueAt(place);
    if (quantity == Quantity::percentile) {
        return formatNumber(value, static_cast<int>(std::max(place, 1.0))) + " %";
    }
    if (quantity == Quantity::date) {
        return formatMinute(static_cast<Nanos>(value));
    }
    return quantity == Quantity::duration ? formatDuration(value) : formatNumber(value);
}

void FigureAxis::setRange(const TypedRange& typed) {
    const Span span = typed.span;
    const char* fault = nullptr;
    if (quantity == Quantity::none) {
        fault = "That axis has no range to set.";
    } else if (typed.durations != (quantity == Quantity::duration)) {
        fault = typed.durations ? "Give its range in plain numbers."
                                : "Give its range with units, such as -50ns..2us.";
    } else if (quantity == Quantity::percentile && (span.from < 0 || span.to >= 100)) {
        fault = "Give a range from 0 to under 100, such as 90..99.999.";
    }
    if (fault != nullptr) {
        throw InputError(fmt::format("{}: {}", label.empty() ? "Stages" : label, fault));
    }
    // A count of one keeps its height.
    range = {logarithmic && (span.from <= 0 || span.from == 1) ? range.from : place(span.from),
             place(span.to)};
}

FigureAxis durationAxis(std::string_view quantity, Span ns, double margin) {
    const double room = ns.width() > 0 ? ns.width() * margin : 1;
    const TimeUnit unit = axisUnit(ns);
    return {.label = fmt::format("{} ({})", quantity, unit.symbol),
            .range = {(ns.from - room) / unit.ns, (ns.to + room) / unit.ns},
            .unit = unit.ns,
            .quantity = FigureAxis::Quantity::duration,
            .unitSymbol = std::string(unit.symbol)};
}

FigureAxis samplesAxis(std::string_view quantity, std::span<const Span> sets, double margin,
                       Scale scale, const std::optional<TypedRange>& range) {
    Span all{std::ranges::min(sets, {}, &Span::from).from,
             std::ranges::max(sets, {}, &Span::to).to};
    if (range) {
        durationAxis(quantity, all, 0).setRange(*range);
        all = range->span;
        margin = 0;
    }
    const Span narrowest = std::ranges::min(sets, {}, &Span::width);
    FigureAxis linear = durationAxis(quantity, all, margin);
    FigureAxis logarithmic = logAxis(quantity, all, kneeFor(all, narrowest), margin);
    const auto share = [&](const FigureAxis& axis) {
        return (axis.place(narrowest.to) - axis.place(narrowest.from)) / axis.range.width();
    };
    const bool helps = share(linear) < sliver && share(logarithmic) > 2 * share(linear);
    return scale == Scale::logarithmic || (scale == Scale::automatic && helps) ? logarithmic
                                                                               : linear;
}

FigureAxis axisAlong(Along along, Span span, const Measurement& measurement) {
    const bool requests = measurement.recipeAs<ReplyRecipe>() != nullptr;
    const std::string item = traitsOf(measurement.metric).itemNoun();
    const double room = span.width() * 0.01;
    FigureAxis axis = along == Along::time
                          ? durationAxis(requests ? "Send time" : "Time", span, 0.01)
                          : FigureAxis{capitalised(requests ? "request" : item) + " number",
                                       {span.from - room, span.to + room}};
    axis.item = item;
    return axis;
}

} // namespace takt
