#pragma once

#include "capture/frame_source.h"

#include <functional>

namespace takt {

/// What `tcpdump --time-stamp-precision=nano -w -` writes, taken piece by piece as it arrives.
/// libpcap can only pull from a file, and would block.
class PcapStream {
public:
    /// Throws BrokenFile if it is anything else.
    void feed(std::string_view bytes, const std::function<void(Frame&)>& visit);

private:
    std::vector<std::uint8_t> unread_;
    std::optional<std::uint16_t> linkType_;
    std::endian order_ = std::endian::little;
};

} // namespace takt
