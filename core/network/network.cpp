#include "core/network/network.h"

#include "core/model/text.h"
#include "core/network/events.h"

#include <cmath>
#include <map>

namespace takt {
namespace {

/// Of a capture in which nothing else stands out.
constexpr std::size_t busiestShown = 12;

bool isCapturedStream(const std::shared_ptr<const TrackReader>& track) {
    const TrackInfo& info = track->info();
    return info.derived ||
           (info.stream && !info.sender && !info.observer && info.findColumn(columns::time));
}

std::vector<NetworkStream> streamsOf(const Run& run, const Tracks& tracks) {
    std::int64_t allFrames = 0;
    for (const auto& track : tracks) {
        allFrames += track->info().stream ? track->rowCount() : 0;
    }
    std::vector<NetworkStream> streams;
    streams.reserve(tracks.size());
    std::map<std::size_t, std::size_t> places;
    for (std::size_t position = 0; position < tracks.size(); ++position) {
        const auto& track = tracks[position];
        if (!track->info().stream) {
            continue;
        }
        places[position] = streams.size();
        const StreamInfo& info = *track->info().stream;
        const bool busy = track->rowCount() >= std::max<std::int64_t>(100, allFrames / 100);
        const Role role = info.role.value_or(busy ? Role::load : Role::service);
        streams.push_back({.name = track->info().name,
                           .protocol = info.protocol,
                           .track = position,
                           .role = role,
                           .folded = role == Role::service || (!busy && track->rowCount() < 10),
                           .interface = info.interface,
                           .frames = track->rowCount()});
    }
    for (std::size_t index = 0; index < run.measurements.size(); ++index) {
        // It may be derived, or in a damaged run name a track that is lost.
        if (const Measurement& each = run.measurements[index];
            places.contains(each.recipe->track)) {
            NetworkStream& stream = streams[places[each.recipe->track]];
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

/// Periods that differ by under about 2 % mostly share one.
std::int64_t periodClassOf(double periodNs) {
    return std::llround(50 * std::log(periodNs));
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
            return std::pair(periodClassOf(*each.periodNs), turns - std::floor(turns));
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

std::optional<std::size_t> Network::streamOf(const Measurement& measurement) const {
    const Recipe& recipe = measurement.recipe.value();
    const auto found = std::ranges::find(streams, recipe.derivedFrom.value_or(recipe.track),
                                         &NetworkStream::track);
    return found != streams.end() ? std::optional<std::size_t>(found - streams.begin())
                                  : std::nullopt;
}

bool nameHasAny(const std::string& name, std::string_view texts) {
    const std::string lower = lowerCase(name);
    return std::ranges::any_of(partsOf(texts, ','), [&](std::string_view text) {
        return !text.empty() && lower.find(lowerCase(text)) != std::string::npos;
    });
}

bool isOfCapture(const Run& run) {
    return run.provenance.source == Provenance::Source::frames && !run.provenance.pairing &&
           !run.campaign && run.origin != Origin::published && run.state != RunState::running &&
           !run.awaitsAnalysis &&
           std::ranges::all_of(run.measurements, [](const Measurement& each) {
               return each.isDerived() || (each.hasCycles() && !each.recipe->stream &&
                                           each.summary.cycles && each.summary.periodNs > 0);
           });
}

std::optional<Network> streamsOfCapture(const Run& run, const Tracks& tracks,
                                        const Progress& progress) {
    if (!isOfCapture(run) || tracks.empty() || !std::ranges::all_of(tracks, isCapturedStream)) {
        return std::nullopt;
    }
    Network network{.streams = streamsOf(run, tracks)};
    if (network.streams.empty()) {
        return std::nullopt;
    }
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
    return network;
}

std::optional<Network> networkOf(const Run& run, const Tracks& tracks, const Progress& progress) {
    if (run.provenance.source == Provenance::Source::results) {
        return eventsOfLog(tracks);
    }
    std::optional<Network> network = streamsOfCapture(run, tracks, progress);
    if (network) {
        findEvents(*network, run, tracks, progress);
    }
    return network;
}

} // namespace takt
