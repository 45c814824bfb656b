#include "core/lab/run/holding.h"

#include "core/model/units.h"

#include <fmt/core.h>

namespace takt::lab {
namespace {

// At 100 Mbit/s, a frame of another queue may just have begun.
constexpr double longestFrameNs = 125'000;

} // namespace

Holding Holding::of(const FrameAccount& account, double deltaNs) {
    const auto words = [](const char* whose, const Statistics& error) {
        return fmt::format(
            "by {} timestamps, the launch error was from {} to {}, with a median of {}", whose,
            formatDuration(error.min.value()), formatDuration(error.max.value()),
            formatDuration(error.p50.value()));
    };
    if (const auto& error = account.nicLaunchError; error && error->p50) {
        const Kind kind = error->p50 < -mostNicLeadNs     ? Kind::early
                          : error->p50 > mostNicLatencyNs ? Kind::late
                          : error->min < -mostNicLeadNs   ? Kind::someEarly
                          : error->max > longestFrameNs   ? Kind::someLate
                                                          : Kind::held;
        return {kind, words("the NIC's own", *error)};
    }
    // Between two clocks and over a network, only frames that are far too early show.
    if (const auto& error = account.launchError;
        error && error->p50 < -deltaNs / 2 && error->p50 && account.fates.onWire > 0) {
        return {Kind::early, words("the far end's", *error)};
    }
    return {};
}

} // namespace takt::lab
