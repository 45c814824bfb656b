// The time in the prefix of ProfiShark's live mode. Only its low word is known to be ns.
#pragma once

#include "capture/taps/trailer.h"

namespace takt {

class LivePrefixClock {
public:
    /// The reading that keeps pace with these records' own times, if one does.
    static std::optional<LivePrefixClock> of(std::span<const Frame> records);

    /// For each record with a prefix, in turn. `recorded` is the host's time for it.
    Nanos timeOf(std::uint64_t count, Nanos recorded);

private:
    /// Of the whole count. Without one, the host's times tell how often the low word has wrapped.
    std::optional<Trailer> unit_;
    Nanos latest_ = missing;
    Nanos latestRecorded_ = missing;
};

} // namespace takt
