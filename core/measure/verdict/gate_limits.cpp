#include "core/measure/verdict/gate_limits.h"

#include "core/measure/streams/frame_account.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt {

std::optional<CheckedGates> gatesOf(const Run& run) {
    if (run.gates) {
        return run.gates;
    }
    std::optional<CheckedGates> all;
    for (const FrameAccount& account : frameAccounts(run)) {
        if (const Fates& fates = account.fates; fates.outsideGate) {
            (all ? *all : all.emplace())
                .counts.add({fates.attempted() - fates.dropped(), *fates.outsideGate,
                             fates.nearGateEdge.value_or(0), fates.missedWindows.value_or(0)});
        }
    }
    if (const std::optional<Notice> notice = all ? uncertaintyNotice(all->counts) : std::nullopt) {
        all->doubts.push_back(*notice);
    }
    return all;
}

std::optional<Notice> uncertaintyNotice(const GateCounts& counts) {
    if (counts.uncertain == 0) {
        return std::nullopt;
    }
    return doubt("gate_uncertain",
                 fmt::format("{} may or may not have kept to the gate: the clock is not certain "
                             "enough to tell. Frames that wait for their gate "
                             "leave at its very edge. Send them a little into the window, or "
                             "measure with a better clock.",
                             formatCount(counts.uncertain, "frame")));
}

} // namespace takt
