// Whether a protocol's field counts a stream's frames, and how. No counter is better than a wrong
// one, but a sick stream must keep its own.
#pragma once

#include "capture/streams/stream.h"

namespace takt {

/// Sets the counter and the declared period of a certain protocol's stream, as far as it has them.
/// Its track may be replaced by one with other numbers. `modulus` is the range of the field.
void settleCounter(Stream& stream, std::optional<std::int64_t> modulus);

/// Takes the counter from streams whose sender uses one count for several of them.
void dropSharedCounters(std::span<Stream> streams);

} // namespace takt
