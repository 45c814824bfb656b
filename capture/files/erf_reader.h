#pragma once

#include "capture/files/input_file.h"
#include "capture/frame_source.h"

#include <memory>

namespace takt {

/// It has no header, so this asks whether its first records follow on from one another.
bool isErf(const InputFile& file);
/// Endace's record format. `file` must outlive the source.
std::unique_ptr<FrameSource> openErf(InputFile& file);

} // namespace takt
