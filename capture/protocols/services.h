#pragma once

#include "capture/protocols/protocol.h"

namespace takt {

/// For frames whose content no protocol reads: the network's own services are known by their
/// EtherType, group address or port. Says nothing of any other.
Description describeByAddresses(const Addresses& addresses);

} // namespace takt
