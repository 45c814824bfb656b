#include "core/measure/verdict/clocks.h"

#include <algorithm>

namespace takt {

Clocks clocksOf(const Measurement& measurement, const Run& run) {
    const std::optional<Pairing>& pairing = run.provenance.pairing;
    const bool inOneCapture = pairing && !pairing->laterFile;
    // The NIC's clock keeps offloaded launch times, so even their period rests on the sync.
    const bool offloaded = measurement.metric == Metric::periodDeviation &&
                           std::ranges::count(run.settings.valuesOf("etf_offload"), "on") > 0;
    const bool two = (traitsOf(measurement.metric).spansClocks && !inOneCapture) || offloaded ||
                     measurement.stage() == Stage::driver || measurement.stage() == Stage::wire;
    return two ? Clocks::two : Clocks::one;
}

} // namespace takt
