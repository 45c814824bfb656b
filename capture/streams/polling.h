#pragma once

#include "capture/streams/stream.h"
#include "core/model/findings.h"

namespace takt {

/// Numbers each stream that `answers` another by those requests, so that a missing answer is a
/// loss. Adds their response times to the findings, and reports the requests after the last answer.
void pairWithRequests(std::span<Stream> streams, std::span<const std::string> names,
                      Findings& findings, Notices& notices);

} // namespace takt
