#pragma once

#include <optional>

namespace takt {

/// The nearest round period within 500 ppm of a fitted one. Round is two significant digits as a
/// period or a rate, 31.25 µs times a power of two, or a video rate divided by 1.001.
std::optional<double> roundPeriod(double fittedNs);

} // namespace takt
