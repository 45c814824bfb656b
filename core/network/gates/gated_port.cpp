#include "core/network/gates/gated_port.h"

#include "core/analysis/samples/median.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <set>

namespace takt {
namespace {

/// Where PTP does not tell the delay between a port and the tap: 200 m of cable, or a few PHYs.
constexpr Nanos unknownDelay = 1000;

/// Tells a port's two directions apart, where the capture has both on one interface.
class Direction {
public:
    Direction(const Tracks& tracks, const Network& network, const StreamInfo& lead) : lead_(lead) {
        for (const NetworkStream& each : network.streams) {
            const StreamInfo& info = *tracks[each.track]->info().stream;
            if (info.interface == lead.interface && info.source == lead.source &&
                info.destination && info.destination != info.source) {
                receivers_.insert(*info.destination);
            }
        }
    }

    bool isSame(const StreamInfo& info) const {
        return info.interface == lead_.interface && info.outbound == lead_.outbound &&
               !(info.source && receivers_.contains(*info.source));
    }

private:
    const StreamInfo& lead_;
    std::set<std::uint64_t> receivers_;
};

bool isMeant(const GateOptions::Priority& priority, const TrackInfo& info) {
    return priority.probeStream ? info.stream->protocol == probeProtocolName &&
                                      info.stream->identity == priority.probeStream
                                : nameHasAny(info.name, priority.text);
}

bool choosesByName(const GateOptions& options) {
    return !withoutBlankEnds(options.streams).empty();
}

bool isChosen(const NetworkStream& stream, const GateOptions& options) {
    return stream.interface == options.port.value_or(stream.interface) &&
           (!choosesByName(options) || nameHasAny(stream.name, options.streams));
}

const NetworkStream& leadOf(const Network& network, const GateOptions& options) {
    // The busiest leads where only services have a period.
    const auto lead = std::ranges::min_element(network.streams, {}, [&](const NetworkStream& each) {
        return std::pair(!isChosen(each, options), each.role == Role::service);
    });
    if (!isChosen(*lead, options)) {
        throw InputError(
            choosesByName(options)
                ? fmt::format("No stream{} has '{}' in its name.",
                              options.port ? " of that port" : "", singleLine(options.streams))
                : fmt::format(
                      "The capture has no frames on port {}. Its main stream is on port {}.",
                      *options.port, network.streams[0].interface));
    }
    return *lead;
}

void refuseUnusedPriorities(const GateOptions& options,
                            std::span<const GatedPort::Member> members) {
    for (const GateOptions::Priority& given : options.priorities) {
        if (!given.probeStream && std::ranges::none_of(members, [&](const GatedPort::Member& each) {
                return isMeant(given, each.stream.track->info());
            })) {
            throw InputError(fmt::format(
                "No stream of the gated port has '{}' in its name, so that priority is for none.",
                singleLine(given.text)));
        }
    }
}

ClockMap clockMapOf(const TrackReader& track) {
    SpillList<ClockMap::Point> points;
    std::array<std::vector<std::int64_t>, 3> values;
    std::vector<Nanos> intervals;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        for (std::size_t column = 0; column < values.size(); ++column) {
            track.read(chunk, column, values.at(column));
        }
        for (std::size_t row = 0; row < values[0].size(); ++row) {
            points.add({values[0][row], values[1][row], values[2][row]});
            if (chunk == 0 && row > 0) {
                intervals.push_back(wrappingDifference(values[0][row], values[0][row - 1]));
            }
        }
    }
    return {std::move(points), std::max<Nanos>(medianOf(intervals), 1)};
}

} // namespace

GatedPort::GatedPort(const Run& run, const Tracks& tracks, const Network& network,
                     const GateOptions& options, GateCheck& check) {
    const bool byName = choosesByName(options);
    const NetworkStream* const lead = &leadOf(network, options);
    const StreamInfo& leadInfo = *tracks[lead->track]->info().stream;
    const Direction direction(tracks, network, leadInfo);
    linkRate = leadInfo.linkRate;
    resolution = leadInfo.tick.value_or(1);
    for (const NetworkStream& each : network.streams) {
        const TrackInfo& info = tracks[each.track]->info();
        if (!isChosen(each, options) || each.interface != lead->interface ||
            (!byName && !direction.isSame(*info.stream))) {
            check.framesLeftOut += each.frames;
            continue;
        }
        Member& member = members.emplace_back(Member{{.track = tracks[each.track]}, each.track});
        if (const auto given = std::ranges::find_if(
                options.priorities, [&](const auto& one) { return isMeant(one, info); });
            given != options.priorities.end()) {
            member.stream.priority = given->priority;
        }
        if (each.measurement && each.role != Role::service) {
            member.summary = &run.measurements[*each.measurement].summary;
        }
        if (info.stream->preempted) {
            // The least piece, from its start.
            member.stream.length = 1;
            check.notices.push_back(doubt(
                "preempted", info.name + " has preempted frames, so only its frames' starts are "
                                         "judged. To judge the rest alone, choose their streams."));
        }
        if (&each == lead) {
            // Traffic without any jitter would pass for far coarser timestamps than any tap has.
            const Nanos step =
                member.summary != nullptr ? member.summary->resolution.value_or(1) : 1;
            resolution = std::max(resolution, step <= 1000 ? step : 1);
            std::swap(members.front(), members.back());
        }
    }
    refuseUnusedPriorities(options, members);
}

void GatedPort::setClock(const std::shared_ptr<const ClockMap>& clock, Nanos shift,
                         Nanos uncertainty) {
    for (Member& each : members) {
        std::tie(each.stream.clock, each.stream.shift, each.stream.uncertainty) =
            std::tie(clock, shift, uncertainty);
    }
}

bool GatedPort::followPtp(const Tracks& tracks, std::optional<int> domain, const GateRule& rule,
                          GateCheck& check) {
    std::vector<int> domains;
    for (const auto& each : tracks) {
        if (each->info().is(Derived::Kind::networkTime)) {
            domains.push_back(each->info().derived->domain);
        }
    }
    if (domain && std::ranges::count(domains, *domain) == 0) {
        throw InputError(
            fmt::format("The capture has no master's time in PTP domain {}.", *domain));
    }
    if (!domain && domains.size() > 1) {
        check.notices.push_back(
            note("domain_assumed",
                 fmt::format("The capture has the PTP domains {}, and the schedule is taken to "
                             "have the first's time. If not, choose its domain.",
                             fmt::join(domains, ", "))));
    }
    const auto time = std::ranges::find_if(tracks, [&](const auto& each) {
        return each->info().is(Derived::Kind::networkTime) &&
               each->info().derived->domain == domain.value_or(domains[0]);
    });
    const std::size_t syncTrack =
        time != tracks.end() ? (*time)->info().derived->stream.value_or(SIZE_MAX) : SIZE_MAX;
    if (syncTrack >= tracks.size() || !tracks[syncTrack]->info().stream) {
        return false;
    }
    const Derived& derived = *(*time)->info().derived;
    const StreamInfo& sync = *tracks[syncTrack]->info().stream;
    const StreamInfo& own = *members.front().stream.track->info().stream;
    // A Sync's time is that of its delimiter's end, at whatever point the tap timestamps frames.
    Nanos shift = -rule.timeOf(preambleBytes);
    // Hardware keeps to that point only roughly.
    Nanos uncertainty = derived.uncertainty + resolution + rule.timeOf(preambleBytes);
    const bool hasOtherPort = std::ranges::any_of(tracks, [&](const auto& each) {
        return each->info().stream && each->info().stream->interface != sync.interface;
    });
    // Frames from the master's own port take as long to the tap as its Syncs do.
    if (own.interface != sync.interface || own.outbound != sync.outbound ||
        (!hasOtherPort && !own.outbound && own.source != sync.source)) {
        shift += derived.masterDelay.value_or(0) - derived.farDelay.value_or(0);
        if (!derived.masterDelay || !derived.farDelay) {
            uncertainty += unknownDelay;
            check.notices.push_back(
                note("port_delay_unknown",
                     fmt::format("The capture's PTP does not tell the delay from the gated port to "
                                 "the tap, so {} is added to the clock's uncertainty.",
                                 formatDuration(unknownDelay))));
        }
    }
    setClock(std::make_shared<ClockMap>(clockMapOf(**time)), shift, uncertainty);
    return true;
}

} // namespace takt
