#include "core/import/recording_import.h"
#include "core/import/results/formats.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt {
namespace {

constexpr Nanos microsecond = 1000;

class Log {
public:
    void take(std::string_view line) {
        if (line.find("txTime") != std::string_view::npos) {
            ++tables_;
            inTable_ = true;
            whole_ = whole_ || line.find("rtt") != std::string_view::npos;
        } else if (line.starts_with("--")) {
            inTable_ = false;
        } else if (!inTable_) {
            takeFigures(line);
        } else if (!line.empty()) {
            takeRow(line);
        }
    }

    RunData finish(const TextFile& file, const ImportOptions& options) {
        RunData data = resultsRun("sockperf", "sockperf's client");
        if (tables_ > 1) {
            result_.notices.push_back(note(
                "tables_pooled", fmt::format("The log has {} tables, which are pooled.", tables_)));
        }
        if (inTable_ && (cut_ || result_.readings.lost)) {
            worsen(data.run, RunState::partial, "cut_file",
                   "The log is cut off. Read its whole rows.");
        }
        // Its figures have three decimals.
        if (const std::string_view last = file.unendedLine();
            last.find("observation =") != std::string_view::npos &&
            last.substr(std::min(last.rfind('.'), last.size())).size() <= 3) {
            data.run.notices.push_back(file.cutNotice());
        }
        Statistics& own = result_.readings.statistics;
        if (result_.rows.empty() && !(own.min && own.max)) {
            throw InputError(fmt::format("{} is sockperf's, but has no latencies. Run its "
                                         "ping-pong or under-load with --full-log.",
                                         file.path()));
        }
        if (!whole_) {
            result_.notices.push_back(
                note("whole_round_trip", "sockperf reports half the round trip. These figures are "
                                         "the whole trip: twice its own."));
            for (std::optional<double>* each :
                 {&own.min, &own.mean, &own.max, &own.stddev, &own.p50, &own.p99, &own.p999}) {
                *each = *each ? std::optional(2 * **each) : std::nullopt;
            }
        }
        const std::int64_t count =
            result_.rows.empty() ? own.count.value_or(0) : std::ssize(result_.rows);
        result_.readings.frames = count + result_.readings.lost.value_or(0);
        addResult(data, std::move(result_), options);
        return data;
    }

private:
    void takeRow(std::string_view line) {
        if (cut_) {
            throw InputError("The row before this is not one of sockperf's.");
        }
        const std::vector<std::string_view> cells = partsOf(line, ',');
        const std::size_t first = cells.size() == 4 ? 1 : 0;
        const bool shaped =
            (cells.size() == 2 || cells.size() == 4) && (width_ == 0 || cells.size() == width_);
        const std::optional<Nanos> sent =
            shaped ? scaledNumber(cells[first], nanosPerSecond) : std::nullopt;
        const std::optional<Nanos> received =
            shaped ? scaledNumber(cells[first + 1], nanosPerSecond) : std::nullopt;
        cut_ = sent < 0 || received < sent;
        if (!cut_) {
            width_ = cells.size();
            result_.rows.push_back({*sent, std::ssize(result_.rows) + 1, *received - *sent});
        }
    }

    void takeFigures(std::string_view line) {
        whole_ = whole_ || line.find("avg-rtt=") != std::string_view::npos;
        Readings& readings = result_.readings;
        Statistics& own = readings.statistics;
        for (const auto& [label, figure] : {std::pair("avg-rtt=", &own.mean),
                                            {"avg-latency=", &own.mean},
                                            {"avg-lat=", &own.mean},
                                            {"std-dev=", &own.stddev},
                                            {"<MIN> observation =", &own.min},
                                            {"<MAX> observation =", &own.max},
                                            {"percentile 50.000 =", &own.p50},
                                            {"percentile 99.000 =", &own.p99},
                                            {"percentile 99.900 =", &own.p999}}) {
            *figure = *figure ? *figure : figureAfter(line, label, microsecond);
        }
        for (const auto& [label, count] : {std::pair("dropped messages =", &readings.lost),
                                           {"duplicated messages =", &readings.duplicates},
                                           {"out-of-order messages =", &readings.reordered},
                                           {"sockperf: Total", &own.count}}) {
            if (const std::optional<std::int64_t> found = numberAfter(line, label);
                found >= 0 && found < std::int64_t{1} << 40) {
                *count = count->value_or(0) + *found;
            }
        }
    }

    Result result_{.name = "sockperf"};
    int tables_ = 0;
    std::size_t width_ = 0;
    bool inTable_ = false;
    bool whole_ = false;
    bool cut_ = false;
};

} // namespace

std::optional<RunData> readSockperf(const TextFile& file, const ImportOptions& options) {
    if (!file.mentions("sockperf: ") && !file.mentions("txTime(sec), rxTime(sec)") &&
        !file.mentions("txTime, rxTime\n")) {
        return std::nullopt;
    }
    Log log;
    file.forEachLine([&](std::string_view line) { log.take(line); });
    return log.finish(file, options);
}

} // namespace takt
