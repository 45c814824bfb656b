#pragma once

#include "capture/decode/packet.h"

#include <optional>

namespace takt {

/// One frame's headers, by which the like frames after it are dissected in a few comparisons.
class HeaderPattern {
public:
    /// Only for whole frames of plain Ethernet, or UDP over IPv4 without options.
    static std::optional<HeaderPattern> of(const Frame& frame, const Packet& packet);

    /// What `dissect` would give, but for the IP id; or null if the frame is unlike the first, or
    /// was seen elsewhere. Valid until the next call.
    const Packet* dissect(const Frame& frame) {
        if (frame.bytes.size() != size_ || frame.wireLength != size_ || frame.port != first_.port ||
            frame.tapPort != first_.tapPort || frame.direction != first_.direction ||
            frame.timestamp != first_.timestamp || frame.preempted != first_.preempted) {
            return nullptr;
        }
        Block differences{};
        for (std::size_t at = 0; at < blocks; ++at) {
            differences |= (blockAt(frame.bytes, at) ^ values_[at]) & masks_[at];
        }
        if ((differences[0] | differences[1]) != 0 || endsLikePrp(frame.bytes)) {
            return nullptr;
        }
        packet_.payload = {frame.bytes.data() + payloadAt_, packet_.payload.size()};
        return &packet_;
    }
    std::int64_t priority() const { return priority_; }

private:
    using Block [[gnu::vector_size(16)]] = std::uint64_t;
    static constexpr std::size_t blocks = 3;

    static Block blockAt(Bytes bytes, std::size_t place) {
        Block block;
        std::memcpy(&block, bytes.data() + place * sizeof block, sizeof block);
        return block;
    }

    std::array<Block, blocks> values_{};
    std::array<Block, blocks> masks_{};
    Frame first_;
    std::size_t size_ = 0;
    std::size_t payloadAt_ = 0;
    std::int64_t priority_ = missing;
    Packet packet_;
};

} // namespace takt
