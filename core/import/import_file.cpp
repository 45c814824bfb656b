#include "core/import/import_file.h"

#include "core/import/capture_import.h"
#include "core/import/recording.h"
#include "core/import/recording_import.h"
#include "core/import/results/results.h"
#include "core/import/stream_roles.h"
#include "core/measure/threads.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace takt {
namespace {

void warnOfUnused(Run& run, const ImportOptions& options, bool isOfResults) {
    const auto unless = [&](bool used, const char* warning) {
        if (!used) {
            run.notices.push_back(note("option_unused", warning));
        }
    };
    unless(!options.deadlineNs || std::ranges::any_of(run.measurements,
                                                      [](const Measurement& each) {
                                                          return each.summary.deadline.has_value();
                                                      }),
           "The deadline was not used: it applies to round trips and other latencies, and this "
           "file has no samples of one.");
    unless(!options.periodNs || !isOfResults ||
               std::ranges::any_of(run.measurements, &Measurement::hasCycles),
           "The period was not used: this file has no frames' times to measure against it.");
    unless(isOfResults || !(options.unit || options.timeUnit || options.tickNs || options.columns ||
                            options.timeColumn || options.metric || options.decimalMark),
           "The options for columns and units were not used: this file is not a table of results.");
}

/// The frames of a file that is missing would pass for the network's loss.
void doubtHolesInRing(const std::vector<std::string>& paths, Run& run) {
    std::set<std::int64_t> numbers;
    for (const std::string& path : paths) {
        const std::optional<std::int64_t> number = numberInRing(path);
        if (!number || ringOf(path) != ringOf(paths[0])) {
            return;
        }
        numbers.insert(*number);
    }
    const auto hole = std::ranges::adjacent_find(
        numbers, [](std::int64_t one, std::int64_t next) { return next != one + 1; });
    if (hole != numbers.end()) {
        worsen(run, RunState::partial, "cut_file",
               fmt::format("The ring lacks its file number {}, so the frames of that time show as "
                           "lost. Give every file, or import each part alone.",
                           *hole + 1));
    }
}

RunData importOne(const std::string& path, const ImportOptions& options, const Progress& progress) {
    auto file = std::make_unique<InputFile>(path, options.fingerprinted);
    const bool isOfResults = !isCapture(*file) && !isRecording(*file);
    RunData data;
    std::string content;
    if (isCapture(*file)) {
        CaptureFiles files(std::move(file));
        data = importCapture(files, options, progress);
        content = files.fingerprint();
    } else {
        data = isOfResults ? importResults(*file, options, progress)
                           : importRecording(*file, options, progress);
        content = file->fingerprint();
    }
    if (isOfResults && std::ranges::all_of(data.run.measurements, &Measurement::hasCycles)) {
        rankStreams(data);
    } else if (isOfResults) {
        poolThreads(data, progress.silent());
    }
    if (options.fingerprinted) {
        data.run.provenance.content = content;
    }
    warnOfUnused(data.run, options, isOfResults);
    return data;
}

} // namespace

std::string runNameOf(const std::string& path) {
    return path == "-" ? "stdin"
                       : std::filesystem::path(withoutPackingSuffix(path)).stem().string();
}

std::string sourceOf(const std::string& path) {
    return path == "-" ? "standard input"
                       : std::filesystem::absolute(path).lexically_normal().string();
}

std::vector<std::vector<std::string>> filesByRun(std::span<const std::string> paths,
                                                 Joining joining) {
    std::vector<std::vector<std::string>> runs;
    for (const std::string& path : paths) {
        const auto own = std::ranges::find_if(runs, [&](const std::vector<std::string>& run) {
            return joining == Joining::all ||
                   (joining == Joining::rings && !ringOf(path).empty() &&
                    ringOf(path) == ringOf(run[0]) && std::ranges::count(run, path) == 0);
        });
        (own != runs.end() ? *own : runs.emplace_back()).push_back(path);
    }
    return runs;
}

RunData importFile(const std::string& path, const ImportOptions& options,
                   const Progress& progress) {
    RunData data = importOne(path, options, progress);
    data.run.name = runNameOf(path);
    data.run.source = sourceOf(path);
    return data;
}

RunData importJoined(const std::vector<std::string>& paths, const ImportOptions& options,
                     const Progress& progress) {
    if (paths.size() == 1) {
        return importFile(paths[0], options, progress);
    }
    CaptureFiles files(paths, options.fingerprinted);
    RunData data = importCapture(files, options, progress);
    Run& run = data.run;
    run.name = runNameOf(ringOf(paths[0]).empty() ? paths[0] : ringOf(paths[0]));
    run.source = fmt::format("{} and {} more", sourceOf(paths[0]), paths.size() - 1);
    doubtHolesInRing(paths, run);
    run.settings.set("", "files", std::to_string(paths.size()));
    if (options.fingerprinted) {
        run.provenance.content = files.fingerprint();
    }
    warnOfUnused(run, options, false);
    return data;
}

} // namespace takt
