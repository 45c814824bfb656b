#pragma once

#include "capture/streams/stream.h"
#include "core/model/findings.h"

namespace takt {

/// Numbers each stream that `answers` another by those requests, so that a missing answer is a
/// loss. Returns their response times.
std::vector<DerivedSamples> pairWithRequests(std::span<Stream> streams,
                                             std::span<const std::string> names);

} // namespace takt
