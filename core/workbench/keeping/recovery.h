#pragma once

#include "core/model/run.h"

namespace takt {

class Workspace;

/// Finishes a run whose process died, and makes summaries again that an older analysis left. If
/// damage prevents that, the run gets a warning.
void bringUpToDate(Workspace& workspace, Run& run);

/// Throws InputError if it has been deleted.
Run upToDate(Workspace& workspace, RunId id);
/// Oldest first.
std::vector<Run> upToDateRuns(Workspace& workspace);

} // namespace takt
