#pragma once

#include "core/lab/run/runner.h"
#include "core/monitor/workspace_access.h"

namespace takt {

/// What a monitor lives by.
struct MonitorClock {
    std::function<Nanos()> now = timeNow;
    /// It need not wait that long: it is called again until the time has come.
    std::function<void(Nanos until)> wait = napUntil;

    static void napUntil(Nanos until);
};

/// Throws InputError if the plan has no schedule, or needs somebody at the bench.
void refuseIfAttended(const lab::Plan& plan);

/// Runs a plan on its schedule until a stop is asked for. All that it knows is in the workspace, so
/// it goes on after a restart, with what is left of a round. A round that fails is tried again
/// while its time lasts. `onChange` is called at the start and after each try, with its problems.
void keepSchedule(const WorkspaceAccess& access, const lab::Plan& plan, const MonitorClock& clock,
                  const std::function<lab::Outcome(const lab::Plan&)>& runPlan,
                  const lab::Listener& listener,
                  const std::function<void(const lab::Outcome&)>& onChange,
                  const Progress& progress);

} // namespace takt
