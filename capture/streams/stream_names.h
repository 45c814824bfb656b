#pragma once

#include "capture/streams/stream.h"

namespace takt {

/// "10.0.0.1:7788 > 10.0.0.2:7788", or the MAC addresses if there are no others.
std::string addressPair(const Addresses& addresses);

/// In its protocol's words if it has any, and else as "UDP 10.0.0.1:7788 > 10.0.0.2:7788" with its
/// identity. For a stream whose namesakes are not known.
std::string fullName(const Stream& stream);

/// A name for each stream, in its protocol's words if it has any. Streams that would share
/// one also get what tells them apart: the tap port, the protocol's id or the MAC addresses.
std::vector<std::string> nameStreams(const std::vector<Stream>& streams,
                                     const std::vector<Port>& ports);

} // namespace takt
