#include "core/import/stream_roles.h"

#include "capture/protocols/protocol.h"
#include "core/analysis/cycles/cycle_shape.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

constexpr double mostTimesSlower = 100;
constexpr std::size_t mostNamed = 3;

bool isProbe(const StreamStanding& stream) {
    return stream.info.protocol == probeProtocolName;
}

/// The one that the others are slow or fast against.
const StreamStanding& leadOf(std::span<const StreamStanding> streams) {
    return *std::ranges::max_element(streams, {}, [](const StreamStanding& each) {
        return std::tuple(isProbe(each), each.info.marksCycle, each.periodic,
                          each.info.role == Role::cyclic, each.info.role != Role::load,
                          each.frames);
    });
}

Role roleOf(const StreamStanding& stream, const StreamStanding& lead) {
    if (stream.info.role) {
        return *stream.info.role;
    }
    const bool slow =
        lead.info.role != Role::load && stream.intervalNs > mostTimesSlower * lead.intervalNs;
    return slow ? Role::service : Role::cyclic;
}

/// A period that was given measures every stream, and chatter has nothing to do with it.
bool isChatter(const StreamStanding& stream, const Summary& summary) {
    return !stream.periodic && !stream.info.role &&
           (stream.intervalNs > 2 * *summary.periodNs || stream.intervalNs < *summary.periodNs / 2);
}

/// Of its first and last frames. The track has some.
Extent spanOf(const TrackReader& track) {
    Extent times;
    std::vector<Nanos> values;
    for (const std::size_t chunk : {std::size_t{0}, track.chunkCount() - 1}) {
        track.read(chunk, track.info().columnIndex(columns::time), values);
        std::erase(values, missing);
        std::ranges::for_each(values, [&](Nanos time) { times.add({time, time}); });
    }
    return times;
}

/// Of a stream that should have a cycle, and has no measurement. A slow one may just be short.
std::optional<Notice> doubtAbout(const TrackReader& track, std::optional<Nanos> until) {
    const TrackInfo& info = track.info();
    const std::string frames = formatCount(track.rowCount(), "frame");
    if (track.rowCount() >= Regularity::fewestFrames) {
        return doubt("no_cycle",
                     fmt::format("{} is real-time data, but its {} keep no period, so no limit "
                                 "judges it. Give its period, or filter it out.",
                                 info.name, frames));
    }
    const double period =
        info.stream->declaredPeriodNs.value_or(standingOf(track, nullptr).intervalNs);
    const Extent times = track.rowCount() > 0 ? spanOf(track) : Extent();
    if (times.empty() || !info.stream->captureStart || !info.stream->captureEnd) {
        return std::nullopt;
    }
    const Nanos stop = times.max - *info.stream->captureStart;
    const Nanos length = *info.stream->captureEnd - *info.stream->captureStart;
    if (static_cast<double>(std::min(length, until.value_or(length)) - stop) <=
        pausePeriods * period) {
        return std::nullopt;
    }
    return doubt(notice_codes::stoppedEarly,
                 fmt::format("{} stops at {}, after only {}. If that was meant, filter it out.",
                             info.name, formatDuration(static_cast<double>(stop)), frames));
}

} // namespace

StreamStanding standingOf(const TrackReader& track, const Summary* summary) {
    StreamStanding standing{track.info().stream.value_or(StreamInfo()), track.rowCount(),
                            summary != nullptr && summary->of(&CycleSummary::periodic) == true};
    if (standing.periodic) {
        standing.intervalNs =
            summary->cycles->fittedPeriodNs.value_or(summary->periodNs.value_or(0));
    } else if (standing.frames > 1) {
        const Extent times = spanOf(track);
        standing.intervalNs = times.empty() ? std::numeric_limits<double>::infinity()
                                            : static_cast<double>(times.max - times.min) /
                                                  static_cast<double>(standing.frames - 1);
    } else {
        standing.intervalNs = std::numeric_limits<double>::infinity();
    }
    return standing;
}

std::vector<Ranked> rank(std::span<const StreamStanding> streams) {
    std::vector<Ranked> ranked;
    if (streams.empty()) {
        return ranked;
    }
    const StreamStanding& lead = leadOf(streams);
    for (const StreamStanding& each : streams) {
        ranked.push_back({ranked.size(), roleOf(each, lead)});
    }
    std::ranges::stable_sort(ranked, {}, [&](const Ranked& each) {
        const StreamStanding& stream = streams[each.index];
        return std::tuple(!isProbe(stream), !stream.info.marksCycle, each.role, -stream.frames);
    });
    return ranked;
}

void rankStreams(RunData& data) {
    std::vector<Measurement>& whole = data.run.measurements;
    // What is derived from the streams follows them.
    const std::span all(
        whole.begin(),
        std::ranges::stable_partition(whole, std::not_fn(&Measurement::isDerived)).begin());
    const bool anyPeriodic = std::ranges::any_of(all, [](const Measurement& each) {
        return each.summary.of(&CycleSummary::periodic) == true;
    });
    std::vector<StreamStanding> standings;
    for (const Measurement& each : all) {
        StreamStanding& standing =
            standings.emplace_back(standingOf(*data.tracks.at(each.recipe->track), &each.summary));
        if (anyPeriodic && isChatter(standing, each.summary)) {
            standing.info.role = Role::service;
        }
    }
    std::vector<Measurement> ordered;
    ordered.reserve(all.size());
    for (const auto& [index, role] : rank(standings)) {
        ordered.emplace_back(std::move(all[index])).role = role;
    }
    std::ranges::move(ordered, all.begin());
    noteUnmeasured(data);
}

bool shouldHaveCycle(const StreamInfo& stream) {
    const auto own = std::ranges::find(protocols(), stream.protocol, &Protocol::name);
    return stream.role == Role::cyclic && !stream.neverPeriodic &&
           (own == protocols().end() || !(*own)->mayBeEventDriven);
}

void noteUnmeasured(RunData& data) {
    constexpr std::size_t mostTold = 10;
    const std::vector<OtherStream> others = otherStreams(data);
    Unmeasured& unmeasured = data.run.unmeasured = unmeasuredOf(others);
    const std::vector<Measurement>& all = data.run.measurements;
    for (const OtherStream& other : others) {
        const TrackReader& track = *data.tracks[other.track];
        if (unmeasured.doubts.size() < mostTold && shouldHaveCycle(*track.info().stream)) {
            if (std::optional<Notice> notice =
                    doubtAbout(track, all.empty() ? std::nullopt : all[0].adjustment().until)) {
                unmeasured.doubts.push_back(std::move(*notice));
            }
        }
    }
}

Unmeasured unmeasuredOf(std::span<const OtherStream> streams) {
    Unmeasured unmeasured{std::ssize(streams)};
    for (const OtherStream& each : streams) {
        unmeasured.frames += each.frames;
        if (unmeasured.busiest.size() < mostNamed) {
            unmeasured.busiest.push_back(each.name);
        }
    }
    return unmeasured;
}

} // namespace takt
