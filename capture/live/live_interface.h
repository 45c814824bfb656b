#pragma once

#include "capture/frame_source.h"
#include "capture/live/timestamping_switch.h"

#include <memory>

struct pcap; // NOLINT(readability-identifier-naming): libpcap's

namespace takt {

/// Enough of a frame for a tap's prefix, two tags, IPv6, UDP and our probe's header.
inline constexpr int liveSnapBytes = 192;

/// Frames as they pass an interface of this machine, through libpcap.
class LiveInterface {
public:
    /// Trailers, PROFINET's counter and a datagram's later messages need whole frames.
    enum class Keep { heads, wholeFrames };

    /// It is listening once this returns. Throws InputError if there is no such interface, and
    /// SystemError if it may not be opened or has no hardware timestamps: there is no falling back.
    LiveInterface(const std::string& name, bool hardwareTimestamps, Keep keep = Keep::heads);

    /// False if no frame is waiting. Throws SystemError if the interface has gone, or has stopped
    /// making the hardware timestamps that were asked for.
    bool next(Frame& frame);
    /// Until a frame is waiting, or for a moment.
    void wait() const;
    /// Frames that the kernel had no room for.
    std::int64_t drops() const;

    static std::vector<std::string> names();

private:
    std::string name_;
    std::optional<TimestampingSwitch> timestamping_;
    std::unique_ptr<pcap, void (*)(pcap*)> pcap_;
    std::uint16_t linkType_ = 0;
};

} // namespace takt
