// How Workbench reads a capture as a whole.
#include "core/network/wire.h"
#include "core/store/errors.h"
#include "core/store/workspace.h"
#include "core/workbench/workbench.h"

#include <fmt/core.h>

namespace takt {

std::optional<Network> Workbench::network(Run run, const Progress& progress) const {
    std::optional<Network> found;
    if (isOfCapture(run)) {
        readTracks(run, progress,
                   [&](const Tracks& tracks) { found = networkOf(run, tracks, progress); });
    }
    return found;
}

std::shared_ptr<const Wire> Workbench::wire(Run run, const Progress& progress) const {
    std::shared_ptr<const Wire> made;
    if (isOfCapture(run)) {
        readTracks(run, progress, [&](const Tracks& tracks) {
            if (std::optional<Network> found = networkOf(run, tracks, progress.part(0, 0.3))) {
                made = std::make_shared<Wire>(std::move(*found), tracks, progress.part(0.3, 1));
            }
        });
    }
    if (!made) {
        throw InputError(fmt::format("'{}' is not a capture whose frames have times, so it has no "
                                     "network to show. Open a capture, or watch an interface.",
                                     run.name));
    }
    return made;
}

std::vector<std::optional<std::int64_t>>
Workbench::packetsOf(const Series& series, std::span<const Sample> samples) const {
    std::vector<std::optional<std::int64_t>> packets;
    if (!isOfCapture(series.picked.run)) {
        return packets;
    }
    try {
        const Tracks tracks = existing().tracks(series.picked.run.id.value());
        const TrackReader& track = *tracks.at(series.measurement().recipe.value().track);
        for (const Sample& each : samples) {
            packets.push_back(packetOf(track, each.frame, series.samples->start + each.time));
        }
    } catch (const DamagedChunk&) {
        // Reading the samples has told of it.
        packets.resize(samples.size());
    }
    return packets;
}

} // namespace takt
