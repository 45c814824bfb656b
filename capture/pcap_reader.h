#pragma once

#include "capture/frame_source.h"
#include "capture/input_file.h"

#include <memory>

namespace takt {

bool isPcap(const InputFile& file);
/// Classic pcap, through libpcap. `file` must outlive the source. Throws BrokenFile.
std::unique_ptr<FrameSource> openPcap(InputFile& file);

} // namespace takt
