#pragma once

#include "core/lab/run/listener.h"

namespace takt::lab {

/// Sets `recent` and `samples` from the latest frames of each of the run's streams.
void measureRecent(const RunData& data, Live& live);

} // namespace takt::lab
