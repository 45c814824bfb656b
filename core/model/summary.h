// docs/statistics.md defines each of these.
#pragma once

#include "core/model/notice.h"
#include "core/model/time.h"

#include <optional>
#include <string>
#include <vector>

namespace takt {

/// In ns. Doubles, because a fractional period leaves a fraction; whole values are exact.
struct Statistics {
    std::optional<std::int64_t> count;
    std::optional<double> min;
    std::optional<double> mean;
    std::optional<double> max;
    std::optional<double> stddev;
    std::optional<double> p50;
    std::optional<double> p99;
    std::optional<double> p999;
    /// max - min, taken before the period's fraction could round it.
    std::optional<double> range;

    bool operator==(const Statistics&) const = default;
};

/// A stream's last frame, where the capture went on well after it.
struct EarlyStop {
    /// Since the capture's first frame.
    Nanos at = 0;
    Nanos beforeEnd = 0;

    bool operator==(const EarlyStop&) const = default;
};

/// How frames kept to their gates and shapers.
struct GateCounts {
    std::int64_t frames = 0;
    /// On the wire while their gate was closed, or sent without credit.
    std::int64_t violations = 0;
    /// Nearer to their gate's edge than the clock is certain, or with no time on that clock.
    std::int64_t uncertain = 0;
    /// In a later window than their own.
    std::int64_t missedWindows = 0;

    void add(const GateCounts& other) {
        frames += other.frames;
        violations += other.violations;
        uncertain += other.uncertain;
        missedWindows += other.missedWindows;
    }
    bool operator==(const GateCounts&) const = default;
};

/// How the cycles of a probe's stream ended. Each is in exactly one of the first seven.
struct Fates {
    std::int64_t onWire = 0;
    std::int64_t droppedLate = 0;
    std::int64_t droppedExpired = 0;
    std::int64_t refused = 0;
    std::int64_t notSeen = 0;
    std::int64_t notAttempted = 0;
    std::int64_t unknown = 0;

    /// Of those not seen: how many never reached the driver, how many frames the capture itself
    /// dropped, and how many at least were lost in between.
    std::optional<std::int64_t> neverLeft;
    std::optional<std::int64_t> captureDrops;
    std::optional<std::int64_t> lostOnWire;
    /// Under taprio. See GateCounts.
    std::optional<std::int64_t> outsideGate;
    std::optional<std::int64_t> nearGateEdge;
    std::optional<std::int64_t> missedWindows;
    /// Of those that never left or came late to etf: how many waited for an answer to ARP.
    std::optional<std::int64_t> noNeighbour;
    /// Of those: how many then came late to etf.
    std::optional<std::int64_t> lateForNeighbour;

    std::int64_t dropped() const { return droppedLate + droppedExpired + refused; }
    std::int64_t lost() const { return dropped() + notSeen; }
    std::int64_t attempted() const { return onWire + lost() + unknown; }
    bool operator==(const Fates&) const = default;
};

/// Excursions that recur at a steady interval.
struct Pattern {
    double everyNs = 0;
    std::int64_t occurrences = 0;
    /// Since the first frame: the peak or middle of the first and of the last.
    Nanos first = 0;
    Nanos last = 0;
    /// Those of its median occurrence. The size is the rise above the usual sample.
    Nanos duration = 0;
    double sizeNs = 0;

    bool operator==(const Pattern&) const = default;
};

/// Where a nominal period came from: the user, the frames, or the fit.
enum class PeriodSource { given, declared, inferred };

/// What the cycles of a period deviation show.
struct CycleSummary {
    bool periodic = false;
    PeriodSource periodSource = PeriodSource::given;
    std::int64_t framesPerCycle = 1;
    std::int64_t pauses = 0;
    /// With a counter.
    std::optional<std::int64_t> restarts;
    /// Without one: how many frames would fit in its gaps and short bursts.
    std::optional<std::int64_t> gaps;
    std::optional<Nanos> longestBurst;
    /// Where bursts are of one size: how much longer than usual the slowest of that size took.
    std::optional<Nanos> burstOverrun;
    std::optional<double> fittedPeriodNs;
    std::optional<double> frequencyOffsetPpm;
    std::optional<Nanos> longestInterval;
    /// The most cycles in a row that brought no new frame, by time alone.
    std::optional<std::int64_t> missedInARow;

    bool operator==(const CycleSummary&) const = default;
};

/// What the replies to a client's requests show.
struct ReplySummary {
    /// The requests were broadcast or multicast.
    bool group = false;
    /// Set in the round trip of each one of a group's responders.
    std::optional<std::string> responder;
    /// With a deadline.
    std::optional<std::int64_t> lateCycles;

    bool operator==(const ReplySummary&) const = default;
};

/// A measurement's results. What is unknown, or does not apply, is empty.
struct Summary {
    std::optional<std::int64_t> frames;
    std::optional<std::int64_t> lost;
    std::optional<std::int64_t> duplicates;
    std::optional<std::int64_t> reordered;
    std::optional<Nanos> deadline;
    std::optional<std::int64_t> missedDeadlines;
    std::optional<double> periodNs;
    std::optional<CycleSummary> cycles;
    std::optional<ReplySummary> replies;
    std::optional<EarlyStop> earlyStop;
    std::optional<Nanos> resolution;
    /// Of a line that was taken off the samples.
    std::optional<double> slopePpm;
    Statistics statistics;
    /// Only a histogram is behind it, and so many of its samples lie past the last bin.
    bool binned = false;
    std::optional<std::int64_t> overflows;
    /// These two are set in the period deviation of a stream whose sender is in the run.
    std::optional<std::string> timestampSource;
    std::optional<Fates> fates;
    /// The warm-up that the user left out, and the samples in it.
    std::optional<Nanos> warmUp;
    std::optional<Statistics> leftOut;
    /// The user left out what came later than this after the start.
    std::optional<Nanos> until;
    /// Empty if they were not looked for, as in samples without times.
    std::optional<std::vector<Pattern>> patterns;
    /// What the samples themselves show.
    Notices notices;

    /// A member of one of the parts; empty without that part.
    template <typename Value>
    auto of(Value CycleSummary::*member) const {
        return cycles ? std::optional((*cycles).*member) : std::nullopt;
    }
    template <typename Value>
    auto of(Value ReplySummary::*member) const {
        return replies ? std::optional((*replies).*member) : std::nullopt;
    }
    bool isOfOneResponder() const { return replies && replies->responder; }

    bool operator==(const Summary&) const = default;
};

} // namespace takt
