#include "core/monitor/run_digest.h"

#include "core/measure/streams/probe_measurements.h"

#include <fmt/core.h>

namespace takt {

const Round* roundOf(const Run& run) {
    return run.campaign && run.campaign->round ? &*run.campaign->round : nullptr;
}

std::optional<Measurement> monitoredOf(const Run& run, const Tracks& tracks) {
    if (!run.measurements.empty()) {
        return run.measurements[0].backing() == Backing::times ? std::optional(run.measurements[0])
                                                               : std::nullopt;
    }
    const std::vector<StreamTracks> streams = probeStreams(tracks);
    return run.state == RunState::running && !streams.empty() &&
                   (streams[0].sends || streams[0].wakeups)
               ? std::optional(mainMeasurement(tracks, streams[0]))
               : std::nullopt;
}

Digest digestAfresh(const Run& run, const Measurement& monitored, const Tracks& tracks,
                    const Progress& progress) {
    Nanos began = run.created;
    const Samples samples = measure(tracks, monitored.metric, *monitored.recipe, progress).samples;
    std::vector<CounterCurve> counters = counterCurves(run, tracks, samples.start);
    if (const std::vector<StreamTracks> streams = probeStreams(tracks); !streams.empty()) {
        const ProbeStream& stream = streams[0].stream;
        began += static_cast<Nanos>(stream.periodNs * static_cast<double>(stream.warmUp));
        std::erase_if(counters,
                      [&](const CounterCurve& each) { return each.device != stream.device; });
    }
    return digestOf(samples, !isLatency(monitored.metric), began, counters, progress);
}

std::string leftOut(const Run& run, const DamagedChunk& damage) {
    return fmt::format("{} Run {} is left out of the history.", damage.what(), number(*run.id));
}

} // namespace takt
