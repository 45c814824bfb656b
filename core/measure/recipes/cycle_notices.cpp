#include "core/measure/recipes/cycle_notices.h"

#include "core/model/stops.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <cmath>

namespace takt {
namespace {

// Far beyond what any two crystals differ by.
constexpr double suspectOffsetPpm = 10'000;

void addPeriodNotice(const Summary& summary, bool sentByProbe, Notices& notices) {
    if (!summary.cycles->periodic) {
        // A probe's period is known, however its frames fared.
        if (!sentByProbe && summary.frames > 0) {
            notices.push_back(note(
                "not_periodic", "It is not periodic, and is measured against the period given."));
        }
    } else if (std::abs(summary.cycles->frequencyOffsetPpm.value_or(0)) > suspectOffsetPpm) {
        notices.push_back(
            note("period_differs", fmt::format("Its own period is {}, not the {} {}.",
                                               formatDuration(*summary.cycles->fittedPeriodNs),
                                               formatDuration(*summary.periodNs),
                                               summary.cycles->periodSource != PeriodSource::given
                                                   ? "that its frames declare"
                                                   : "given")));
    }
}

/// Records that were only stored out of order sort into a sound stream. After a step back, the
/// frames of two stretches of time lie between each other.
bool sortsBadly(const Summary& summary) {
    return summary.reordered > 0 || summary.cycles->restarts > 0 ||
           summary.statistics.min.value_or(0) < -*summary.periodNs / 2 ||
           summary.cycles->longestBurst > 0;
}

} // namespace

Notices cycleNotices(const CycleWalk& walk, const StreamInfo& stream, bool sentByProbe) {
    const Summary& summary = walk.summary;
    const auto when = [&](Nanos time) {
        return time == missing
                   ? "an unknown time"
                   : formatDuration(time - stream.captureStart.value_or(walk.samples.start));
    };
    Notices notices;
    addPeriodNotice(summary, sentByProbe, notices);
    if (summary.cycles->pauses > 0) {
        notices.push_back(
            note("pauses", fmt::format("{} of over {} periods; the longest lasted {}, from {}.",
                                       formatCount(summary.cycles->pauses, "pause"), pausePeriods,
                                       formatDuration(*summary.cycles->longestInterval),
                                       when(walk.beforeLongest))));
    }
    if (summary.cycles->restarts > 0) {
        notices.push_back(doubt(
            notice_codes::restart,
            fmt::format("{} of the counter, {} {}: it jumped, and the time that passed does not "
                        "explain that. Frames lost there cannot be counted. If the sender may "
                        "restart, add the limit restarts<={}.",
                        formatCount(*summary.cycles->restarts, "restart"),
                        summary.cycles->restarts > 1 ? "first at" : "at", when(walk.firstRestart),
                        *summary.cycles->restarts)));
    }
    if (walk.stuckFrames > 0) {
        notices.push_back(doubt(
            "counter_stuck",
            fmt::format("The counter stuck for {}, from {}. They are measured by their times "
                        "alone, and the sender may be repeating old data. Check the sender, or "
                        "leave that time out.",
                        formatCount(walk.stuckFrames, "frame"), when(walk.firstStuck))));
    }
    if (walk.counterIsClock) {
        notices.push_back(note("counter_is_clock",
                               "Its counter follows the sender's clock and not its cycles, so it "
                               "cannot show loss. Every gap is measured as a delay."));
    }
    if (walk.stepsBack > 0 || (stream.sorted > 0 && sortsBadly(summary))) {
        notices.push_back(doubt(
            "clock_stepped",
            fmt::format("The clock stepped back, or a computer with several CPUs timestamped "
                        "frames out of order: {} earlier than the one before. Record again once "
                        "NTP or PTP has settled, or with a tap.",
                        walk.stepsBack + stream.sorted == 1
                            ? "1 timestamp is"
                            : formatCount(walk.stepsBack + stream.sorted) + " timestamps are")));
    }
    if (summary.earlyStop) {
        notices.push_back(stopNotice(summary));
    }
    return notices;
}

} // namespace takt
