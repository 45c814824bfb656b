// What recurs in a run, and what held up its spikes.
#pragma once

#include "core/model/run.h"
#include "core/tables/table.h"

#include <span>

namespace takt {

/// Only where something known of the run has the same interval.
std::optional<std::string> likelyCause(const Pattern& pattern, const Run& run,
                                       const Measurement& own);

/// No rows if there are no patterns.
Table patternTable(const Run& run, const Measurement& own);

/// What had the CPU between a cycle's being due and its being done, the longest first.
struct Culprit {
    std::string kind;
    std::string name;
    Nanos time = 0;
};
std::vector<Culprit> culpritsOf(const Spike& spike);

/// "Frame 12 was done 3.1 ms after it was due. On CPU 1 of talker, the task hog took 3 ms of that."
std::string spikeWords(const Spike& spike);
Table spikeTable(std::span<const Spike> spikes);

} // namespace takt
