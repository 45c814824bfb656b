#pragma once

#include "capture/flow.h"
#include "capture/frame_source.h"

namespace takt {

/// A name for each stream, such as "UDP 10.0.0.1:7788 > 10.0.0.2:7788". Streams that would share
/// one also get what tells them apart: the tap port, the protocol's id or the MAC addresses.
std::vector<std::string> nameStreams(const std::vector<Stream>& streams,
                                     const std::vector<Port>& ports);

} // namespace takt
