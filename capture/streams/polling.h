#pragma once

#include "capture/streams/stream.h"

namespace takt {

/// Gives each stream that `answers` another a counter, which moves on by the requests since its
/// last frame. A request without an answer is then a lost frame.
void countByRequests(std::span<Stream> streams);

} // namespace takt
