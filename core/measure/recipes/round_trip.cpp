#include "core/measure/recipes/round_trip.h"

#include "core/analysis/samples/lookup.h"
#include "core/analysis/samples/recent_numbers.h"
#include "core/analysis/samples/resolution_finder.h"
#include "core/analysis/samples/statistics.h"
#include "core/measure/streams/fates.h"

#include <algorithm>
#include <cmath>

namespace takt {
namespace {

/// One chunk of replies at a time, by column name.
class Rows {
public:
    Rows(const TrackReader& track, std::size_t chunk) : track_(track), chunk_(chunk) {}

    std::vector<std::int64_t> column(std::string_view name) const {
        std::vector<std::int64_t> values;
        track_.read(chunk_, track_.info().columnIndex(name), values);
        return values;
    }

private:
    const TrackReader& track_;
    std::size_t chunk_;
};

class ReplyWalk {
public:
    ReplyWalk(const Tracks& tracks, const StreamTracks& own, const Recipe& recipe,
              Measured& measured)
        : recipe_(recipe), difference_(std::get<ReplyRecipe>(recipe.kind).difference),
          summary_(measured.summary), writer_(measured.samples), sent_(*tracks[*own.sends], "sent"),
          intended_(*tracks[*own.sends], columns::intended), count_(own.stream.count) {
        if (difference_.referenceTrack) {
            reference_.emplace(*tracks.at(*difference_.referenceTrack),
                               difference_.referenceColumn);
        }
    }

    void walk(const TrackReader& replies, const Progress& progress) {
        RecentNumbers answered;
        for (std::size_t chunk = 0; chunk < replies.chunkCount(); ++chunk) {
            progress.report(chunk, replies.chunkCount());
            const Rows rows(replies, chunk);
            const std::vector<std::int64_t> sequences = rows.column(columns::sequence);
            const std::vector<Nanos> times = rows.column(recipe_.timeColumn);
            const std::vector<Nanos> references = referencesOf(rows, sequences);
            for (std::size_t row = 0; row < times.size(); ++row) {
                if (sequences[row] < 0 || sequences[row] >= count_) {
                    continue;
                }
                const RecentNumbers::Arrival arrival = answered.add(sequences[row]);
                duplicates += arrival == RecentNumbers::Arrival::duplicate ? 1 : 0;
                reordered += arrival == RecentNumbers::Arrival::reordered ? 1 : 0;
                if (arrival != RecentNumbers::Arrival::duplicate) {
                    take(sequences[row], times[row], references[row]);
                }
            }
        }
    }

    void finish() {
        writer_.finish();
        summary_.resolution = resolution_.step();
    }

    std::int64_t duplicates = 0;
    std::int64_t reordered = 0;
    std::int64_t missedDeadlines = 0;
    std::int64_t lateCycles = 0;

private:
    std::vector<Nanos> referencesOf(const Rows& rows, std::vector<std::int64_t> values) {
        if (!reference_) {
            return rows.column(difference_.referenceColumn);
        }
        for (std::int64_t& value : values) {
            value = reference_->find(value);
        }
        if (difference_.stage == Stage::network) {
            const std::vector<Nanos> in = rows.column("echo_received");
            const std::vector<Nanos> out = rows.column("echo_sent");
            for (std::size_t row = 0; row < values.size(); ++row) {
                const bool known =
                    values[row] != missing && in[row] != missing && out[row] != missing;
                values[row] =
                    known ? usableTime(Int128{values[row]} + out[row] - in[row]) : missing;
            }
        }
        return values;
    }

    void take(std::int64_t sequence, Nanos time, Nanos reference) {
        const Nanos sent = sent_.find(sequence);
        if (time == missing || reference == missing || sent == missing) {
            return;
        }
        const Nanos value = wrappingDifference(time - reference, -difference_.referenceLead);
        writer_.add(sent, sequence + 1, value);
        if (previous_ != missing) {
            resolution_.add(time - previous_);
        }
        previous_ = time;
        if (recipe_.deadline) {
            missedDeadlines += value > *recipe_.deadline ? 1 : 0;
            lateCycles += Int128{time} - intended_.find(sequence) > *recipe_.deadline ? 1 : 0;
        }
    }

    const Recipe& recipe_;
    const DifferenceRecipe& difference_;
    Summary& summary_;
    SampleWriter writer_;
    Lookup sent_;
    Lookup intended_;
    std::optional<Lookup> reference_;
    std::int64_t count_;
    ResolutionFinder resolution_;
    Nanos previous_ = missing;
};

/// Those whose replies the records would have. A client that was cut off had not yet waited for
/// the replies of its last second.
SequenceSet awaitedRequests(const Tracks& tracks, const StreamTracks& own) {
    const ProbeStream& stream = own.stream;
    SequenceSet sent = cyclesIn(tracks, own.sends, stream.count);
    if (stream.attempted) {
        return sent;
    }
    const auto lastSecond = static_cast<std::int64_t>(std::ceil(nanosPerSecond / stream.periodNs));
    return sent & SequenceSet(SequenceSet::Range{0, sent.end() - lastSecond});
}

} // namespace

Measured measureReplies(const Tracks& tracks, Metric metric, const Recipe& recipe,
                        const Progress& progress) {
    const StreamTracks own = probeStream(tracks, recipe.stream.value());
    const TrackReader& sends = *tracks[own.sends.value()];
    const bool ofAll = recipe.track == own.sends;
    std::vector<std::size_t> responders = ofAll ? own.replies : std::vector{recipe.track};
    std::erase_if(responders, [&](std::size_t position) {
        return ofAll && tracks[position]->info().responder->unexpected;
    });
    const SequenceSet awaited = awaitedRequests(tracks, own);
    const std::int64_t unheard = ofAll ? own.unheardResponders() : 0;

    Measured measured;
    Summary& summary = measured.summary;
    ReplyWalk walk(tracks, own, recipe, measured);
    std::int64_t lost = unheard * awaited.size();
    for (std::size_t index = 0; index < responders.size(); ++index) {
        const TrackReader& replies = *tracks.at(responders[index]);
        walk.walk(replies, progress.step(index, responders.size()));
        lost += (awaited - cyclesIn(tracks, responders[index], own.stream.count)).size();
    }
    walk.finish();
    if (sends.rowCount() > 0) {
        measured.samples.start = std::max<Nanos>(0, Rows(sends, 0).column("sent").front());
    }
    summary.frames = sends.rowCount() * (std::ssize(responders) + unheard);
    summary.lost = own.stream.overrun ? std::nullopt : std::optional(lost);
    summary.duplicates = walk.duplicates;
    summary.reordered = walk.reordered;
    summary.periodNs = own.stream.periodNs;
    ReplySummary& part = summary.replies.emplace();
    part.group = own.stream.exchange.value().group;
    summary.statistics = statistics(measured.samples, progress);
    if (recipe.deadline) {
        summary.deadline = recipe.deadline;
        summary.missedDeadlines = walk.missedDeadlines;
        part.lateCycles = walk.lateCycles;
    }
    if (metric == Metric::roundTrip && !ofAll && part.group) {
        part.responder = tracks[recipe.track]->info().responder.value().address;
    }
    return measured;
}

} // namespace takt
