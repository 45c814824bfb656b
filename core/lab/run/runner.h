#pragma once

#include "core/lab/plan/plan.h"
#include "core/lab/run/listener.h"
#include "core/model/progress.h"

#include <filesystem>

namespace takt::lab {

struct Outcome {
    /// Those that were stored, in whatever state.
    std::vector<Run> runs;
    /// Those of a resumed campaign that were complete already.
    std::vector<Run> kept;
    /// Why a run could not be made or failed, or a device could not be put back.
    std::vector<std::string> problems;
    /// Each has a run that the workspace could not take. The problems say why.
    std::vector<std::string> rescueFiles;
    /// The user ended it early.
    bool stopped = false;

    /// The whole campaign so far.
    std::vector<Run> all() const {
        std::vector<Run> both = kept;
        both.insert(both.end(), runs.begin(), runs.end());
        return both;
    }
};

/// Where a cell stands in its campaign.
struct Place {
    std::string campaign;
    /// Which of how many runs, from 0.
    std::size_t index = 0;
    std::size_t total = 1;
    /// How long the cells before it ran, and how long those after it should take.
    Nanos before = 0;
    Nanos after = 0;
};

class Bench;

/// Tunes and loads the devices, makes the cell's run, puts the devices back, and analyses it. Adds
/// the run, or why there is none, to the outcome. False if no later cell can be run.
bool runCell(Bench& bench, const Cell& cell, const Place& place, RunStore& store,
             const Listener& listener, const Progress& progress, Outcome& outcome);

} // namespace takt::lab
