#pragma once

#include "core/import/import_file.h"
#include "core/import/recording.h"

namespace takt {

RunData importRecording(InputFile& file, const ImportOptions& options, const Progress& progress);

/// Marks the run partial or failed, with the reason, if the probe did not end as it should.
/// `who` is such as "The probe".
void judgeEnding(const Recording& recording, const std::string& who, Run& run);

/// A state only ever gets worse, and the first warning is the reason for it.
void worsen(Run& run, RunState state, std::string reason);

/// "stepped back by 2 s"
std::string clockStepText(Nanos step);

} // namespace takt
