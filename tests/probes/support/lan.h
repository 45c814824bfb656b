#pragma once

#include "tests/probes/support/round_trip.h"

#include <deque>

namespace takt::test {

/// In the private network: the bridge `lan` (192.0.2.254, 2001:db8::254), and on it echoes in
/// namespaces of their own, numbered from 1.
class Lan {
public:
    Lan(int hosts, const std::string& listenOn);

private:
    std::deque<ReadyProbe> echoes_;
};

} // namespace takt::test
