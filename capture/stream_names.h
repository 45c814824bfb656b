#pragma once

#include "capture/flow.h"
#include "capture/frame_source.h"

namespace takt {

/// "UDP 10.0.0.1:7788 > 10.0.0.2:7788"
std::string streamName(const Addresses& addresses);

/// Such a name for each stream. Streams that would share
/// one also get what tells them apart: the tap port, the protocol's id or the MAC addresses.
std::vector<std::string> nameStreams(const std::vector<Stream>& streams,
                                     const std::vector<Port>& ports);

} // namespace takt
