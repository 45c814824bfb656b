// The analysis of stored runs that lack it: their maker died or was stopped, or an older Taktlab
// made their summaries.
#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

class Workspace;

/// Analyses nothing, but shows a run that needs it as awaiting that.
Run asListed(const Workspace& workspace, Run run);
/// Oldest first.
std::vector<Run> listedRuns(const Workspace& workspace);
/// These two throw InputError if it has been deleted.
Run listedRun(const Workspace& workspace, RunId id);

/// Analyses it if it needs that, and stores the result. If another program is doing so, waits for
/// that one's. If damage prevents it, the run gets a warning.
Run upToDate(Workspace& workspace, RunId id, const Progress& progress = {});
/// The same for those of these that await it, but for any that were deleted meanwhile.
std::vector<Run> upToDate(Workspace& workspace, std::vector<Run> listed, const Progress& progress);

} // namespace takt
