#pragma once

#include "capture/decode/fcs_check.h"
#include "capture/decode/packet.h"
#include "core/model/notice.h"

#include <map>
#include <set>

namespace takt {

/// A quick first test, of an Ethernet frame. True of one with several tags too.
inline bool mayBeGre(Bytes frame) {
    constexpr std::size_t shortestBytes = 14 + 20 + 4 + 14;
    if (frame.size() < shortestBytes) {
        return false;
    }
    if (loadBig<std::uint16_t>(frame, 12) == ether_type::ipv4) {
        return frame[23] == ip_protocol::gre;
    }
    const std::size_t typeAt = isVlanTag(loadBig<std::uint16_t>(frame, 12)) ? 16 : 12;
    const auto type = loadBig<std::uint16_t>(frame, typeAt);
    return type == ether_type::ipv4   ? frame[typeAt + 11] == ip_protocol::gre
           : type == ether_type::ipv6 ? frame[typeAt + 8] == ip_protocol::gre
                                      : isVlanTag(type);
}

/// Takes frames out of GRE: those that a switch mirrors with ERSPAN, bridged Ethernet, and IP.
/// Each tunnel or session counts as a tap port, whose number is ERSPAN's session id if that is
/// free.
class Tunnels {
public:
    /// Replaces an Ethernet frame without FCS with the one inside it, if there is one. That is
    /// valid as long as the outer one, and until the next call.
    bool takeOff(Frame& frame) { return mayBeGre(frame.bytes) && takeOffGre(frame); }

    /// Says which interface is which tunnel. Empty if there were none.
    std::optional<Notice> notice() const;

private:
    struct Key {
        Addresses::Ip from{};
        Addresses::Ip to{};
        std::uint16_t outerTapPort = 0;
        bool isErspan = false;
        /// ERSPAN's session, or else GRE's key.
        std::optional<std::uint32_t> id;

        auto operator<=>(const Key&) const = default;
    };
    struct Tunnel {
        std::uint16_t number = 0;
        std::string name;
        FcsCheck fcs;
    };

    bool takeOffGre(Frame& frame);
    Tunnel* tunnelFor(const Key& key, const Addresses& outer);

    std::map<Key, Tunnel> tunnels_;
    std::set<std::uint16_t> numbers_;
    std::vector<std::uint8_t> madeUp_;
};

} // namespace takt
