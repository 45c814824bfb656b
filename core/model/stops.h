#pragma once

#include "core/model/run.h"

namespace takt {

/// Of one measurement that has an early stop.
Notice stopNotice(const Summary& summary);

/// A doubt for each moment at which some of these stop before their capture does.
Notices stopNotices(std::span<const Measurement* const> measurements);

/// What a reader of one measurement must be told: the run's notices, and then its own.
Notices noticesAbout(const Picked& picked);

} // namespace takt
