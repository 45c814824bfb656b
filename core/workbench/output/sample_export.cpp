#include "core/workbench/output/sample_export.h"

#include "core/tables/round_trip_tables.h"
#include "core/tables/table_text.h"
#include "core/workbench/output/output_file.h"
#include "core/workbench/responders.h"

#include <fmt/format.h>

namespace takt {
namespace {

constexpr std::size_t writeBytes = std::size_t{1} << 20;

std::string headingOf(const Picked& picked, bool timed, bool cut) {
    return fmt::format("{}frame,{}_ns{}{}{}", timed ? "time_ns," : "",
                       metricKey(picked.measurement().metric),
                       isOfAllResponders(picked) ? ",responder" : "", cut ? ",left_out" : "",
                       picked.run.origin == Origin::measured ? "" : ",origin");
}

} // namespace

std::int64_t exportSamples(const Workbench& workbench, const Picked& picked,
                           const std::string& path, const Progress& progress) {
    if (endingOf(path) != ".csv") {
        throw InputError(fmt::format("Samples are written as CSV. End '{}' in .csv.", path));
    }
    const Measurement& measurement = picked.measurement();
    if (measurement.backing() < Backing::order) {
        throw InputError(fmt::format("'{}' has no samples to write. {}", picked.run.name,
                                     whyNotAlong(measurement)));
    }
    const bool timed = measurement.backing() == Backing::times;
    OutputFile file(path);
    Adjustment adjustment = measurement.adjustment();
    const bool cut = adjustment.warmUp || adjustment.until;
    adjustment.warmUp = adjustment.until = std::nullopt;
    Extent counted{std::numeric_limits<std::int64_t>::min(),
                   std::numeric_limits<std::int64_t>::max()};
    if (cut) {
        adjustment.periodNs = measurement.summary.periodNs;
        counted =
            workbench.load(picked, progress.part(0, 0.1)).samples->track.extent(Samples::frame);
    }
    const std::string origin = picked.run.origin == Origin::measured
                                   ? ""
                                   : fmt::format(",{}", originKey(picked.run.origin));

    fmt::memory_buffer text;
    const auto out = fmt::appender(text);
    fmt::format_to(out, "{}\n", headingOf(picked, timed, cut));
    const bool group = isOfAllResponders(picked);
    auto parts = group ? splitByResponder(picked) : std::vector<ResponderPart>{{"", measurement}};
    std::int64_t count = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Progress own = progress.part(0.1, 1).step(index, parts.size());
        const std::string responder = group ? "," + csvCell({parts[index].address}) : "";
        parts[index].measurement.recipe->adjustment = adjustment;
        const auto samples =
            workbench.loadDerived(picked, parts[index].measurement, own.part(0, 0.2)).samples;
        forEachSample(
            *samples, own.part(0.2, 1), [&](Nanos time, std::int64_t frame, std::int64_t value) {
                const char* mark = frame < counted.min || frame > counted.max ? ",yes" : ",no";
                if (timed) {
                    fmt::format_to(out, "{},", time);
                }
                fmt::format_to(out, "{},{}{}{}{}\n", frame, samples->sample(value), responder,
                               cut ? mark : "", origin);
                if (text.size() >= writeBytes) {
                    file.write({text.data(), text.size()});
                    text.clear();
                }
            });
        count += samples->count();
    }
    file.write({text.data(), text.size()});
    file.commit();
    return count;
}

} // namespace takt
