#pragma once

#include "core/lab/plan/plan.h"
#include "core/lab/run/listener.h"
#include "core/model/progress.h"

#include <filesystem>

namespace takt::lab {

struct Outcome {
    /// Those that were stored, in whatever state.
    std::vector<Run> runs;
    /// Why a run could not be made or failed, or a device could not be put back.
    std::vector<std::string> problems;
    /// The user ended it early.
    bool stopped = false;
};

/// Makes a run of each cell, and puts the devices back after each. A cell that fails does not end
/// the others, unless a device is lost. A stop ends the present run as partial, and is no error.
/// Throws SystemError, with nothing changed, if the devices cannot be reached or are not fit.
/// `programs` is the folder that holds takt-probe.
Outcome runPlan(const Plan& plan, RunStore& store, const std::filesystem::path& programs,
                const Listener& listener, const Progress& progress);

class Bench;
/// The same, on devices that have been reached.
Outcome runCells(Bench& bench, std::span<const Cell> cells, RunStore& store,
                 const Listener& listener, const Progress& progress);

/// What one cell would do to one device, as commands for a shell.
struct Rehearsal {
    std::string run;
    std::string device;
    std::vector<std::string> changes;
    std::vector<std::string> undo;
};

/// Reads the devices, without root, and changes nothing.
std::vector<Rehearsal> dryRun(const Plan& plan, const std::filesystem::path& programs,
                              const Progress& progress = {});

} // namespace takt::lab
