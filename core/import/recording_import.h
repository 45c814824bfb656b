#pragma once

#include "core/import/import_file.h"
#include "core/import/recording.h"

namespace takt {

RunData importRecording(InputFile& file, const ImportOptions& options, const Progress& progress);

/// What a probe said of itself at its start.
void keepHello(const KeyValues& hello, std::string_view scope, Settings& settings);

/// Marks the run partial or failed, with the reason, if the probe did not end as it should.
/// `who` is such as "The probe".
void judgeEnding(const Recording& recording, const std::string& who, Run& run);
/// If most frames were not held, the run fails, unless its set-up shows that the stream's etf was
/// fit. The wake-ups were then late, which matters only without offload.
void judgeLaunchTimes(const Recording& recording, const std::string& stream, Run& run);

/// "stepped back by 2 s"
std::string clockStepText(Nanos step);

} // namespace takt
