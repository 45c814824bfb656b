#include "core/import/preview.h"

#include "capture/decode/link_layer.h"
#include "capture/decode/packet.h"
#include "core/import/capture_import.h"
#include "core/import/csv/csv_columns.h"
#include "core/import/csv/logic_edges.h"
#include "core/import/recording_import.h"
#include "core/import/results/formats.h"
#include "core/import/results/results.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace takt {
namespace {

constexpr std::size_t rowsShown = 8;
constexpr std::size_t payloadShown = 12;
constexpr std::size_t bytesShown = 16;
constexpr std::size_t usualReach = 32;

std::string secondsOf(Nanos time) {
    return time == missing ? "no time"
                           : fmt::format("{}.{:09}", time / nanosPerSecond, time % nanosPerSecond);
}

Preview previewCapture(std::unique_ptr<InputFile> file, const ImportOptions& options) {
    const CaptureOptions given = captureOptionsOf(options);
    CaptureFiles files(std::move(file));
    FrameReader reader(files, std::nullopt);
    reader.searchForTimestamps();
    const std::vector<Frame>& frames = reader.firstFrames();
    const std::optional<Trailer> trailer = given.trailer ? given.trailer : reader.trailer();
    Preview preview{.isCapture = true,
                    .header = {"Record's time (s)", "Bytes", "Payload starts", "Record ends"}};
    if (trailer) {
        preview.header.emplace_back("Trailer's time (s)");
    }
    if (given.counter) {
        preview.header.emplace_back("Counter");
    }
    PaceCheck pace;
    for (const Frame& frame : frames) {
        pace.add(trailer ? trailer->timeIn(frame) : missing, frame.time);
        if (preview.rows.size() == rowsShown || (given.filter && !given.filter->accepts(frame))) {
            continue;
        }
        const Packet packet = dissect(frame);
        std::vector<std::string>& row = preview.rows.emplace_back(std::vector{
            secondsOf(frame.time), std::to_string(frame.wireLength),
            fmt::format("{:02x}", fmt::join(packet.payload.first(
                                                std::min(payloadShown, packet.payload.size())),
                                            " ")),
            fmt::format(
                "{:02x}",
                fmt::join(frame.bytes.last(std::min(bytesShown, frame.bytes.size())), " "))});
        if (trailer) {
            row.push_back(secondsOf(trailer->timeIn(frame)));
        }
        if (given.counter) {
            const std::optional<std::int64_t> value = given.counter->valueIn(packet);
            row.push_back(value ? std::to_string(*value) : "too short");
        }
    }
    std::ranges::transform(trailersIn(frames, bytesAfterFcs(frames).value_or(usualReach)),
                           std::back_inserter(preview.trailers), &Trailer::text);
    if (trailer) {
        preview.notes.push_back(
            fmt::format("Read as {}, the trailer's times {} pace with the records'.",
                        trailer->text(), pace.passes() ? "keep" : "do not keep"));
    }
    preview.notes.push_back(
        preview.trailers.empty()
            ? "No trailer's times were found near the ends of these records."
            : fmt::format("Trailers that fit: {}.", fmt::join(preview.trailers, "; ")));
    return preview;
}

Preview previewRun(const Run& run) {
    Preview preview{.header = {"Measurement", "Metric", "Samples", "Min", "Max"},
                    .notes = allWarnings(run)};
    for (const Measurement& each : run.measurements | std::views::take(rowsShown)) {
        const Statistics& statistics = each.summary.statistics;
        preview.rows.push_back({each.name, std::string(metricTitle(each.metric)),
                                statistics.count ? formatCount(*statistics.count) : "",
                                statistics.min ? formatDuration(*statistics.min) : "",
                                statistics.max ? formatDuration(*statistics.max) : ""});
    }
    return preview;
}

Preview previewCsv(const CsvTable& table, const ImportOptions& options) {
    Preview preview{.header = table.headings()};
    for (std::size_t index = 0; index < preview.header.size(); ++index) {
        std::string& heading = preview.header[index];
        if (table.holdsValues(index)) {
            preview.columns.push_back(heading.empty() ? std::to_string(index + 1) : heading);
        }
        heading = heading.empty() ? fmt::format("column {}", index + 1) : heading;
    }
    std::ranges::copy(table.sample() | std::views::take(rowsShown),
                      std::back_inserter(preview.rows));
    try {
        if (const std::optional<RunData> edges = readLogicEdges(table, options)) {
            return previewRun(edges->run);
        }
        const CsvColumns columns = chooseColumns(table, options);
        const auto describe = [&](const CsvColumn& column, std::string_view role) {
            preview.notes.push_back(fmt::format(
                "'{}': {}{}.", column.name, role,
                column.unit
                    ? fmt::format(", in {}", unitFor(static_cast<double>(*column.unit)).symbol)
                    : ""));
        };
        if (columns.time) {
            describe(*columns.time, columns.measured.empty() ? "the times whose period is measured"
                                                             : "the time axis");
        }
        for (const CsvColumn& column : columns.measured) {
            describe(column, lowerCase(metricTitle(column.metric)));
        }
        std::ranges::copy(textsOf(columns.notices), std::back_inserter(preview.notes));
    } catch (const Ambiguous& doubt) {
        preview.problem = doubt.what();
    }
    return preview;
}

Preview previewText(const TextFile& text, const ImportOptions& options) {
    try {
        if (const std::optional<RunData> known = readToolText(text, options)) {
            return previewRun(known->run);
        }
    } catch (const Ambiguous& doubt) {
        Preview preview{.header = {"The file starts"}, .problem = doubt.what()};
        const std::vector<std::string_view> lines = partsOf(text.head().substr(0, 4096), '\n');
        for (const std::string_view line : lines | std::views::take(rowsShown)) {
            preview.rows.push_back({std::string(line)});
        }
        return preview;
    }
    return previewCsv(CsvTable(text), options);
}

} // namespace

Preview previewFile(const std::string& path, const ImportOptions& options,
                    const Progress& progress) {
    auto file = std::make_unique<InputFile>(path);
    if (isCapture(*file)) {
        return previewCapture(std::move(file), options);
    }
    if (isRecording(*file)) {
        return previewRun(importRecording(*file, options, progress).run);
    }
    return isIsochron(*file) ? previewRun(readIsochron(*file, options, progress).run)
                             : previewText(TextFile(*file, progress), options);
}

} // namespace takt
