// How Workbench reads a capture as a whole.
#include "core/measure/streams/stream_tracks.h"
#include "core/model/units.h"
#include "core/network/wire.h"
#include "core/store/errors.h"
#include "core/store/workspace.h"
#include "core/workbench/workbench.h"

#include <fmt/core.h>

namespace takt {

std::optional<Network> Workbench::network(Run run, const Progress& progress) const {
    std::optional<Network> found;
    if (isOfCapture(run) || run.provenance.source == Provenance::Source::results) {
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

std::shared_ptr<const GateCheck> Workbench::gates(Run run, const KeyValues& options,
                                                  const Progress& progress) const {
    const GateOptions parsed = gateOptionsOf(options);
    std::shared_ptr<const GateCheck> check;
    readTracks(run, progress, [&](const Tracks& tracks) {
        check = std::make_shared<GateCheck>(checkGates(run, tracks, parsed, progress));
    });
    return check;
}

KeyValues Workbench::gateOptionsOfPlan(const Run& run) const {
    constexpr std::string_view queueKey = "qdisc.queue";
    const std::vector<StreamTracks> streams = probeStreams(existing().tracks(run.id.value()));
    const std::string device = streams.empty() ? "" : streams[0].stream.device;
    std::string schedule;
    for (const Setting& each : run.settings) {
        if (each.scope == device && each.before && each.key == "qdisc.root") {
            schedule.insert(0, fmt::format("qdisc root {}\n", *each.before));
        } else if (each.scope == device && each.before && each.key.starts_with(queueKey)) {
            schedule += fmt::format("qdisc parent 100:{:x} {}\n",
                                    wholeNumber(each.key.substr(queueKey.size())).value_or(0) + 1,
                                    *each.before);
        }
    }
    KeyValues options{{"schedule", schedule}};
    try {
        parseSchedule(schedule);
    } catch (const InputError&) {
        throw InputError(fmt::format(
            "'{}' was not made by a plan with taprio or cbs, so it has no schedule.", run.name));
    }
    if (const std::optional<std::int64_t> megabits = run.settings.number(device, "speed");
        megabits > 0) {
        options["rate"] = fmt::format("{}Mbit", *megabits);
    }
    for (const StreamTracks& own : streams) {
        const std::optional<std::int64_t> priority =
            run.settings.number(own.stream.name, "priority");
        if (priority && own.stream.device == device) {
            std::string& all = options["priority"];
            all +=
                fmt::format("{}probe {:016x}={}", all.empty() ? "" : ",", own.stream.id, *priority);
        }
    }
    return options;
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
        PacketFinder finder;
        for (const Sample& each : samples) {
            packets.push_back(finder.of(track, each.frame, series.samples->start + each.time));
        }
    } catch (const DamagedChunk&) {
        // Reading the samples has told of it.
        packets.resize(samples.size());
    }
    return packets;
}

} // namespace takt
