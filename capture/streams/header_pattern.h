#pragma once

#include "capture/decode/packet.h"

#include <optional>

namespace takt {

/// One frame's headers, by which the like frames after it are dissected in a few comparisons.
class HeaderPattern {
public:
    /// Only for whole frames of plain Ethernet, or UDP over IPv4 without options.
    static std::optional<HeaderPattern> of(const Frame& frame, const Packet& packet);

    /// What `dissect` would give, or null if this cannot tell. Valid until the next call.
    const Packet* dissect(const Frame& frame) {
        if (frame.bytes.size() != size_ || frame.wireLength != size_) {
            return nullptr;
        }
        std::uint64_t differences = 0;
        for (std::size_t at = 0; at < words; ++at) {
            differences |=
                (loadLittle<std::uint64_t>(frame.bytes, 8 * at) ^ values_[at]) & masks_[at];
        }
        if (differences != 0 || endsLikePrp(frame.bytes)) {
            return nullptr;
        }
        packet_.payload = {frame.bytes.data() + payloadAt_, packet_.payload.size()};
        packet_.ipId = ipIdAt_ > 0 ? loadBig<std::uint16_t>(frame.bytes, ipIdAt_) : 0;
        return &packet_;
    }

private:
    static constexpr std::size_t words = 6;

    std::array<std::uint64_t, words> values_{};
    std::array<std::uint64_t, words> masks_{};
    std::size_t size_ = 0;
    std::size_t payloadAt_ = 0;
    std::size_t ipIdAt_ = 0;
    Packet packet_;
};

} // namespace takt
