#pragma once

#include "core/network/network.h"

namespace takt {

/// Events that happened together, and are told as one.
struct Moment {
    /// The one that matters most.
    Event lead;
    /// The largest of each other kind that its stream had.
    std::vector<Event> besides;
    /// How many other streams had one.
    std::int64_t moreStreams = 0;
    /// A jump of the load that came with it.
    std::optional<Event> load;
    /// Set for the few that an overview tells: their number, from 1 in time order.
    std::optional<int> mark;
};

/// Of the streams that are not folded. Those with a mark come first, the worst first, and the rest
/// follow in time order.
std::vector<Moment> momentsOf(const Network& network);

/// "POWERLINK SoC from node 240 and 11 more streams stop"
std::string momentWords(const Moment& moment, const Network& network);

} // namespace takt
