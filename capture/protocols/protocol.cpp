#include "capture/protocols/protocol.h"

namespace takt {

const Protocol* protocolWithId(std::int64_t id) {
    const auto found = std::ranges::find(protocols(), id, &Protocol::id);
    return found != protocols().end() ? *found : nullptr;
}

std::uint64_t hashOf(Bytes bytes, std::uint64_t seed) {
    const std::uint64_t own =
        std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    return (seed ^ seed >> 29) * 0x9E3779B97F4A7C15 + own;
}

} // namespace takt
