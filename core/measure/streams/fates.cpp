#include "core/measure/streams/fates.h"

#include "core/analysis/samples/lookup.h"
#include "core/measure/streams/planned_gate.h"
#include "core/model/constants.h"
#include "core/model/text.h"

#include <fmt/format.h>

#include <cmath>

namespace takt {
namespace {

// The `reason` column of a probe's drops.
constexpr std::int64_t invalidParam = 1;
constexpr std::int64_t missed = 2;

template <typename Visit>
void forEachPair(const TrackReader& track, std::string_view first, std::string_view second,
                 Visit visit) {
    std::vector<std::int64_t> firsts;
    std::vector<std::int64_t> seconds;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        track.read(chunk, track.info().columnIndex(first), firsts);
        if (second == first) {
            seconds = firsts;
        } else {
            track.read(chunk, track.info().columnIndex(second), seconds);
        }
        for (std::size_t row = 0; row < firsts.size(); ++row) {
            visit(firsts[row], seconds[row]);
        }
    }
}

void countAgainstGate(const PlannedGate& gate, Fates& fates) {
    GateCounts counts;
    judgeFrames(gate.rule, gate.stream, {}, [&](std::span<const GatedFrame> frames) {
        for (const GatedFrame& frame : frames) {
            // One that lacks its timestamp has a fate of its own.
            if (frame.time != missing) {
                countInto(counts, frame.outcome);
            }
        }
    });
    fates.outsideGate = counts.violations;
    fates.nearGateEdge = counts.uncertain;
    fates.missedWindows = counts.missedWindows;
}

/// Of the frames that came late to etf, those that the kernel had held back for an answer to ARP.
/// Only that lets a frame enter the qdisc after the next one has been sent.
SequenceSet heldForNeighbour(const Tracks& tracks, const StreamTracks& own,
                             const SequenceSet& late) {
    if (late.size() == 0) {
        return late;
    }
    Lookup queuedAt(*tracks[own.queued.value()], "software");
    SpillList<SequenceSet::Range> overtaken;
    forEachPair(*tracks[own.sends.value()], columns::sequence, "sent",
                [&](std::int64_t sequence, Nanos sent) {
                    const Nanos before = sequence > 0 && sequence < own.stream.count
                                             ? queuedAt.find(sequence - 1)
                                             : missing;
                    if (before != missing && sent != missing &&
                        wrappingDifference(before, -own.stream.taiOffset) > sent) {
                        overtaken.add({sequence - 1, sequence});
                    }
                });
    const SequenceSet lateAndOvertaken = SequenceSet(std::move(overtaken)) & late;
    SpillList<SequenceSet::Range> withNext;
    for (const SequenceSet::Range range : lateAndOvertaken.ranges()) {
        withNext.add({range.first, range.end + 1});
    }
    return SequenceSet(std::move(withNext)) & late;
}

/// With nothing at the far end: the frames that the driver, which timestamps every frame, never
/// got. One that was still in a qdisc at the end may have left after it.
SequenceSet neverAtDriver(const Tracks& tracks, const StreamTracks& own,
                          const SequenceSet& dropped) {
    const std::int64_t count = own.stream.count;
    const SequenceSet sent = cyclesIn(tracks, own.sends, count);
    const SequenceSet timestamped = cyclesIn(tracks, own.timestamps, count);
    const bool wholeRecord = own.stream.attempted == sent.size() + own.stream.warmUp;
    if (!wholeRecord || timestamped.size() == 0) {
        return {};
    }
    const SequenceSet stillQueued = cyclesIn(tracks, own.queued, count) - timestamped.hull();
    return sent - dropped - timestamped - cyclesIn(tracks, own.hardware, count) - stillQueued;
}

} // namespace

SequenceSet cyclesIn(const Tracks& tracks, std::optional<std::size_t> position, std::int64_t count,
                     std::optional<std::int64_t> reason) {
    SpillList<SequenceSet::Range> ranges;
    SequenceSet::Range open{};
    if (position) {
        forEachPair(*tracks[*position], columns::sequence, reason ? "reason" : columns::sequence,
                    [&](std::int64_t sequence, std::int64_t found) {
                        if (sequence < 0 || sequence >= count || reason.value_or(found) != found) {
                            return;
                        }
                        if (open.end != sequence) {
                            ranges.add(open);
                            open = {sequence, sequence};
                        }
                        ++open.end;
                    });
    }
    ranges.add(open);
    return SequenceSet(std::move(ranges));
}

std::optional<Nanos> timescaleLead(double usualDifferenceNs, const ProbeStream& stream) {
    constexpr Nanos leapSeconds = usualTaiOffset * nanosPerSecond;
    for (const Nanos lead :
         {Nanos{0}, stream.taiOffset, -stream.taiOffset, leapSeconds, -leapSeconds}) {
        if (std::abs(usualDifferenceNs + static_cast<double>(lead)) < 0.5 * nanosPerSecond) {
            return lead;
        }
    }
    return std::nullopt;
}

Fates fatesOf(const Tracks& tracks, const StreamTracks& own,
              std::optional<std::size_t> observation) {
    const std::int64_t count = own.stream.count;
    const SequenceSet seen = cyclesIn(tracks, observation, count);
    // A frame can be reported twice: by the qdisc, and by the call that sent it.
    const SequenceSet dropped = cyclesIn(tracks, own.drops, count) - seen;
    const SequenceSet late = cyclesIn(tracks, own.drops, count, invalidParam) - seen;
    const SequenceSet expired = cyclesIn(tracks, own.drops, count, missed) - seen - late;
    Fates fates{.onWire = seen.size(),
                .droppedLate = late.size(),
                .droppedExpired = expired.size(),
                .refused = dropped.size() - late.size() - expired.size(),
                .notAttempted =
                    count - std::max(own.stream.attempted.value_or(count), own.stream.warmUp)};
    SequenceSet neverLeft;
    if (observation) {
        const Observer& observer = *tracks[*observation]->info().observer;
        SequenceSet unseen = cyclesIn(tracks, own.sends, count) - seen - dropped;
        unseen = observer.throughout ? unseen : unseen & seen.hull();
        const SequenceSet timestamped = cyclesIn(tracks, own.timestamps, count);
        if (!own.stream.attempted) {
            // The probe was cut off, perhaps before it had read the report of a drop.
            unseen = unseen & timestamped.hull();
        }
        fates.notSeen = unseen.size();
        fates.captureDrops = observer.drops;
        // Frames that arrived without a timestamp show that a missing timestamp proves nothing.
        if (own.timestamps && (seen - timestamped).size() == 0) {
            neverLeft = unseen - timestamped;
            fates.neverLeft = neverLeft.size();
        }
        // Only a frame that is known to have left can be known to be lost on the wire.
        const std::int64_t left = (unseen & timestamped).size();
        if (fates.notSeen == fates.neverLeft.value_or(0) ||
            (observer.drops && (fates.neverLeft || left > 0))) {
            fates.lostOnWire = std::max<std::int64_t>(0, left - observer.drops.value_or(0));
        }
    } else if (own.queued) {
        neverLeft = neverAtDriver(tracks, own, dropped);
        fates.notSeen = neverLeft.size();
        fates.neverLeft = fates.notSeen > 0 ? std::optional(fates.notSeen) : std::nullopt;
    }
    if (own.queued && own.sends) {
        fates.lateForNeighbour = heldForNeighbour(tracks, own, late).size();
        fates.noNeighbour =
            (neverLeft - cyclesIn(tracks, own.queued, count)).size() + *fates.lateForNeighbour;
    }
    fates.unknown = count - own.stream.warmUp - fates.notAttempted - fates.attempted();
    if (const std::optional<PlannedGate> gate = plannedGateOf(tracks, own, observation)) {
        countAgainstGate(*gate, fates);
    }
    return fates;
}

Notices noticesOf(const Fates& fates, bool withSendersSide) {
    Notices notices;
    const auto warn = [&](std::optional<std::int64_t> count, const char* code,
                          std::string_view words, Notice::Effect effect = Notice::Effect::note) {
        if (count.value_or(0) > 0) {
            notices.push_back(
                {code, effect, fmt::format("{} {}", formatCount(*count, "frame"), words)});
        }
    };
    // The same outage makes frames late, fills the socket and empties the neighbour's queue.
    const std::int64_t heldLate = fates.lateForNeighbour.value_or(0);
    const std::int64_t heldBack = fates.noNeighbour.value_or(0) - heldLate;
    if (withSendersSide) {
        warn(fates.noNeighbour, "no_neighbour",
             "never left, as the link was down or the neighbour had not answered ARP. Check the "
             "cable and `ip neigh`, or give the neighbour a permanent entry.");
        warn(fates.droppedLate - heldLate, "dropped_late",
             "dropped by the sender's etf, as too late. Raise the margin.");
        warn(fates.droppedExpired, "dropped_expired",
             "dropped by the sender's etf, as expired. Raise its delta.");
        warn(fates.refused, "refused",
             "refused by the sender's socket: its queue was full, or its link down.");
        warn(fates.neverLeft.value_or(0) - heldBack, "never_left",
             fates.noNeighbour
                 ? "never reached the sender's driver, with no drop reported: a qdisc discarded "
                   "them (`tc -s qdisc`), or the link was down."
                 : "never reached the sender's driver, with no drop reported: a qdisc discarded "
                   "them (`tc -s qdisc`), or the neighbour did not answer (`ip neigh`).");
        warn(fates.outsideGate, "outside_gate", "left outside the gate of the schedule.");
        warn(fates.missedWindows, "missed_windows",
             "missed their window, and left in a later one.");
    }
    warn(fates.captureDrops, "capture_drops",
         "dropped by the capture itself, which could not keep up.");
    warn(fates.lostOnWire, "lost_on_wire",
         fates.captureDrops > 0 ? "or more lost on the wire." : "lost on the wire.");
    warn(fates.notSeen - fates.neverLeft.value_or(0) - fates.lostOnWire.value_or(0) -
             fates.captureDrops.value_or(0),
         "not_seen",
         fates.captureDrops
             ? "sent but not seen. Without send timestamps, nothing shows whether they left."
             : "sent but not seen. The capture does not say whether it dropped any itself.");
    if (fates.onWire > 0) {
        warn(fates.unknown, "fate_unknown",
             "may or may not have arrived: the records do not cover the whole run, "
             "and its worst sample may be missing. Let it run to its end, and capture from before "
             "its start until after that.",
             Notice::Effect::doubt);
    }
    return notices;
}

} // namespace takt
