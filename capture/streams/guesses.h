// A payload that only looks like a protocol is a guess, until its flow's other frames bear it out.
#pragma once

#include "capture/protocols/protocol.h"
#include "core/model/tracks/packed_track.h"

#include <set>

namespace takt {

/// As a flow's rows hold it.
inline std::int64_t guessOf(const Protocol& protocol, std::uint64_t identity) {
    return static_cast<std::int64_t>(std::uint64_t{protocol.id} << 32 | identity);
}

/// Null if no protocol that is guessed has its id.
const Protocol* guessedProtocol(std::int64_t guess);

struct ProvenGuesses {
    std::set<std::int64_t> guesses;
    bool oneForEveryFrame = false;
};

/// `track` is as in flow_rows.h, in time order.
ProvenGuesses judgeGuesses(const PackedTrack& track);

} // namespace takt
