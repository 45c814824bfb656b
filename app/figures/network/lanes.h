// What the figures of a network share.
#pragma once

#include "app/figures/network/network_figures.h"
#include "core/network/gates/gate_check.h"
#include "core/network/wire.h"

namespace takt {

/// A row for each stream that is asked for, and at the bottom one for all the rest.
class LaneRows {
public:
    /// Throws InputError if no stream is as the request asks.
    LaneRows(const Wire& wire, const FigureRequest& request);

    /// With its y axis, and its first three curves for `addBox`.
    Panel emptyPanel() const;
    /// Rows count from 0 at the bottom.
    int count() const { return static_cast<int>(rows_.size()); }
    int rowOf(std::size_t stream) const { return laneRows_[Wire::laneOf(stream)]; }
    bool hasOwn(std::size_t stream) const { return lanesOf(rowOf(stream)).count() == 1; }
    const Wire::Lanes& lanesOf(int row) const { return rows_[static_cast<std::size_t>(row)].lanes; }
    /// In the colour of the row's role. `x` is in the units of the axis.
    void addBox(Panel& panel, int row, Span x, double height) const;
    /// A box for each run of those of so many equal bins that are `full(bin)`.
    template <typename Full>
    void addRuns(Panel& panel, int row, std::size_t bins, Span x, double height, Full full) const {
        const auto edge = [&](std::size_t bin) {
            return x.from + x.width() * static_cast<double>(bin) / static_cast<double>(bins);
        };
        for (std::size_t from = 0, bin = 0; bin <= bins; ++bin) {
            if (bin == bins || !full(bin)) {
                if (bin > from) {
                    addBox(panel, row, {edge(from), edge(bin)}, height);
                }
                from = bin + 1;
            }
        }
    }

private:
    struct Row {
        std::string name;
        Role role = Role::service;
        Wire::Lanes lanes;
    };

    std::vector<Row> rows_;
    std::vector<int> laneRows_;
};

/// With a row for each class, the first at the top. The spans are in the units of its axis.
Panel gateRows(const GateCheck& check,
               const std::function<std::vector<Span>(const GateClass&)>& openSpans);

/// With the run's label as its title, and what a reader must know of its data.
Figure networkFigureOf(const Run& run, const FigureRequest& request);
/// It keeps the part in which it differs from the others, which are sorted.
std::string shortenedName(const std::string& name, std::span<const std::string> others = {});

} // namespace takt
