#include "core/measure/verdict/clocks.h"

#include <algorithm>

namespace takt {

void vouchForOneClock(Run& run) {
    run.settings.set("", "same_clock", "yes");
}

bool isVouchedOneClock(const Run& run) {
    return run.settings.value("", "same_clock").has_value();
}

Clocks clocksOf(const Measurement& measurement, const Run& run) {
    const std::optional<Pairing>& pairing = run.provenance.pairing;
    const bool onOneClock = pairing && (!pairing->laterFile || isVouchedOneClock(run));
    // The NIC's clock keeps offloaded launch times, so even their period rests on the sync.
    const bool offloaded = measurement.metric == Metric::periodDeviation &&
                           std::ranges::count(run.settings.valuesOf("etf_offload"), "on") > 0;
    const bool two = (traitsOf(measurement.metric).spansClocks && !onOneClock) || offloaded ||
                     measurement.stage() == Stage::driver || measurement.stage() == Stage::wire;
    return two ? Clocks::two : Clocks::one;
}

} // namespace takt
