#pragma once

#include "capture/files/input_file.h"
#include "capture/frame_source.h"

#include <memory>

namespace takt {

bool isPcap(const InputFile& file);
/// Classic pcap. `file` must outlive the source. Throws BrokenFile.
std::unique_ptr<FrameSource> openPcap(InputFile& file);

/// What `openPcap` does with any but the usual form, and the reference for that one.
std::unique_ptr<FrameSource> openWithLibpcap(InputFile& file);

} // namespace takt
