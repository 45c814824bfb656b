#include "app/figures/panels/plotted.h"
#include "core/model/error.h"
#include "core/tables/causes.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt {
namespace {

constexpr std::size_t mostRows = 7;

struct SliceStyle {
    const char* key;
    const char* label;
};
constexpr std::array<SliceStyle, 5> kinds{{{"probe", "Probe"},
                                           {"task", "Task"},
                                           {"irq", "IRQ"},
                                           {"softirq", "Softirq"},
                                           {"idle", "Idle"}}};

} // namespace

const Spike& spikeOf(const Series& series, const FigureRequest& request) {
    const Run& run = series.picked.run;
    if (series.spikes.empty()) {
        throw InputError(fmt::format("No cycle of '{}' was traced. {}", run.name,
                                     run.provenance.traceThreshold.has_value()
                                         ? "None was later than the plan's threshold."
                                         : "A plan asks for that with [trace]."));
    }
    const auto found = request.frame
                           ? std::ranges::find(series.spikes, *request.frame, &Spike::frame)
                           : series.spikes.begin();
    if (found == series.spikes.end()) {
        std::vector<std::int64_t> frames;
        std::ranges::transform(series.spikes, std::back_inserter(frames), &Spike::frame);
        throw InputError(fmt::format("Frame {} was not traced. These were: {}.", *request.frame,
                                     fmt::join(frames, ", ")));
    }
    return *found;
}

/// A row for each thing that had the CPU, the longest at the top.
Panel spikePanel(const Plotted& plotted, const FigureRequest& request) {
    const Spike& spike = spikeOf(*plotted.members.front(), request);
    std::vector<Culprit> rows = culpritsOf(spike);
    const auto rowOf = [&](const Spike::Slice& slice) {
        return std::ranges::find(rows, slice.name, &Culprit::name) - rows.begin();
    };
    rows.resize(std::min(rows.size(), mostRows));
    const bool others = std::ranges::any_of(
        spike.slices, [&](const Spike::Slice& each) { return rowOf(each) == std::ssize(rows); });
    const auto top = static_cast<double>(rows.size());
    const Span all{static_cast<double>(-spike.late) / 4, static_cast<double>(spike.late)};
    Panel panel{
        .title = plotted.label,
        .x = samplesAxis("Time since it was due", {&all, 1}, 0.02, Scale::linear, request.xRange),
        .y = {.range = {others ? -0.6 : 0.4, top + 0.6}, .quantity = FigureAxis::Quantity::none}};
    panel.x.deadlines = {{0, "due"}};
    for (const Culprit& row : rows) {
        panel.y.ticks.push_back({top - static_cast<double>(panel.y.ticks.size()),
                                 row.name + ", " + formatDuration(static_cast<double>(row.time))});
    }
    panel.y.ticks.push_back({0, "others"});
    for (std::size_t place = 0; place < kinds.size(); ++place) {
        Curve curve{.label = kinds.at(place).label,
                    .run = RunId{static_cast<long long>(place) + 1},
                    .shape = Curve::Shape::cells,
                    .muted = place + 1 == kinds.size()};
        for (const Spike::Slice& slice : spike.slices) {
            if (const double y = top - static_cast<double>(rowOf(slice));
                slice.kind == kinds.at(place).key) {
                curve.points.insert(curve.points.end(),
                                    {{panel.x.place(static_cast<double>(slice.from)), y - 0.3},
                                     {panel.x.place(static_cast<double>(slice.to)), y + 0.3}});
            }
        }
        if (!curve.points.empty()) {
            panel.curves.push_back(std::move(curve));
        }
    }
    return panel;
}

} // namespace takt
