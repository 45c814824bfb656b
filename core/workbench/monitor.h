#pragma once

#include "core/workbench/workbench.h"

namespace takt {

/// What a monitor lives by.
struct MonitorClock {
    std::function<Nanos()> now = timeNow;
    /// It need not wait that long: it is called again until the time has come.
    std::function<void(Nanos until)> wait = napUntil;

    static void napUntil(Nanos until);
};

/// Runs a plan on its schedule until a stop is asked for. All that it knows is in the workspace, so
/// it goes on after a restart, with what is left of a round. A round that fails is tried again
/// while its time lasts. `onChange` is called at the start and after each try, with its problems.
/// Throws InputError if the plan cannot be run unattended, and at its end SystemError if any run
/// had to go to a rescue file.
void monitor(const Workbench& workbench, const lab::Plan& plan, const MonitorClock& clock,
             const lab::Listener& listener,
             const std::function<void(const lab::Outcome&)>& onChange, const Progress& progress);

} // namespace takt
