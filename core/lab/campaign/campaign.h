#pragma once

#include "core/lab/run/runner.h"

namespace takt::lab {

/// Makes a run of each cell, and puts the devices back after each. A cell that fails does not end
/// the others, unless a device is lost. A stop ends the present run as partial, and is no error.
/// With `earlier` runs, it makes only what their latest campaign of this plan lacks.
/// Throws SystemError, with nothing changed, if the devices cannot be reached or are not fit.
/// `programs` is the folder that holds takt-probe.
Outcome runPlan(const Plan& plan, std::span<const Run> earlier, RunStore& store,
                const std::filesystem::path& programs, const Listener& listener,
                const Progress& progress);

/// What one cell would do to one device, as commands for a shell.
struct Rehearsal {
    std::string run;
    std::string device;
    std::vector<std::string> changes;
    std::vector<std::string> undo;
};

/// Reads the devices, without root, and changes nothing.
std::vector<Rehearsal> dryRun(const Plan& plan, std::span<const Run> earlier,
                              const std::filesystem::path& programs, const Progress& progress = {});

} // namespace takt::lab
