// A run's description and its measurements, as rows. All of it within the caller's transaction.
#pragma once

#include "core/model/run.h"
#include "core/store/database.h"

namespace takt {

/// Those that are not in the trash. One with a part that cannot be read has the rest, and a doubt.
std::vector<Run> readRuns(Database& database, RunId first, RunId last);

RunId insertRun(Database& database, const Run& run, const std::string& uid);

/// All but the name, the tags, the notes and the limits, which are the user's to change meanwhile.
/// Throws RunChanged unless the stored run has this revision, which then rises by one.
void updateRun(Database& database, const Run& run, std::int64_t revision);

/// Throws SystemError if the run was read in part.
void refuseToWriteBack(const Run& run);

} // namespace takt
