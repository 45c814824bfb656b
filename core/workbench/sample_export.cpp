#include "core/workbench/sample_export.h"

#include "core/workbench/output_file.h"

#include <fmt/format.h>

namespace takt {
namespace {

constexpr std::size_t writeBytes = std::size_t{1} << 20;

} // namespace

std::int64_t exportSamples(const Workbench& workbench, const Picked& picked,
                           const std::string& path, const Progress& progress) {
    if (endingOf(path) != ".csv") {
        throw InputError(fmt::format("Samples are written as CSV. End '{}' in .csv.", path));
    }
    const Measurement& measurement = picked.measurement();
    if (!measurement.recipe) {
        throw InputError(fmt::format("'{}' is a summary without samples.", picked.run.name));
    }
    OutputFile file(path);
    Picked whole = picked;
    Adjustment& adjustment = whole.run.measurements[whole.index].recipe->adjustment;
    const bool warmUp = std::exchange(adjustment.warmUp, {}).has_value();
    std::int64_t firstCounted = 0;
    if (warmUp) {
        adjustment.periodNs = measurement.summary.periodNs;
        firstCounted =
            workbench.load(picked, progress.part(0, 0.1)).samples->track.extent(Samples::frame).min;
    }
    const auto samples = workbench.load(whole, progress.part(0.1, 0.3)).samples;
    const std::string origin = picked.run.origin == Origin::measured
                                   ? ""
                                   : fmt::format(",{}", originKey(picked.run.origin));

    fmt::memory_buffer text;
    const auto out = fmt::appender(text);
    fmt::format_to(out, "time_ns,frame,{}_ns{}{}\n", metricKey(measurement.metric),
                   warmUp ? ",left_out" : "", origin.empty() ? "" : ",origin");
    forEachSample(*samples, progress.part(0.3, 1),
                  [&](Nanos time, std::int64_t frame, std::int64_t value) {
                      const char* mark = frame < firstCounted ? ",yes" : ",no";
                      fmt::format_to(out, "{},{},{}{}{}\n", time, frame, samples->sample(value),
                                     warmUp ? mark : "", origin);
                      if (text.size() >= writeBytes) {
                          file.write({text.data(), text.size()});
                          text.clear();
                      }
                  });
    file.write({text.data(), text.size()});
    file.commit();
    return samples->count();
}

} // namespace takt
