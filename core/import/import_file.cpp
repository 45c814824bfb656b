#include "core/import/import_file.h"

#include "capture/read_capture.h"
#include "core/import/capture_import.h"
#include "core/import/recording.h"
#include "core/import/recording_import.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace takt {
namespace {

RunData importByContent(InputFile& file, const ImportOptions& options, const Progress& progress) {
    if (isCapture(file)) {
        return importCapture(file, options, progress);
    }
    if (isRecording(file)) {
        return importRecording(file, options, progress);
    }
    if (file.magic().starts_with("\x1f\x8b")) {
        throw InputError(
            fmt::format("{} is compressed. Unpack it with gunzip first.", file.path()));
    }
    throw InputError(
        fmt::format("{} is not a pcap or pcapng capture, or a takt-probe recording.", file.path()));
}

} // namespace

void checkFilter(const std::string& expression) {
    const Filter compiled(expression);
}

RunData importFile(const std::string& path, const ImportOptions& options,
                   const Progress& progress) {
    InputFile file(path);
    RunData data = importByContent(file, options, progress);
    data.run.name = std::filesystem::path(path).stem().string();
    data.run.source = std::filesystem::absolute(path).lexically_normal().string();
    const std::vector<Measurement>& made = data.run.measurements;
    if (options.deadlineNs &&
        std::ranges::count(made, Metric::roundTrip, &Measurement::metric) == 0) {
        data.run.warnings.emplace_back(
            "The deadline was not used: it applies to round trips, and this file has none.");
    }
    return data;
}

} // namespace takt
