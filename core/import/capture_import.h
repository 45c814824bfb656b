#pragma once

#include "capture/read_capture.h"
#include "core/import/import_file.h"

namespace takt {

/// Empty if the track's frames are too few, or are not periodic and no period is given.
std::optional<Measurement> measureStream(const Tracks& tracks, std::size_t position,
                                         std::optional<double> periodNs, const Progress& progress);

/// Keeps every stream as a track, and measures the period deviation of those that have one.
RunData measureCapture(Capture capture, const ImportOptions& options, const Progress& progress);

std::optional<Filter> filterOf(const ImportOptions& options);

RunData importCapture(InputFile& file, const ImportOptions& options, const Progress& progress);

} // namespace takt
