#include "core/import/measure_again.h"

#include "core/import/capture_import.h"
#include "core/import/stream_roles.h"
#include "core/measure/measure.h"
#include "core/measure/streams/probe_measurements.h"
#include "core/measure/threads.h"

#include <algorithm>

namespace takt {
namespace {

/// From this analysis on, a wake-up test has its threads together too.
constexpr int poolingVersion = 2;

bool isOld(const Measurement& each) {
    return each.analysisVersion < analysisVersion;
}

/// Streams that were not periodic by earlier rules may be so now.
void measureOtherStreams(RunData& data, const Progress& progress) {
    std::vector<Measurement>& all = data.run.measurements;
    const Adjustment span = all.empty() ? Adjustment() : all[0].adjustment();
    for (const OtherStream& other : otherStreams(data)) {
        if (std::optional<Measurement> made =
                measureStream(data.tracks, other.track, {}, progress)) {
            made->interface = all.empty() || all[0].interface ? made->interface : std::nullopt;
            readjust(data.tracks, *made, {.warmUp = span.warmUp, .until = span.until}, progress);
            all.push_back(std::move(*made));
        }
    }
    rankStreams(data);
}

} // namespace

bool isStale(const Run& run) {
    return run.origin != Origin::published && std::ranges::any_of(run.measurements, isOld);
}

void measureAgain(RunData& data, const Progress& progress) {
    std::vector<Measurement>& all = data.run.measurements;
    if (!probeStreams(data.tracks).empty()) {
        measureProbeStreams(data, progress);
        return;
    }
    // Without the samples, the old summaries are the better ones.
    const bool whole = !data.run.provenance.samplesDropped;
    const bool threadsPooled = std::ranges::any_of(
        all, [](const Measurement& each) { return each.analysisVersion >= poolingVersion; });
    Steps steps(progress, all.size());
    for (Measurement& each : all) {
        if (whole && each.recipe) {
            summarise(data.tracks, each, steps.next());
        }
        each.analysisVersion = analysisVersion;
    }
    if (whole && std::ranges::all_of(all, [](const Measurement& each) {
            return each.hasCycles() || each.isDerived();
        })) {
        measureOtherStreams(data, progress.silent());
    } else if (whole && !threadsPooled) {
        poolThreads(data, progress.silent());
    }
}

} // namespace takt
