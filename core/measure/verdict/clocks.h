#pragma once

#include "core/model/run.h"

namespace takt {

/// With two, a measurement is only as good as their synchronisation.
enum class Clocks { one, two };

Clocks clocksOf(const Measurement& measurement, const Run& run);

/// Of a delay between two captures: the user says that one clock timestamped both.
void vouchForOneClock(Run& run);
bool isVouchedOneClock(const Run& run);

} // namespace takt
