// One line of ping's, from any system, in any language, and whatever a script put before it.
#pragma once

#include "core/model/measurement.h"

namespace takt::ping {

struct Reply {
    std::string sender;
    Nanos roundTrip = 0;
    /// Windows says only "time<1ms".
    bool isBound = false;
    bool isDuplicate = false;
    bool isDamaged = false;
    /// With -D.
    Nanos sent = missing;
};

struct Counts {
    std::int64_t sent = 0;
    /// Empty for Windows, which counts an error from a router as a reply.
    std::optional<std::int64_t> received;
};

/// The target that a heading names.
std::optional<std::string> targetIn(std::string_view line);
std::optional<Reply> replyIn(std::string_view line);
/// As printed, of a reply or an error. Windows prints none.
std::optional<std::int64_t> sequenceIn(std::string_view line);
/// It stands for one request that got no reply, and has no number.
bool isFailure(std::string_view line);
/// The two lines of a summary.
std::optional<Counts> countsIn(std::string_view line);
std::optional<Statistics> statisticsIn(std::string_view line);
bool hasUnit(std::string_view line);

} // namespace takt::ping
