#include "app/gui/shared/run_facts.h"

#include <algorithm>

namespace takt::gui {

bool hasSameSamples(const Run& before, const Run& now) {
    const auto same = [](const Measurement& a, const Measurement& b) {
        return a.name == b.name && a.metric == b.metric && a.summary == b.summary &&
               a.adjustment() == b.adjustment();
    };
    return before.id == now.id && before.state == now.state && before.settings == now.settings &&
           before.provenance == now.provenance && wholeRunNotices(before) == wholeRunNotices(now) &&
           std::ranges::equal(before.measurements, now.measurements, same);
}

bool hasSameSchedule(const Run& before, const Run& now) {
    return before.gates.value_or(CheckedGates()).options ==
           now.gates.value_or(CheckedGates()).options;
}

bool isUnchanged(const Run& before, const Run& now) {
    return before.name == now.name && before.tags == now.tags && before.notes == now.notes &&
           before.limits == now.limits && hasSameSchedule(before, now) &&
           hasSameSamples(before, now);
}

bool lacksPeriodicStream(const Run& run) {
    return run.measurements.empty() && !run.awaitsAnalysis && run.state != RunState::running &&
           !run.provenance.pairing &&
           (run.provenance.observing ? run.frames > 0
                                     : run.state != RunState::failed && !run.campaign);
}

} // namespace takt::gui
