#include "app/figures/network/lanes.h"
#include "core/workbench/gate_views.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace takt {
namespace {

constexpr int gateRowHeight = 40;
constexpr double framesOnGate = 0.4;

/// What reaches past the cycle's end goes on at its start.
std::vector<Span> withinCycle(Nanos from, Nanos to, Nanos cycle, const FigureAxis& axis) {
    const auto placed = [&](Nanos start, Nanos end) {
        return Span{axis.place(static_cast<double>(start)),
                    axis.place(static_cast<double>(std::min(end, cycle)))};
    };
    return to > cycle ? std::vector{placed(from, cycle), placed(0, to - cycle)}
                      : std::vector{placed(from, to)};
}

void addCells(Curve& curve, std::span<const Span> spans, double row, double height) {
    for (const Span& each : spans) {
        curve.points.insert(curve.points.end(),
                            {{each.from, row - height / 2}, {each.to, row + height / 2}});
    }
}

double rowOfClass(const GateCheck& check, int number) {
    return static_cast<double>(check.classes.end() -
                               std::ranges::find(check.classes, number, &GateClass::number) - 1);
}

Curve foldedFrames(const GateCheck& check, const FigureAxis& axis) {
    Curve curve{"frames", RunId{1}, Curve::Shape::cells};
    for (std::size_t place = 0; place < check.classes.size(); ++place) {
        std::vector<Extent> joined;
        for (const Extent& each : check.classes[place].folded) {
            if (!each.empty() && !joined.empty() &&
                each.min - joined.back().max <= check.cycle / Nanos{GateClass::foldedBins}) {
                joined.back().add(each);
            } else if (!each.empty()) {
                joined.push_back(each);
            }
        }
        for (const Extent& each : joined) {
            addCells(curve, withinCycle(each.min, each.max, check.cycle, axis),
                     static_cast<double>(check.classes.size() - 1 - place), framesOnGate);
        }
    }
    return curve;
}

/// One for each few pixels of a row.
void addFindings(Panel& panel, const GateCheck& check) {
    Curve violations{"violation", RunId{2}, Curve::Shape::crosses};
    Curve missed{"missed its window", RunId{4}, Curve::Shape::flags};
    // Without a legend of its own, a cross inside an open window would look like a mistake.
    Curve overdrawn{"left without credit", RunId{5}, Curve::Shape::crosses};
    std::set<std::tuple<const Curve*, int, Nanos>> taken;
    for (const GateFinding each : check.findings) {
        const GatedFrame& frame = each.frame;
        const bool isMissed = frame.outcome == GateOutcome::missedWindow;
        Curve& curve = isMissed                               ? missed
                       : frame.outcome == GateOutcome::credit ? overdrawn
                                                              : violations;
        if (taken.emplace(&curve, frame.trafficClass, frame.phase / (check.cycle / 400 + 1))
                .second) {
            // An overrun is marked where it ends.
            const Nanos at = frame.outcome == GateOutcome::overran
                                 ? (frame.phase + frame.duration) % check.cycle
                                 : frame.phase;
            curve.points.push_back({panel.x.place(static_cast<double>(at)),
                                    rowOfClass(check, frame.trafficClass) + (isMissed ? 0.32 : 0)});
        }
    }
    for (Curve* curve : {&violations, &overdrawn, &missed}) {
        std::ranges::sort(curve->points, {}, &Point::x);
        if (!curve->points.empty()) {
            panel.curves.push_back(std::move(*curve));
        }
    }
}

} // namespace

Panel gateRows(const GateCheck& check,
               const std::function<std::vector<Span>(const GateClass&)>& openSpans) {
    const auto rows = static_cast<double>(check.classes.size());
    Panel panel{.y = {.range = {-0.55, rows - 0.45}, .quantity = FigureAxis::Quantity::none},
                .curves = {{.label = check.proposed ? "open, by the traffic" : "gate open",
                            .shape = Curve::Shape::cells,
                            .backdrop = true}}};
    for (double row = rows; const GateClass& own : check.classes) {
        addCells(panel.curves[0], openSpans(own), --row, 0.84);
        panel.y.ticks.push_back({row, className(own, check)});
    }
    return panel;
}

Figure gatesFigure(std::span<const Series> all, const FigureRequest& request,
                   const Progress& /*progress*/) {
    const GateCheck& check = *all.front().gates;
    if (check.classes.empty() || !check.hasGates) {
        throw InputError(fmt::format("{}", fmt::join(gateSentences(check), " ")));
    }
    const FigureAxis axis =
        durationAxis("Time in the cycle", {0, static_cast<double>(check.cycle)}, 0.01);
    Panel panel = gateRows(check, [&](const GateClass& own) {
        std::vector<Span> spans;
        for (const auto& [from, to] : own.gate.windows()) {
            std::ranges::copy(withinCycle(from, to, check.cycle, axis), std::back_inserter(spans));
        }
        return spans;
    });
    panel.x = axis;
    panel.height = gateRowHeight * static_cast<int>(check.classes.size()) + 50;
    for (std::size_t place = 0; place < check.classes.size() && !check.proposed; ++place) {
        const GateClass& own = check.classes[place];
        panel.y.ticks[place].label +=
            own.leastMargin ? "\nmargin " + formatDuration(static_cast<double>(*own.leastMargin))
            : own.counts.frames == 0 ? "\nno frames"
                                     : "";
    }
    panel.curves.push_back(foldedFrames(check, axis));
    addFindings(panel, check);
    Figure figure = networkFigureOf(all.front().picked.run, request);
    figure.panels = {std::move(panel)};
    figure.notes.insert(figure.notes.begin(),
                        fmt::format("{}", fmt::join(gateSentences(check), " ")));
    std::ranges::copy(textsOf(check.notices), std::back_inserter(figure.notes));
    return figure;
}

} // namespace takt
