#include "capture/protocols/protocol.h"

namespace takt {

std::span<const Protocol* const> protocols() {
    static constexpr std::array all{&probeProtocol, &rtpProtocol};
    return all;
}

} // namespace takt
