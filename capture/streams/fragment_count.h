#pragma once

#include "core/model/tracks/packed_track.h"

namespace takt {

/// Where the fragments of a message all bear its number, numbers the frames instead, so that the
/// loss of any one shows. The new numbers do not wrap. `track` is as in flow_rows.h, with
/// `Protocol::Extra::fragment`, and its every row has a sequence.
std::shared_ptr<PackedTrack> countFragments(const TrackReader& track,
                                            std::optional<std::int64_t> modulus);

} // namespace takt
