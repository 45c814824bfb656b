#include "core/import/measure_again.h"

#include "core/analysis/measure.h"
#include "core/import/probe_measurements.h"

#include <algorithm>

namespace takt {
namespace {

bool isOld(const Measurement& each) {
    return each.recipe && each.analysisVersion < analysisVersion;
}

} // namespace

bool isStale(const Run& run) {
    return std::ranges::any_of(run.measurements, isOld);
}

void measureAgain(RunData& data) {
    if (!probeStreams(data.tracks).empty()) {
        measureProbeStreams(data);
    }
    for (Measurement& each : data.run.measurements) {
        if (isOld(each)) {
            summarise(data.tracks, each);
        }
    }
}

} // namespace takt
