#pragma once

#include "core/lab/run/listener.h"

namespace takt::lab {

/// Sets `recent` and `samples` from the latest frames of the run's first stream.
void measureRecent(const RunData& data, Live& live);

} // namespace takt::lab
