#include "core/import/recording_import.h"

#include "capture/protocols/protocol.h"
#include "core/analysis/measure.h"
#include "core/import/recording.h"
#include "core/model/text.h"

#include <wire/record.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cstring>

namespace takt {
namespace {

class SendImport {
public:
    SendImport(const std::string& path, Recording recording)
        : path_(path), recording_(std::move(recording)) {}

    RunData run(const ImportOptions& options, const Progress& progress) {
        if (recording_.hello["command"] != "send") {
            throw InputError(fmt::format("{} is a recording of 'takt-probe {}', which this Taktlab "
                                         "does not know. Use a newer Taktlab.",
                                         path_, recording_.hello["command"]));
        }
        run_.setup = recording_.hello;
        judgeEnding();
        run_.frames = 0;
        if (sends_) {
            run_.frames = rowsOf(sends_);
            chooseMeasurements(options.periodNs);
            measureAll(progress);
            accountForFrames();
        }
        return {std::move(run_), tracks_};
    }

private:
    std::optional<std::size_t> findTrack(std::string_view name) const {
        for (std::size_t position = 0; position < recording_.tracks.size(); ++position) {
            if (recording_.tracks[position]->info().name == name) {
                return position;
            }
        }
        return std::nullopt;
    }

    std::int64_t rowsOf(std::optional<std::size_t> track) const {
        return track ? recording_.tracks[*track]->rowCount() : 0;
    }

    double setting(const std::string& key, double lowest, double highest) {
        const std::string& text = recording_.hello[key];
        const char* last = text.data() + text.size();
        double value = 0;
        if (text.empty() || std::from_chars(text.data(), last, value).ptr != last ||
            !(value >= lowest && value <= highest)) {
            throw InputError(fmt::format("{} is damaged: its {} is '{}'.", path_, key, text));
        }
        return value;
    }

    void judgeEnding() {
        if (recording_.fault) {
            run_.warnings.push_back(
                fmt::format("The file {}. Read the whole records before that.", *recording_.fault));
        }
        if (!recording_.end) {
            run_.state = RunState::partial;
            if (!recording_.fault) {
                run_.warnings.emplace_back("The recording has no end: the probe was killed, is "
                                           "still running, or the file is cut off.");
            }
        } else if ((*recording_.end)["reason"] == "failed") {
            run_.state = RunState::failed;
            run_.warnings.push_back("The probe failed: " + (*recording_.end)["error"]);
        } else if ((*recording_.end)["reason"] != "complete") {
            run_.state = RunState::partial;
            run_.warnings.emplace_back("The probe was stopped before it had sent every frame.");
        }
        if (recording_.overruns > 0) {
            run_.state = run_.state == RunState::complete ? RunState::partial : run_.state;
            run_.warnings.push_back(fmt::format(
                "The probe threw away {} samples because its output was read too slowly. The "
                "worst may be among them.",
                recording_.overruns));
        }
    }

    void requireTimes(std::size_t position, const std::string& column) const {
        const MemoryTrack& track = *recording_.tracks[position];
        const std::optional<std::size_t> index = track.info().findColumn(column);
        if (!index || track.extent(*index).min < 0) {
            throw InputError(fmt::format("{} is damaged: its {} track has no valid '{}' times.",
                                         path_, track.info().name, column));
        }
    }

    void add(std::string name, Metric metric, Recipe recipe) {
        requireTimes(recipe.track, recipe.timeColumn);
        requireTimes(recipe.track, recipe.referenceColumn.value_or(std::string(columns::intended)));
        run_.measurements.push_back({.name = std::move(name),
                                     .metric = metric,
                                     .protocol = std::string(probeProtocol.name),
                                     .recipe = std::move(recipe),
                                     .analysisVersion = analysisVersion});
    }

    void chooseMeasurements(std::optional<double> givenPeriodNs) {
        const double periodNs = givenPeriodNs ? *givenPeriodNs : setting("period_ns", 1, 1e15);
        const bool launchTime = recording_.hello["mode"] == "txtime";
        // No stamps at all is the right record of a run in which every frame was dropped.
        stamped_ = stamps_ && (rowsOf(stamps_) > 0 || rowsOf(drops_) >= rowsOf(sends_));
        if (stamped_) {
            add("Kernel send stamps", Metric::periodDeviation,
                {.track = *stamps_,
                 .timeColumn = "software",
                 .periodNs = periodNs,
                 .dropTrack = drops_});
        } else {
            add("Send calls", Metric::periodDeviation,
                {.track = *sends_,
                 .timeColumn = "sent",
                 .periodNs = periodNs,
                 .dropTrack = drops_});
            run_.warnings.push_back(fmt::format(
                "There are no kernel send stamps, so the period deviation is that of the send "
                "calls{}.",
                launchTime ? ", which launch time does not affect" : ""));
        }
        if (stamped_ && launchTime) {
            const auto taiOffset = static_cast<Nanos>(setting("tai_offset_s", -1e6, 1e6));
            add("Launch error", Metric::launchError,
                {.track = *stamps_,
                 .timeColumn = "software",
                 .dropTrack = drops_,
                 .referenceColumn = std::string(columns::intended),
                 .referenceLead = taiOffset * nanosPerSecond});
        }
        add("Wake-up latency", Metric::wakeupLatency,
            {.track = *sends_, .timeColumn = "woke", .referenceColumn = "wake_target"});
    }

    void measureAll(const Progress& progress) {
        for (std::size_t index = 0; index < run_.measurements.size(); ++index) {
            Measurement& measurement = run_.measurements[index];
            measurement.summary = measure(tracks_, measurement.metric, *measurement.recipe,
                                          progress.step(index, run_.measurements.size()))
                                      .summary;
        }
    }

    std::map<std::string, std::int64_t> dropsByCause() const {
        const TrackReader& drops = *recording_.tracks[*drops_];
        std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t> byCode;
        std::vector<std::int64_t> reasons;
        std::vector<std::int64_t> errors;
        for (std::size_t chunk = 0; chunk < drops.chunkCount(); ++chunk) {
            drops.read(chunk, drops.info().columnIndex("reason"), reasons);
            drops.read(chunk, drops.info().columnIndex("errno"), errors);
            for (std::size_t row = 0; row < reasons.size(); ++row) {
                ++byCode[{reasons[row], errors[row]}];
            }
        }
        std::map<std::string, std::int64_t> byCause;
        for (const auto& [code, count] : byCode) {
            if (code.first == TAKT_DROP_INVALID_PARAM) {
                byCause["refused by etf (launch time already past, or another clock)"] += count;
            } else if (code.first == TAKT_DROP_MISSED) {
                byCause["expired while queued in etf (delta too small)"] += count;
            } else {
                byCause[fmt::format("not sent ({})",
                                    std::strerror(static_cast<int>(code.second)))] += count;
            }
        }
        return byCause;
    }

    void accountForFrames() {
        if (rowsOf(drops_) > 0) {
            std::vector<std::string> causes;
            for (const auto& [cause, count] : dropsByCause()) {
                causes.push_back(fmt::format("{} {}", formatCount(count, "frame"), cause));
            }
            run_.warnings.push_back(
                fmt::format("Dropped on the sender: {}.", fmt::join(causes, "; ")));
        }
        const Summary& main = run_.measurements.front().summary;
        const std::int64_t unaccounted = *run_.frames - *main.frames - main.lost.value_or(0);
        if (stamped_ && unaccounted > 0) {
            run_.warnings.push_back(
                fmt::format("Of the frames sent, {} had neither a send stamp nor a drop report. "
                            "Only a capture can tell whether they left.",
                            formatCount(unaccounted)));
        }
    }

    const std::string& path_;
    Recording recording_;
    const Tracks tracks_{recording_.tracks.begin(), recording_.tracks.end()};
    const std::optional<std::size_t> sends_ = findTrack("sends");
    const std::optional<std::size_t> stamps_ = findTrack("stamps");
    const std::optional<std::size_t> drops_ = findTrack("drops");
    bool stamped_ = false;
    Run run_;
};

} // namespace

RunData importRecording(InputFile& file, const ImportOptions& options, const Progress& progress) {
    if (options.filter) {
        throw InputError(fmt::format(
            "{} is a probe's recording, which holds no frames to filter. Leave the filter out.",
            file.path()));
    }
    return SendImport(file.path(), readRecording(file, progress.part(0, 0.5)))
        .run(options, progress.part(0.5, 1));
}

} // namespace takt
