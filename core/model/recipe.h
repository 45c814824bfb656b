// How to get a measurement's samples from a run's tracks.
#pragma once

#include "core/model/summary.h"

#include <variant>

namespace takt {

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

/// A part of a frame's way, or of a round trip, in the order in which they are passed.
enum class Stage { wakeup, systemCall, qdisc, driver, wire, network, forward, turnaround, reverse };

/// "system_call"
std::string stageKey(Stage stage);
/// Of a stage of a frame's way. Without a time at the NIC, the wire's takes in the driver's.
std::string stageTitle(Stage stage, bool timedAtNic);
/// Throws InputError for a key that is none of stageKey's.
Stage parseStage(std::string_view key);

/// The intervals between a stream's cycles.
struct CycleRecipe {
    /// The nominal period, if it was given.
    std::optional<double> periodNs;
};

/// Each frame's time minus another of its times.
struct DifferenceRecipe {
    /// The column that is subtracted, and how far its clock is ahead.
    std::string referenceColumn;
    Nanos referenceLead = 0;
    /// The track that has that column, joined on the sequence number, if it is another.
    std::optional<std::size_t> referenceTrack;
    std::optional<Stage> stage;
};

/// A difference for the first reply to each of a client's requests: from the track's responder, or
/// if the track is the client's sends, from all. Each sample stands at the time of its request.
struct ReplyRecipe {
    DifferenceRecipe difference;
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
    /// A histogram's own statistics, which its bins cannot give.
    Statistics statistics;
    std::optional<EarlyStop> earlyStop;
    /// Further tracks that count as one with the recipe's, as a test's threads do.
    std::vector<std::size_t> pooled;
    /// Each is only the largest magnitude of some samples.
    bool ofMagnitudes = false;
    /// Of a line that was taken off the samples.
    std::optional<double> slopePpm;
};

struct Recipe {
    using Kind = std::variant<CycleRecipe, DifferenceRecipe, ReplyRecipe, Readings>;

    std::size_t track = 0;
    /// The column of times that is measured. Empty for readings that have no times.
    std::string timeColumn;
    /// The probe's stream, if the run has its sender's tracks. Loss then comes from its fates.
    std::optional<std::uint64_t> stream;
    std::optional<Nanos> deadline;
    Kind kind;
    Adjustment adjustment;
    /// If its track is derived: the track of the stream that it comes from.
    std::optional<std::size_t> derivedFrom;

    /// Null if it is of another kind.
    template <typename Wanted>
    const Wanted* as() const {
        return std::get_if<Wanted>(&kind);
    }
    template <typename Wanted>
    Wanted* as() {
        return std::get_if<Wanted>(&kind);
    }

    /// Its own, or its replies'. Null for the other kinds.
    const DifferenceRecipe* difference() const;
    std::optional<Stage> stage() const;
};

} // namespace takt
