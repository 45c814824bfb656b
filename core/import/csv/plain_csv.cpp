#include "core/import/csv/cell_reader.h"
#include "core/import/csv/cells.h"
#include "core/import/results/formats.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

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
        shiftTimes();
        for (Result& result : results_) {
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
            if (const auto negative = std::ranges::count_if(
                    result.rows, [](const Result::Row& row) { return row.value < 0; });
                negative > 0 && result.metric == Metric::roundTrip) {
                result.notices.push_back(
                    doubt("negative_round_trip",
                          fmt::format("{}, measured all the same. If that stands for no reply, "
                                      "leave the cell empty.",
                                      formatCount(negative, "negative round trip"))));
            }
            addResult(data, std::move(result), options);
        }
        if (results_.empty()) {
            std::ranges::for_each(
                frames_, [&](Result::Row& row) { row.frame = counted ? row.frame : missing; });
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
            throw InputError(fmt::format("It has no time under '{}'. To read the rows without "
                                         "times, give --time-column none.",
                                         columns_.time->name));
        }
        // All are read first, so that a row that is refused leaves nothing behind.
        values_.clear();
        for (CellReader& reader : readers_) {
            values_.push_back(reader.read(row));
        }
        frames_.push_back({*time, sequenceIn(row).value_or(-1)});
        for (std::size_t index = 0; index < readers_.size(); ++index) {
            if (const std::optional<Nanos> value = values_[index]) {
                results_[index].rows.push_back({*time, std::ssize(frames_), *value});
            }
        }
    }

    /// A data frame writes 7.0 for 7, and a spreadsheet may group thousands.
    std::optional<std::int64_t> sequenceIn(const CsvTable::Row& row) const {
        const std::optional<Quantity> quantity =
            columns_.sequence ? quantityIn(row[*columns_.sequence], columns_.decimalMark)
                              : std::nullopt;
        return quantity ? scaledNumber(quantity->number, 1) : std::nullopt;
    }

    /// The sequence column shows loss only if it always rises, and usually by one.
    bool isCounted() const {
        std::size_t byOne = 0;
        for (std::size_t at = 1; at < frames_.size(); ++at) {
            if (frames_[at - 1].frame < 0 || frames_[at].frame <= frames_[at - 1].frame) {
                return false;
            }
            byOne += frames_[at].frame - frames_[at - 1].frame == 1 ? 1U : 0U;
        }
        return byOne > 0 && 2 * byOne + 1 >= frames_.size() &&
               frames_.back().frame < std::int64_t{1} << 62;
    }

    /// An oscilloscope counts from its trigger, and a time is never negative.
    void shiftTimes() {
        const Nanos shift =
            time_ && !frames_.empty()
                ? std::min<Nanos>(0, std::ranges::min(frames_, {}, &Result::Row::time).time)
                : 0;
        const auto move = [&](Result::Row& row) {
            row.time = shift < 0 ? usableTime(Int128{row.time} - shift) : row.time;
            if (shift < 0 && row.time == missing) {
                throw InputError(fmt::format(
                    "The times in {} span over 292 years. Is their unit right?", path_));
            }
        };
        std::ranges::for_each(frames_, move);
        for (Result& result : results_) {
            std::ranges::for_each(result.rows, move);
        }
    }

    const CsvColumns& columns_;
    std::string path_;
    std::optional<CellReader> time_;
    std::vector<CellReader> readers_;
    std::vector<Result> results_;
    /// Every row's time and sequence number.
    std::vector<Result::Row> frames_;
    std::vector<std::optional<Nanos>> values_;
    Notices notices_;
    std::int64_t timeless_ = 0;
    std::int64_t remarks_ = 0;
    std::string firstRemark_;
};

} // namespace

RunData readCsv(const TextFile& file, const ImportOptions& options) {
    const CsvTable table(file);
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
