#include "core/import/results/cyclictest_threads.h"

#include "core/import/scanning.h"
#include "core/measure/measure.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <cmath>

namespace takt {
namespace {

/// With -o N, each row is the worst of N cycles, under that cycle's number.
bool areMaxima(const SpillList<ToolResult::Row>& rows) {
    std::int64_t least = 2;
    std::int64_t most = largestNumber;
    std::int64_t before = 0;
    for (const ToolResult::Row row : rows) {
        // Where all N were 0, the number before is printed again.
        if (row.value != 0) {
            least = std::max(least, (row.frame - 1) / (before + 1) + 1);
            most = before > 0 ? std::min(most, (row.frame - 1) / before) : most;
        }
        ++before;
    }
    return least <= most;
}

/// -v may print fewer cycles than were run. The summary or the histogram then tells more.
void weighRows(ToolResult& thread) {
    Readings& readings = thread.readings;
    SpillList<ToolResult::Row>& rows = thread.rows;
    const auto worst =
        static_cast<double>(std::ranges::max(rows, {}, &ToolResult::Row::value).value);
    const std::int64_t skipped = rows.back().frame - rows.front().frame + 1 - std::ssize(rows);
    const std::optional<double> ownWorst = readings.statistics.max;
    if (ownWorst > worst || (ownWorst >= worst && skipped > 0)) {
        thread.notices.push_back(
            note("summary_used", "cyclictest did not print every cycle, so its summary is used."));
        rows = {};
    } else if (skipped > 0 && areMaxima(rows)) {
        thread.notices.push_back(
            note("only_maxima", "With -o, cyclictest prints only the worst of each group of "
                                "cycles, so the maximum is the only statistic that is known."));
        readings = {.statistics = {.max = worst}};
        rows = {};
    } else {
        readings.binned = false;
        if (skipped > 0) {
            thread.notices.push_back(
                doubt("samples_missing",
                      fmt::format("The file skips {}. Import all that cyclictest printed.",
                                  formatCount(skipped, "cycle"))));
        }
    }
}

} // namespace

ToolResult& CyclictestThreads::at(std::int64_t number) {
    if (number < 0 || number >= most) {
        throw InputError(fmt::format("At most {} threads are read.", most));
    }
    const auto [place, isNew] = all_.try_emplace(number);
    if (isNew) {
        place->second = {.name = fmt::format("Thread {}", number), .metric = Metric::wakeupLatency};
    }
    return place->second;
}

void CyclictestThreads::takeCommandLine(std::string_view line) {
    static const QRegularExpression option(
        R"(\s(?:-[A-Za-z]*[hH]|--histogram|--histofall)[ =]*(\d{1,9})\b)");
    if (const auto found = option.match(QString::fromStdString(std::string(line)));
        found.hasMatch()) {
        histogramEnd_ = found.captured(1).toLongLong() * unit_;
    }
}

void CyclictestThreads::placeOverflows(ToolResult& thread, Nanos pastLastBin) const {
    Readings& readings = thread.readings;
    const Statistics& own = readings.statistics;
    const auto whole = [](std::optional<double> statistic) {
        return std::llround(
            std::clamp(statistic.value_or(0), 0.0, static_cast<double>(largestNumber)));
    };
    const bool endIsGiven =
        histogramEnd_ >= pastLastBin && (!own.max || *histogramEnd_ <= whole(own.max));
    // Verdicts take this for a lower bound, so it is never an estimate.
    readings.overflowsFrom = endIsGiven ? *histogramEnd_ : pastLastBin;
    if (readings.overflows == 0 || endIsGiven || allBinsPrinted_) {
        return;
    }
    readings.overflowsFrom =
        std::max<Nanos>(pastLastBin, whole(readings.overflows == 1 ? own.max : own.min));
    if (readings.overflows > 1) {
        thread.notices.push_back(note(
            "overflows_unplaced",
            fmt::format("The file does not say where its histogram ends. Its {} are drawn at {}, "
                        "the least that they can be. cyclictest's --json output does say.",
                        formatCount(readings.overflows, "overflow"),
                        formatDuration(static_cast<double>(readings.overflowsFrom)))));
    }
}

void CyclictestThreads::addTo(RunData& data, const std::string& suffix,
                              const ImportOptions& options) {
    Nanos pastLastBin = 0;
    for (const auto& [number, thread] : all_) {
        if (!thread.bins.empty()) {
            pastLastBin = std::max(pastLastBin, thread.bins.rbegin()->first + unit_);
        }
    }
    for (auto& [number, thread] : all_) {
        Readings& readings = thread.readings;
        thread.name += suffix;
        // A thread that never ran still has the minimum that it started with.
        if (readings.statistics.max == 0 && readings.statistics.min > 0) {
            readings.statistics = {};
        }
        // Without -q, the last summary is a few cycles older than the histogram.
        readings.frames = readings.binned ? std::nullopt : readings.statistics.count;
        if (!thread.rows.empty()) {
            weighRows(thread);
        }
        readings.overflows = readings.binned ? readings.overflows : 0;
        placeOverflows(thread, pastLastBin);
        if (const Statistics& own = readings.statistics;
            own.max && !own.min && !readings.binned && thread.rows.empty()) {
            data.run.measurements.push_back({.name = thread.name,
                                             .metric = thread.metric,
                                             .summary = {.statistics = own},
                                             .analysisVersion = analysisVersion,
                                             .notices = std::move(thread.notices)});
        } else {
            addResult(data, std::move(thread), options);
        }
    }
}

} // namespace takt
