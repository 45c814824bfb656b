#pragma once

#include "capture/read_capture.h"
#include "core/import/import_file.h"

namespace takt {

/// Empty if the track's frames are too few, or are not periodic and no period is given.
std::optional<Measurement> measureStream(const Tracks& tracks, std::size_t position,
                                         std::optional<double> periodNs, const Progress& progress);

/// Keeps every stream as a track, and measures the period deviation of those that have one.
RunData measureCapture(Capture capture, const ImportOptions& options, const Progress& progress);

CaptureOptions captureOptionsOf(const ImportOptions& options);
/// With no measurements yet.
Run runOf(const CaptureNotes& notes, const ImportOptions& options);

RunData importCapture(CaptureFiles& files, const ImportOptions& options, const Progress& progress);

} // namespace takt
