#include "core/network/network.h"

#include "core/network/events.h"

#include <array>
#include <cmath>

namespace takt {
namespace {

/// Of a capture in which nothing else stands out.
constexpr std::size_t busiestShown = 12;

bool isCapturedStream(const std::shared_ptr<const TrackReader>& track) {
    const TrackInfo& info = track->info();
    return info.stream && !info.sender && !info.observer && info.findColumn(columns::time);
}

std::vector<NetworkStream> streamsOf(const Run& run, const Tracks& tracks) {
    std::int64_t allFrames = 0;
    for (const auto& track : tracks) {
        allFrames += track->rowCount();
    }
    std::vector<NetworkStream> streams;
    streams.reserve(tracks.size());
    for (const auto& track : tracks) {
        const StreamInfo& info = *track->info().stream;
        const bool busy = track->rowCount() >= std::max<std::int64_t>(100, allFrames / 100);
        const Role role = info.role.value_or(busy ? Role::load : Role::service);
        streams.push_back({.name = track->info().name,
                           .protocol = info.protocol,
                           .track = streams.size(),
                           .role = role,
                           .folded = role == Role::service || (!busy && track->rowCount() < 10),
                           .interface = info.interface,
                           .frames = track->rowCount()});
    }
    for (std::size_t index = 0; index < run.measurements.size(); ++index) {
        // A damaged run may name a track that it lacks.
        if (const Measurement& each = run.measurements[index];
            each.recipe->track < streams.size()) {
            NetworkStream& stream = streams.at(each.recipe->track);
            stream.measurement = index;
            stream.role = each.role;
            stream.folded = each.role == Role::service;
            stream.periodNs = each.summary.periodNs;
        }
    }
    return streams;
}

void sortByStanding(std::vector<NetworkStream>& streams) {
    std::ranges::stable_sort(streams, {}, [](const NetworkStream& each) {
        return std::tuple(each.measurement != 0U, each.folded, each.role,
                          each.measurement.value_or(SIZE_MAX), -each.frames);
    });
}

void unfoldIfAllAreFolded(std::span<NetworkStream> streams) {
    if (std::ranges::all_of(streams, &NetworkStream::folded)) {
        for (NetworkStream& each : streams.first(std::min(streams.size(), busiestShown))) {
            each.folded = streams[0].measurement && !each.measurement;
        }
    }
}

void sortByPlaceInCycle(std::span<NetworkStream> streams) {
    const NetworkStream& main = streams.front();
    const auto end =
        std::find_if(streams.begin() + 1, streams.end(), [](const NetworkStream& each) {
            return each.role != Role::cyclic || !each.periodNs || !each.first;
        });
    if (main.first) {
        std::ranges::stable_sort(streams.begin() + 1, end, {}, [&](const NetworkStream& each) {
            const double turns =
                static_cast<double>(each.first->time - main.first->time) / *each.periodNs;
            // Periods that differ by under 2 % count as one.
            return std::pair(std::round(50 * std::log(*each.periodNs)), turns - std::floor(turns));
        });
    }
}

} // namespace

double NetworkStream::intervalNs() const {
    return periodNs.value_or(first && last && frames > 1
                                 ? static_cast<double>(last->time - first->time) /
                                       static_cast<double>(frames - 1)
                                 : 0);
}

std::string_view eventKey(Event::Kind kind) {
    constexpr std::array keys{"start", "stop",    "loss",      "gap",
                              "pause", "restart", "reordered", "load"};
    return keys.at(static_cast<std::size_t>(kind));
}

bool isOfCapture(const Run& run) {
    return run.provenance.source == Provenance::Source::frames && !run.provenance.pairing &&
           !run.campaign && run.origin != Origin::published && run.state != RunState::running &&
           !run.awaitsAnalysis &&
           std::ranges::all_of(run.measurements, [](const Measurement& each) {
               return each.hasCycles() && !each.recipe->stream && each.summary.cycles &&
                      each.summary.periodNs > 0;
           });
}

std::optional<Network> networkOf(const Run& run, const Tracks& tracks, const Progress& progress) {
    if (!isOfCapture(run) || tracks.empty() || !std::ranges::all_of(tracks, isCapturedStream)) {
        return std::nullopt;
    }
    Network network{.streams = streamsOf(run, tracks)};
    sortByStanding(network.streams);
    unfoldIfAllAreFolded(network.streams);
    Extent times;
    for (NetworkStream& stream : network.streams) {
        progress.throwIfCancelled();
        const TrackReader& track = *tracks[stream.track];
        const StreamInfo& info = *track.info().stream;
        if (info.captureStart && info.captureEnd) {
            times.add({*info.captureStart, *info.captureEnd});
        }
        network.hasLengths |= track.info().findColumn(columns::length).has_value();
        if (stream.measurement || !stream.folded) {
            stream.first = firstFrameFrom(track, missing);
            stream.last = lastFrameOf(track);
        }
        if (stream.first && stream.last) {
            times.add({stream.first->time, stream.last->time});
        }
    }
    if (times.empty()) {
        return std::nullopt;
    }
    network.start = times.min;
    network.length = times.max - times.min;
    sortByPlaceInCycle(network.streams);
    findEvents(network, run, tracks, progress);
    return network;
}

} // namespace takt
