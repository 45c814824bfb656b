#include "app/figures/panels/plotted.h"
#include "core/measure/causes/blame.h"
#include "core/model/units.h"
#include "core/tables/spike_words.h"

#include <fmt/format.h>

namespace takt {
namespace {

/// From the top: the frames, each thing that had the spike's CPU, and the other CPUs.
class SpikeRows {
public:
    SpikeRows(const Spike& spike, Panel& panel) : spike_(spike), panel_(panel) {
        for (const auto& [kind, label] :
             {std::pair(spike.observed ? Holder::program : Holder::probe,
                        spike.observed ? "Program" : "Probe"),
              {Holder::task, "Task"},
              {Holder::irq, "IRQ"},
              {Holder::softirq, "Softirq"},
              {Holder::idle, "Idle"}}) {
            curves_[kind] = {.label = label,
                             .run = RunId{static_cast<long long>(curves_.size()) + 1},
                             .shape = Curve::Shape::cells,
                             .muted = kind == Holder::idle};
        }
    }

    void addFrames() {
        Curve cyclic{.label = "Cyclic frame", .run = RunId{5}, .shape = Curve::Shape::flags};
        Curve other{.label = "Other frame", .shape = Curve::Shape::crosses, .muted = true};
        for (const bool outbound : {true, false}) {
            if (std::ranges::count(spike_.frames, outbound, &Spike::KeptFrame::outbound) == 0) {
                continue;
            }
            const double y = addRow(outbound ? "Frames sent" : "Frames received");
            for (const Spike::KeptFrame& frame : spike_.frames) {
                if (frame.outbound == outbound) {
                    (frame.cyclic ? cyclic : other).points.push_back({place(frame.time), y});
                }
            }
        }
        frames_ = {std::move(cyclic), std::move(other)};
        for (Curve& curve : frames_) {
            std::ranges::sort(curve.points, {}, &Point::x);
        }
    }

    void addOwnCpu() {
        constexpr std::size_t mostHolders = 6;
        std::map<std::string, double> rows;
        const std::vector<Culprit> holders = culpritsOf(spike_);
        for (const Culprit& each :
             std::span(holders).first(std::min(holders.size(), mostHolders))) {
            rows[each.name] =
                addRow(fmt::format("CPU {}: {}, {}", spike_.cpu.value_or(0), each.name,
                                   formatDuration(static_cast<double>(each.time))));
        }
        std::optional<double> others;
        for (const Spike::Slice& slice : spike_.slices) {
            const auto row = rows.find(slice.name);
            if (row == rows.end() && !others) {
                others = addRow(fmt::format("CPU {}: others", spike_.cpu.value_or(0)));
            }
            add(slice, row != rows.end() ? row->second : *others);
        }
    }

    void addOtherCpus() {
        constexpr std::size_t mostCpus = 7;
        const auto busy = [](const Spike::Cpu& cpu) {
            Nanos time = 0;
            for (const Spike::Slice& slice : cpu.slices) {
                time += slice.to - slice.from;
            }
            return time;
        };
        std::vector<Spike::Cpu> cpus = spike_.otherCpus;
        if (cpus.size() > mostCpus) {
            std::ranges::stable_sort(cpus, std::greater(), busy);
            cpus.resize(mostCpus);
            std::ranges::sort(cpus, {}, &Spike::Cpu::cpu);
            panel_.notes.push_back(fmt::format("Of the other CPUs, only the {} busiest are drawn. "
                                               "The export for Perfetto has all.",
                                               mostCpus));
        }
        for (const Spike::Cpu& cpu : cpus) {
            const double y = addRow(fmt::format("CPU {}", cpu.cpu));
            for (const Spike::Slice& slice : cpu.slices) {
                add(slice, y);
            }
        }
    }

    void finish() {
        panel_.y.range = {0.4 - static_cast<double>(panel_.y.ticks.size()), 0.6};
        for (auto& [kind, curve] : curves_) {
            panel_.curves.push_back(std::move(curve));
        }
        std::ranges::move(frames_, std::back_inserter(panel_.curves));
        std::erase_if(panel_.curves, [](const Curve& each) { return each.points.empty(); });
    }

private:
    double place(Nanos time) const { return panel_.x.place(static_cast<double>(time)); }

    double addRow(std::string label) {
        panel_.y.ticks.push_back({-static_cast<double>(panel_.y.ticks.size()), std::move(label)});
        return panel_.y.ticks.back().at;
    }

    void add(const Spike::Slice& slice, double y) {
        std::vector<Point>& points =
            curves_.at(curves_.contains(slice.kind) ? slice.kind : Holder::task).points;
        points.insert(points.end(), {{place(slice.from), y - 0.3}, {place(slice.to), y + 0.3}});
    }

    const Spike& spike_;
    Panel& panel_;
    std::map<Holder, Curve> curves_;
    std::vector<Curve> frames_;
};

} // namespace

Panel spikePanel(const Plotted& plotted, const FigureRequest& request) {
    const Series& series = *plotted.members.front();
    const Spike& spike = spikeOf(series.picked.run, series.spikes, request.frame);
    // Far enough to show the cycles on either side.
    const auto period = static_cast<double>(spike.observed ? spike.observed->period : 0);
    const auto late = static_cast<double>(spike.late);
    const Span all{-std::max(late / 4, 1.2 * period), late + period / 2};
    Panel panel{
        .title = plotted.label,
        .x = samplesAxis("Time since it was due", {&all, 1}, 0.02, Scale::linear, request.xRange),
        .y = {.quantity = FigureAxis::Quantity::none}};
    panel.x.deadlines = {{0, "due"}};
    for (const auto words : {spikeWords, partsWords, stackWords}) {
        if (!words(spike).empty()) {
            panel.notes.push_back(words(spike));
        }
    }
    SpikeRows rows(spike, panel);
    rows.addFrames();
    rows.addOwnCpu();
    rows.addOtherCpus();
    rows.finish();
    return panel;
}

} // namespace takt
