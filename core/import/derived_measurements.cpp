#include "core/import/derived_measurements.h"

#include "core/measure/measure.h"
#include "core/network/ptp/ptp.h"

namespace takt {
namespace {

void addDerived(RunData& data, DerivedSamples samples, const ImportOptions& options,
                const Progress& progress) {
    const std::size_t source = *samples.track->info().derived->stream;
    if (source >= data.tracks.size() || !data.tracks[source]->info().stream ||
        samples.track->rowCount() == 0) {
        return;
    }
    const StreamInfo& stream = *data.tracks[source]->info().stream;
    Recipe recipe{.track = data.tracks.size(),
                  .timeColumn = std::string(columns::time),
                  .kind = samples.readings,
                  .derivedFrom = source};
    if (samples.metric == Metric::periodDeviation) {
        recipe.kind = CycleRecipe{options.periodNs};
    } else if (options.deadlineNs && samples.metric == Metric::responseTime) {
        recipe.deadline = static_cast<Nanos>(*options.deadlineNs);
    }
    Measurement measurement{.name = samples.track->info().name,
                            .metric = samples.metric,
                            .interface = stream.interface,
                            .recipe = std::move(recipe),
                            .role =
                                traitsOf(samples.metric).isOfFrames ? Role::cyclic : Role::service,
                            .notices = std::move(samples.notices)};
    data.tracks.push_back(samples.track);
    summarise(data.tracks, measurement, progress);
    if (constexpr double shortestFrameNs = 576;
        samples.metric == Metric::responseTime && !stream.tapTimestamped &&
        measurement.summary.statistics.min < shortestFrameNs) {
        measurement.notices.push_back(
            note("answered_too_soon",
                 "Some answers follow their requests sooner than a frame lasts at 1 Gbit/s. Such "
                 "timestamps are usually a host's, which took in both frames at once."));
    }
    if (measurement.summary.of(&CycleSummary::periodic) == false) {
        data.tracks.pop_back();
    } else {
        data.run.measurements.push_back(std::move(measurement));
    }
}

} // namespace

void addFindings(RunData& data, Findings findings, const ImportOptions& options,
                 const Progress& progress) {
    const Tracks networkTimes =
        followPtp(findings, data.tracks, data.run.notices, progress.silent());
    for (std::size_t index = 0; index < findings.samples.size(); ++index) {
        addDerived(data, std::move(findings.samples[index]), options,
                   progress.step(index, findings.samples.size()));
    }
    std::ranges::copy(networkTimes, std::back_inserter(data.tracks));
    if (!findings.reports.empty()) {
        data.tracks.push_back(trackOfReports(findings.reports));
    }
}

} // namespace takt
