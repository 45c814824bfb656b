#pragma once

#include "core/lab/plan/plan.h"

namespace takt::lab {

/// Adds a spike to the run's census, and keeps it if it is among so many of the worst.
class WorstSpikes {
public:
    WorstSpikes(const Cell& cell, RunData& data);

    std::size_t most() const { return most_; }
    void add(Spike spike);

private:
    RunData& data_;
    std::size_t most_;
    std::vector<Spike> worst_;
};

} // namespace takt::lab
