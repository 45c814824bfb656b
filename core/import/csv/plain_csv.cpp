#include "core/import/csv/cell_reader.h"
#include "core/import/csv/cells.h"
#include "core/import/csv/logic_edges.h"
#include "core/import/results/formats.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <bit>
#include <numeric>

namespace takt {
namespace {

/// A spreadsheet's sums below the data.
bool isSum(const CsvTable::Row& row) {
    constexpr std::array<std::string_view, 17> words{
        "total",   "totals", "sum",     "summe",  "mean",  "average", "avg",   "mittelwert", "min",
        "minimum", "max",    "maximum", "median", "stdev", "stddev",  "count", "grand total"};
    const auto first =
        std::ranges::find_if(row, [](const std::string& cell) { return !cell.empty(); });
    return first != row.end() &&
           std::ranges::count(words, lowerCase(first->substr(0, first->find(':')))) > 0;
}

/// Loggers write -1 or 0 where nothing came, and either would pass any limit on the maximum.
void doubtPlaceholders(ToolResult& result) {
    constexpr Nanos clearOfZero = 10;
    std::int64_t negatives = 0;
    std::int64_t zeros = 0;
    Nanos least = largestNumber;
    Nanos step = 0;
    for (const ToolResult::Row row : result.rows) {
        negatives += row.value < 0 ? 1 : 0;
        zeros += row.value == 0 ? 1 : 0;
        least = row.value > 0 ? std::min(least, row.value) : least;
        step = std::gcd(step, row.value);
    }
    const std::string title = lowerCase(metricTitle(result.metric));
    // Negative delays are left to the check of their clocks.
    if (negatives > 0 &&
        (result.metric == Metric::roundTrip || result.metric == Metric::wakeupLatency)) {
        result.notices.push_back(doubt(
            result.metric == Metric::roundTrip ? "negative_round_trip" : "negative_latency",
            fmt::format("Measured {} all the same, though a {} cannot be below zero. If that "
                        "stands for a loss, leave those cells empty. If the column holds something "
                        "else, give --metric.",
                        formatCount(negatives, "negative value"), title)));
    } else if (zeros > 0 && least / clearOfZero >= step &&
               (result.metric == Metric::roundTrip || result.metric == Metric::oneWayDelay)) {
        result.notices.push_back(doubt(
            "zero_latency",
            fmt::format("Measured {} of exactly 0 all the same, though no other is near it. If "
                        "that stands for a loss, leave those cells empty.",
                        formatCount(zeros, title))));
    }
}

class Body {
public:
    Body(const CsvTable& table, const CsvColumns& columns)
        : columns_(columns), path_(table.file().path()) {
        if (columns.time) {
            time_.emplace(*columns.time, columns.decimalMark);
        }
        for (const CsvColumn& column : columns.measured) {
            readers_.emplace_back(column, columns.decimalMark);
            results_.push_back({.name = column.name, .metric = column.metric});
        }
        table.forEachRow([this](const CsvTable::Row& row) { take(row); }, notices_);
    }

    void addTo(RunData& data, const ImportOptions& options) {
        std::ranges::move(notices_, std::back_inserter(data.run.notices));
        if (timeless_ > 0) {
            data.run.notices.push_back(
                note("rows_left_out", fmt::format("Left out {} with no time and no value.",
                                                  formatCount(timeless_, "row"))));
        }
        if (remarks_ > 0) {
            data.run.notices.push_back(
                note("rows_left_out", fmt::format("Left out {} of sums or remarks below the data.",
                                                  formatCount(remarks_, "row"))));
        }
        const bool counted = isCounted();
        const std::int64_t expected =
            counted ? frames_.back().frame - frames_.front().frame + 1 : std::ssize(frames_);
        if (!counted) {
            doubtSequence(data.run);
        }
        shiftTimes();
        for (ToolResult& result : results_) {
            const std::int64_t blanks = std::ssize(frames_) - std::ssize(result.rows);
            result.readings.frames = expected;
            if (counted || blanks > 0) {
                result.readings.lost = expected - std::ssize(result.rows);
            }
            if (blanks > 0) {
                result.notices.push_back(
                    note("blank_values", fmt::format("No value in {}, counted as lost.",
                                                     formatCount(blanks, "row"))));
            }
            doubtPlaceholders(result);
            addResult(data, std::move(result), options);
        }
        if (results_.empty()) {
            doubtOrder(data.run);
            frames_.rewrite(
                [&](ToolResult::Row& row) { row.frame = counted ? row.frame : missing; });
            addFrames(data, columns_.time->name, std::move(frames_), options);
        }
    }

private:
    void take(const CsvTable::Row& row) {
        const bool hasCells = std::ranges::any_of(columns_.measured, [&](const CsvColumn& each) {
            return isValue(row[each.index]) || isBlank(row[each.index]);
        });
        const bool isRemark =
            std::ranges::none_of(row, isValue) && (time_ || !hasCells || row.size() > 1);
        if (isSum(row) || (isRemark && !std::ranges::all_of(row, isBlank))) {
            firstRemark_ = remarks_++ == 0 ? *std::ranges::max_element(row) : firstRemark_;
            return;
        }
        if (remarks_ > 0) {
            throw InputError(fmt::format(
                "More data follows '{}', which is not a number. Keep one table to a file.",
                firstRemark_.substr(0, 60)));
        }
        const std::optional<Nanos> time = time_ ? time_->read(row) : missing;
        if (!time && std::ranges::all_of(row, isBlank)) {
            ++timeless_;
            return;
        }
        if (!time) {
            throw InputError(fmt::format(
                "It has no time under '{}'.{}", columns_.time->name,
                readers_.empty() ? ""
                                 : " To read the rows without times, give --time-column none."));
        }
        // All are read first, so that a row that is refused leaves nothing behind.
        values_.clear();
        for (CellReader& reader : readers_) {
            values_.push_back(reader.read(row));
        }
        frames_.add({*time, sequenceIn(row, columns_).value_or(-1)});
        for (std::size_t index = 0; index < readers_.size(); ++index) {
            if (const std::optional<Nanos> value = values_[index]) {
                results_[index].rows.add({*time, std::ssize(frames_), *value});
            }
        }
    }

    /// The sequence column shows loss only if it always rises, and usually by one.
    bool isCounted() const {
        std::size_t byOne = 0;
        SpillList<ToolResult::Row>::Reader frames(frames_);
        for (std::size_t at = 1; at < frames_.size(); ++at) {
            if (frames[at - 1].frame < 0 || frames[at].frame <= frames[at - 1].frame) {
                return false;
            }
            byOne += frames[at].frame - frames[at - 1].frame == 1 ? 1U : 0U;
        }
        return byOne > 0 && 2 * byOne + 1 >= frames_.size() &&
               frames_.back().frame < std::int64_t{1} << 62;
    }

    /// One that skips and also goes back cannot count the loss, but shows that there may be some.
    void doubtSequence(Run& run) const {
        std::size_t byOne = 0;
        std::int64_t skips = 0;
        std::int64_t restarts = 0;
        SpillList<ToolResult::Row>::Reader frames(frames_);
        for (std::size_t at = 1; at < frames_.size(); ++at) {
            const std::int64_t before = frames[at - 1].frame;
            byOne += before >= 0 && frames[at].frame - before == 1 ? 1U : 0U;
            skips += before >= 0 && frames[at].frame - before > 1 ? 1 : 0;
            // A counter that wraps does so after a power of two.
            restarts += frames[at].frame >= 0 && frames[at].frame < before &&
                                !std::has_single_bit(static_cast<std::uint64_t>(before) + 1)
                            ? 1
                            : 0;
        }
        if (skips == 0 && restarts > 0 && 2 * byOne > frames_.size()) {
            run.notices.push_back(
                doubt("sequence_uneven",
                      fmt::format("The sequence number starts again in {}, as if the sender had "
                                  "restarted. Keep one test to a file.",
                                  formatCount(restarts, "place"))));
        }
        if (skips > 0 && 2 * byOne > frames_.size()) {
            run.notices.push_back(doubt(
                "sequence_uneven",
                fmt::format("The sequence number skips in {} and does not always rise, so the loss "
                            "cannot be counted. Sort the rows by it, and keep one test to a file.",
                            formatCount(skips, "place"))));
        }
    }

    /// The times are sorted, which would lay two logs, or both sides of a clock's step, on top of
    /// each other. A file that lists the latest first is in order too.
    void doubtOrder(Run& run) const {
        std::int64_t ups = 0;
        std::int64_t downs = 0;
        SpillList<ToolResult::Row>::Reader frames(frames_);
        for (std::size_t at = 1; at < frames_.size(); ++at) {
            ups += frames[at].time > frames[at - 1].time ? 1 : 0;
            downs += frames[at].time < frames[at - 1].time ? 1 : 0;
        }
        if (const std::int64_t turns = std::min(ups, downs); turns > 0) {
            run.notices.push_back(timesGoBack(turns));
        }
    }

    /// An oscilloscope counts from its trigger, and a time is never negative.
    void shiftTimes() {
        const Nanos shift =
            time_ && !frames_.empty()
                ? std::min<Nanos>(0, std::ranges::min(frames_, {}, &ToolResult::Row::time).time)
                : 0;
        if (shift == 0) {
            return;
        }
        const auto move = [&](ToolResult::Row& row) {
            row.time = usableTime(Int128{row.time} - shift);
            if (row.time == missing) {
                throw InputError(fmt::format(
                    "The times in {} span over 292 years. Is their unit right?", path_));
            }
        };
        frames_.rewrite(move);
        for (ToolResult& result : results_) {
            result.rows.rewrite(move);
        }
    }

    const CsvColumns& columns_;
    std::string path_;
    std::optional<CellReader> time_;
    std::vector<CellReader> readers_;
    std::vector<ToolResult> results_;
    /// Every row's time and sequence number.
    SpillList<ToolResult::Row> frames_;
    std::vector<std::optional<Nanos>> values_;
    Notices notices_;
    std::int64_t timeless_ = 0;
    std::int64_t remarks_ = 0;
    std::string firstRemark_;
};

} // namespace

Notice timesGoBack(std::int64_t places) {
    return doubt("times_go_back",
                 fmt::format("The times go back in {}, and were sorted. If the clock was stepped "
                             "or another log begins there, split the file. If not, sort it.",
                             formatCount(places, "place")));
}

RunData readCsv(const TextFile& file, const ImportOptions& options) {
    const CsvTable table(file);
    if (std::optional<RunData> edges = readLogicEdges(table, options)) {
        return std::move(*edges);
    }
    const CsvColumns columns = chooseColumns(table, options);
    RunData data = resultsRun("CSV", "unknown: the file does not say");
    data.run.notices = columns.notices;
    // Our own export says so if its samples were not measured.
    if (const auto origin = std::ranges::find(table.headings(), "origin");
        origin != table.headings().end()) {
        for (const Origin each : {Origin::emulated, Origin::generated, Origin::published}) {
            data.run.origin =
                table.sample()[0][static_cast<std::size_t>(origin - table.headings().begin())] ==
                        originKey(each)
                    ? each
                    : data.run.origin;
        }
    }
    Body(table, columns).addTo(data, options);
    return data;
}

} // namespace takt
