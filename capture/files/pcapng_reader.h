#pragma once

#include "capture/files/input_file.h"
#include "capture/frame_source.h"

#include <memory>

namespace takt {

bool isPcapng(const InputFile& file);
/// Our own reader, because libpcap hides the tap port and refuses mixed interfaces.
/// `file` must outlive the source. Throws BrokenFile.
std::unique_ptr<FrameSource> openPcapng(InputFile& file);

} // namespace takt
