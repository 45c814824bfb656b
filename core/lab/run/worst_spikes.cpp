#include "core/lab/run/worst_spikes.h"

#include "core/measure/causes/blame.h"

namespace takt::lab {

WorstSpikes::WorstSpikes(const Cell& cell, RunData& data)
    : data_(data), most_(static_cast<std::size_t>(cell.trace.value_or(TracePlan()).keep)) {
    // An observed program has no trigger until its cycle is found.
    if (cell.observe || cell.trace) {
        data.run.spikes = {cell.observe ? std::nullopt : std::optional(cell.trace->threshold)};
    }
}

void WorstSpikes::add(Spike spike) {
    count(data_.run.spikes.value(), spike);
    if (worst_.size() < most_ || spike.late > worst_.back().late) {
        worst_.push_back(std::move(spike));
        std::ranges::stable_sort(worst_, std::greater(), &Spike::late);
        worst_.resize(std::min(worst_.size(), most_));
        data_.spikes = worst_;
    }
}

} // namespace takt::lab
