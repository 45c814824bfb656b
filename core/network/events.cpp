#include "core/network/events.h"

#include "core/analysis/cycles/cycle_shape.h"
#include "core/measure/measure.h"
#include "core/network/event_words.h"

#include <cmath>
#include <map>

namespace takt {
namespace {

/// Without a period, a stream needs so many frames for its silence to mean anything.
constexpr std::int64_t fewestOfTraffic = 100;

void addStartAndStop(Network& network, std::size_t index, const Run& run, const Tracks& tracks) {
    const NetworkStream& stream = network.streams[index];
    if (!stream.first || !stream.last || stream.intervalNs() <= 0) {
        return;
    }
    double quiet = pausePeriods * stream.intervalNs();
    const CycleSummary* cycles =
        stream.measurement ? &*run.measurements[*stream.measurement].summary.cycles : nullptr;
    if (cycles != nullptr && cycles->periodic) {
        quiet = std::max(quiet, pausePeriods * cycles->fittedPeriodNs.value_or(0));
    } else if (stream.frames < fewestOfTraffic ||
               tracks[stream.track]->info().stream->neverPeriodic) {
        return;
    } else {
        quiet = std::max(quiet, static_cast<double>(network.length) / 50);
    }
    if (const Nanos time = stream.first->time - network.start; static_cast<double>(time) > quiet) {
        network.events.push_back({EventKind::start, time, stream.first->packet, index});
    }
    if (const Nanos time = stream.last->time - network.start;
        static_cast<double>(network.length - time) > quiet) {
        network.events.push_back({EventKind::stop, time, stream.last->packet, index});
    }
}

bool mayHaveBreaks(const Summary& summary) {
    const CycleSummary& cycles = *summary.cycles;
    // Its missed cycles are then counted by a period that is not its own.
    const bool hasOtherPeriod = std::abs(cycles.frequencyOffsetPpm.value_or(0)) > 10'000;
    // What the user left out is not in the summary.
    return summary.warmUp || summary.until ||
           (cycles.periodic &&
            (summary.lost > 0 || summary.reordered > 0 || cycles.missedInARow != 0 ||
             cycles.pauses > 0 || cycles.restarts > 0 || hasOtherPeriod));
}

/// Keeps the largest breaks of all streams. Their packets are looked up only at the end.
class LargestBreaks {
public:
    void add(const Break& found, std::size_t stream) {
        kept_.push_back({found, stream, ++seen_});
        if (kept_.size() == 2 * mostEvents) {
            prune();
        }
    }

    void addTo(Network& network, const Tracks& tracks) {
        prune();
        network.eventsLeftOut += seen_ - std::ssize(kept_);
        std::ranges::sort(kept_, {}, &Kept::order);
        PacketFinder packets;
        for (const auto& [found, stream, order] : kept_) {
            const TrackReader& track = *tracks[network.streams[stream].track];
            network.events.push_back({found.kind, found.time - network.start,
                                      packets.of(track, found.frame, found.time), stream,
                                      found.count, found.interval});
        }
    }

private:
    struct Kept {
        Break found;
        std::size_t stream = 0;
        std::int64_t order = 0;
    };

    void prune() {
        std::ranges::sort(kept_, {}, [](const Kept& each) {
            const EventKind kind = each.found.kind;
            return std::tuple(kind == EventKind::gap || kind == EventKind::reordered,
                              kind == EventKind::loss, -each.found.count, -each.found.interval,
                              each.order);
        });
        kept_.resize(std::min(kept_.size(), mostEvents));
    }

    std::vector<Kept> kept_;
    std::int64_t seen_ = 0;
};

/// The first so many of each kind, so that a status that flickers cannot hide another.
void addReports(Network& network, const Tracks& tracks) {
    constexpr std::size_t mostOfKind = mostEvents / 4;
    std::map<std::int64_t, std::size_t> streams;
    for (std::size_t index = 0; index < network.streams.size(); ++index) {
        streams[static_cast<std::int64_t>(network.streams[index].track)] = index;
    }
    std::map<EventKind, std::size_t> counts;
    forEachReport(tracks, [&](const Reported& each) {
        if (!isKnownReport(each.kind) || each.time < network.start ||
            ++counts[each.kind] > mostOfKind) {
            ++network.eventsLeftOut;
            return;
        }
        const auto stream = streams.find(each.track);
        network.events.push_back(
            {.kind = each.kind,
             .time = each.time - network.start,
             .packet = each.packet != missing ? std::optional(each.packet) : std::nullopt,
             .stream = stream != streams.end() ? std::optional(stream->second) : std::nullopt,
             .report = each});
    });
}

} // namespace

std::optional<Network> eventsOfLog(const Tracks& tracks) {
    if (std::ranges::none_of(
            tracks, [](const auto& each) { return each->info().is(Derived::Kind::reports); })) {
        return std::nullopt;
    }
    // Its times stay as the log has them, since the machine started.
    Network log{.isLog = true};
    addReports(log, tracks);
    std::ranges::stable_sort(log.events, {}, &Event::time);
    return log;
}

void findEvents(Network& network, const Run& run, const Tracks& tracks, const Progress& progress) {
    LargestBreaks largest;
    for (std::size_t index = 0; index < network.streams.size(); ++index) {
        addStartAndStop(network, index, run, tracks);
        const std::optional<std::size_t> place = network.streams[index].measurement;
        if (!place || !mayHaveBreaks(run.measurements[*place].summary)) {
            continue;
        }
        Recipe whole = *run.measurements[*place].recipe;
        whole.adjustment = {.periodNs = whole.adjustment.periodNs};
        const Progress step = progress.part(0, 0.8).step(index, network.streams.size());
        const Measured measured = measure(tracks, Metric::periodDeviation, whole, step);
        if (measured.samples.breaks && measured.summary.cycles->periodic) {
            for (const Break found : measured.samples.breaks->all) {
                largest.add(found, index);
            }
        }
    }
    if (network.hasLengths) {
        std::ranges::copy(loadJumpsOf(network, tracks, progress.part(0.8, 1)),
                          std::back_inserter(network.events));
    }
    largest.addTo(network, tracks);
    addReports(network, tracks);
    if (const auto limit = std::ranges::find(network.events, EventKind::streamLimit, &Event::kind);
        limit != network.events.end()) {
        // A jump is told by the load on both sides of it.
        const Nanos knownUntil = *(network.incompleteFrom = limit->time) - network.length / 32;
        std::erase_if(network.events, [&](const Event& each) {
            return each.kind == EventKind::load && each.time > knownUntil;
        });
    }
    std::ranges::stable_sort(network.events, {}, &Event::time);
}

} // namespace takt
