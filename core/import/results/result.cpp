#include "core/import/results/result.h"

#include "core/import/capture_import.h"
#include "core/import/scanning.h"
#include "core/measure/measure.h"
#include "core/measure/verdict/clock_check.h"
#include "core/model/spill/spill_sort.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <cmath>

namespace takt {
namespace {

constexpr std::int64_t mostBinnedSamples = 100'000'000'000;
constexpr std::int64_t mostBinnedInFile = 10 * mostBinnedSamples;

std::shared_ptr<GrowingTrack> trackOf(const std::string& name,
                                      std::vector<std::string_view> names) {
    return std::make_shared<GrowingTrack>(
        TrackInfo{.name = name, .clock = "capture", .columns = {names.begin(), names.end()}});
}

std::shared_ptr<GrowingTrack> binTrack(const ToolResult& result, const Run& run) {
    const auto track = trackOf(result.name, {columns::value, columns::count});
    Int128 all = result.readings.overflows;
    for (const auto& [value, count] : result.bins) {
        if (count > 0) {
            track->append({value, count});
            all += count;
        }
    }
    Int128 inFile = all;
    for (const Measurement& earlier : run.measurements) {
        inFile += earlier.summary.statistics.count.value_or(0);
    }
    if (all > mostBinnedSamples || inFile > mostBinnedInFile) {
        throw InputError(fmt::format("A histogram may hold at most {} samples, and a file {}.",
                                     formatCount(mostBinnedSamples),
                                     formatCount(mostBinnedInFile)));
    }
    return track;
}

std::shared_ptr<GrowingTrack> rowTrack(ToolResult& result, bool timed) {
    sortBy(result.rows, [](const ToolResult::Row& row) { return std::pair(row.time, row.frame); });
    if (timed && !std::ranges::is_sorted(result.rows, {}, &ToolResult::Row::frame)) {
        // Both are axes, and must rise together.
        result.rows.rewrite(
            [frame = std::int64_t{0}](ToolResult::Row& row) mutable { row.frame = ++frame; });
    }
    const auto track = timed ? trackOf(result.name, {columns::frame, columns::value, columns::time})
                             : trackOf(result.name, {columns::frame, columns::value});
    for (const ToolResult::Row row : result.rows) {
        track->append(std::span<const std::int64_t>(std::array{row.frame, row.value, row.time})
                          .first(timed ? 3 : 2));
    }
    return track;
}

void require(bool truth, const ToolResult& result, const char* fault) {
    if (!truth) {
        throw InputError(fmt::format("'{}' cannot be right: {}.", singleLine(result.name), fault));
    }
}

/// Analysis trusts what it is given, and a file may say anything.
void refuseTheImpossible(const ToolResult& result) {
    const Readings& readings = result.readings;
    const Statistics& own = readings.statistics;
    for (const std::optional<std::int64_t>& count :
         {readings.frames, readings.lost, readings.duplicates, readings.reordered, own.count}) {
        require(count.value_or(0) >= 0, result,
                "its counts are negative, or contradict each other");
    }
    constexpr const char* tooLarge = "it has a time of over 146 years";
    for (const std::optional<double>& statistic : {own.min, own.mean, own.max}) {
        require(std::abs(statistic.value_or(0)) < static_cast<double>(largestNumber), result,
                tooLarge);
    }
    for (const ToolResult::Row row : result.rows) {
        require(std::abs(row.value) <= largestNumber, result, tooLarge);
    }
}

Summary summaryOf(const Readings& readings) {
    Summary summary{.frames = readings.frames,
                    .lost = readings.lost,
                    .duplicates = readings.duplicates,
                    .reordered = readings.reordered,
                    .statistics = readings.statistics};
    summary.statistics.range = *summary.statistics.max - summary.statistics.min.value();
    return summary;
}

} // namespace

void addResult(RunData& data, ToolResult result, const ImportOptions& options,
               const Progress& progress) {
    refuseTheImpossible(result);
    Measurement measurement{.name = result.name,
                            .metric = result.metric,
                            .interface = result.interface,
                            .protocol = result.protocol,
                            .analysisVersion = analysisVersion};
    const Readings& readings = result.readings;
    if (result.rows.empty() && !readings.binned && readings.statistics.min &&
        readings.statistics.max) {
        measurement.summary = summaryOf(readings);
        measurement.summary.notices = clockNotices(measurement, {});
    } else {
        const bool timed = !result.rows.empty() && result.rows.front().time != missing;
        measurement.recipe = {.track = data.tracks.size(),
                              .timeColumn = std::string(timed ? columns::time : ""),
                              .kind = readings};
        if (options.deadlineNs && isLatency(result.metric)) {
            measurement.recipe->deadline = static_cast<Nanos>(*options.deadlineNs);
        }
        data.tracks.push_back(readings.binned ? binTrack(result, data.run)
                                              : rowTrack(result, timed));
        summarise(data.tracks, measurement, progress);
    }
    require(measurement.summary.statistics.range.value_or(0) >= 0, result,
            "its maximum is below its minimum");
    measurement.notices = std::move(result.notices);
    data.run.measurements.push_back(std::move(measurement));
}

void addFrames(RunData& data, const std::string& name, SpillList<ToolResult::Row> frames,
               const ImportOptions& options, StreamInfo stream) {
    sortBy(frames, &ToolResult::Row::time);
    const bool counted = !frames.empty() && frames.front().frame != missing;
    const auto track = counted ? trackOf(name, {columns::time, columns::sequence})
                               : trackOf(name, {columns::time});
    stream.protocol = counted ? "the file's own" : "";
    track->describe().stream = std::move(stream);
    track->describe().counter = counted ? std::optional(Counter()) : std::nullopt;
    for (const ToolResult::Row row : frames) {
        track->append(
            std::span<const std::int64_t>(std::array{row.time, row.frame}).first(counted ? 2 : 1));
    }
    data.tracks.push_back(track);
    if (std::optional<Measurement> made =
            measureStream(data.tracks, data.tracks.size() - 1, options.periodNs, {})) {
        made->interface.reset();
        data.run.measurements.push_back(std::move(*made));
    }
}

RunData resultsRun(const std::string& format, const std::string& timestamps) {
    return {.run = {.settings = {{.key = "format", .before = format}},
                    .provenance = {.source = Provenance::Source::results,
                                   .timestampedBy = timestamps}}};
}

} // namespace takt
