// docs/figures.md defines each of these.
#pragma once

#include "core/model/notice.h"
#include "core/model/role.h"
#include "core/model/time.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace takt {

enum class Metric {
    periodDeviation,
    roundTrip,
    oneWayDelay,
    wakeupLatency,
    launchError,
    stageTime,
    /// Never stored: another view of a period deviation's frames.
    phaseError
};

/// "period_deviation"
std::string_view metricKey(Metric metric);
/// "Period deviation"
std::string_view metricTitle(Metric metric);
/// It is judged by its largest value, and not by its spread about an ideal.
bool isLatency(Metric metric);
/// Throws InputError for a key that is none of metricKey's.
Metric parseMetric(std::string_view key);

/// What the user chose after the run. The samples stay as they are, so each can be taken back.
struct Adjustment {
    std::optional<double> periodNs;
    std::optional<Nanos> deadline;
    /// So much of the start is left out.
    std::optional<Nanos> warmUp;
    /// What comes later than this after the start is left out.
    std::optional<Nanos> until;
    std::optional<Nanos> binWidth;

    bool operator==(const Adjustment&) const = default;
};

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

/// Samples that came ready made, from another tool or from pairing frames, with what their source
/// says besides. Their track has the columns `frame` and `value`, and `time` if they have times; or
/// for a histogram, `value` and `count`.
struct Readings {
    bool binned = false;
    std::optional<std::int64_t> frames;
    std::optional<std::int64_t> lost;
    std::optional<std::int64_t> duplicates;
    std::optional<std::int64_t> reordered;
    /// A histogram's samples past its last bin, and where they begin.
    std::int64_t overflows = 0;
    Nanos overflowsFrom = 0;
    /// A histogram's own figures, which its bins cannot give.
    Statistics statistics;
    std::optional<EarlyStop> earlyStop;
};

/// How to get a measurement's samples from a run's tracks.
struct Recipe {
    std::size_t track = 0;
    /// The column of times that is measured. Empty for readings that have no times.
    std::string timeColumn;

    /// Period deviation: the nominal period, if it was given.
    std::optional<double> periodNs;
    /// The probe's stream, if the run has its sender's tracks. Loss then comes from its fates.
    std::optional<std::uint64_t> stream;

    /// Other metrics: the column that is subtracted, and how far its clock is ahead.
    std::optional<std::string> referenceColumn;
    Nanos referenceLead = 0;
    /// The track that has that column, joined on the sequence number, if it is another.
    std::optional<std::size_t> referenceTrack;
    /// Which part of a frame's way it is: "wakeup", "system_call", "qdisc", "driver" or "wire";
    /// or of a round trip: "turnaround", "network", "request" or "reply".
    std::optional<std::string> stage;

    /// The samples come from a round-trip client's replies: those of the track's responder, or if
    /// the track is the client's sends, those of all. Each stands at the time of its request.
    bool replies = false;
    std::optional<Nanos> deadline;

    std::optional<Readings> readings;

    /// Further tracks of readings that count as one with `track`, as a test's threads do.
    std::vector<std::size_t> pooled;

    Adjustment adjustment;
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
    std::optional<std::int64_t> outsideGate;
    /// Of those that never left or came late to etf: how many waited for an answer to ARP.
    std::optional<std::int64_t> noNeighbour;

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

/// A measurement's results. What is unknown, or does not apply, is empty.
struct Summary {
    std::optional<std::int64_t> frames;
    std::optional<std::int64_t> lost;
    std::optional<std::int64_t> duplicates;
    std::optional<std::int64_t> reordered;
    std::optional<std::int64_t> restarts;
    std::optional<Nanos> deadline;
    std::optional<std::int64_t> missedDeadlines;
    std::optional<std::int64_t> lateCycles;
    /// Set in the round trip of each one of a group's responders.
    std::optional<std::string> responder;
    std::optional<bool> periodic;
    std::optional<double> periodNs;
    std::optional<bool> periodInferred;
    std::optional<PeriodSource> periodSource;
    std::optional<std::int64_t> framesPerCycle;
    std::optional<Nanos> longestBurst;
    /// Where bursts are of one size: how much longer than usual the slowest of that size took.
    std::optional<Nanos> burstOverrun;
    /// Without a counter: how many frames would fit in its gaps and short bursts.
    std::optional<std::int64_t> gaps;
    std::optional<EarlyStop> earlyStop;
    std::optional<double> fittedPeriodNs;
    std::optional<double> clockOffsetPpm;
    std::optional<Nanos> longestInterval;
    std::optional<std::int64_t> pauses;
    std::optional<Nanos> resolution;
    Statistics statistics;
    /// Only a histogram is behind it, and so many of its samples lie past the last bin.
    bool binned = false;
    std::optional<std::int64_t> overflows;
    /// These two are set in the period deviation of a stream whose sender is in the run.
    std::optional<std::string> stampSource;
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

    bool operator==(const Summary&) const = default;
};

/// The lowest and the highest sample of each short stretch of a long measurement: all that a plot
/// of the whole of it shows. Its fields are those of Samples.
struct Outline {
    double zero = 0;
    Nanos start = 0;
    Nanos step = 1;
    /// Time, frame and value, row after row.
    std::vector<std::int64_t> rows;
    /// Empty if the values are too various.
    std::vector<std::pair<std::int64_t, std::int64_t>> counts;
};

/// What is behind a measurement's figures. Each can show all that the ones before it can.
enum class Backing { summary, histogram, order, times };

struct Measurement {
    std::string name;
    Metric metric = Metric::periodDeviation;
    std::optional<int> interface;
    /// The protocol whose counter was used.
    std::optional<std::string> protocol;
    /// Empty if there are no samples behind the summary, as for a published table.
    std::optional<Recipe> recipe;
    /// With a recipe this is a cache, made by the analysis of that version.
    Summary summary;
    int analysisVersion = 0;
    Role role = Role::cyclic;
    /// What only its source could tell. Analysis never touches these.
    Notices notices;
    /// On its way to the workspace, which does not read it with the run.
    std::shared_ptr<const Outline> outline;

    Adjustment adjustment() const { return recipe ? recipe->adjustment : Adjustment(); }
    Backing backing() const;
    /// Its summary's, and then its own.
    Notices allNotices() const;
    /// It is a period deviation that is measured from frames' times.
    bool hasCycles() const {
        return metric == Metric::periodDeviation && recipe && !recipe->readings;
    }
};

} // namespace takt
