#include "core/import/csv/csv_columns.h"

#include "core/import/csv/column_traits.h"
#include "core/import/csv/decimal_mark.h"
#include "core/import/csv/unread_tables.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace takt {
namespace {

using Candidate = ColumnTraits;

class Chooser {
public:
    Chooser(const CsvTable& table, const ImportOptions& options)
        : table_(table), options_(options) {
        for (std::size_t index = 0; index < table.headings().size(); ++index) {
            Candidate column = traitsOf(table, index);
            if (table.holdsValues(index) || column.unit) {
                all_.push_back(std::move(column));
            }
        }
        const auto numbering = [](const Candidate& each) {
            return (each.isCount() && !each.hasUnit()) || each.numbersRows();
        };
        onlyClocks_ = std::ranges::all_of(all_, [&](const Candidate& each) {
            return numbering(each) || (each.rises() && !each.isNamedLatency());
        });
    }

    CsvColumns choose() {
        refuseUnreadTable(table_, all_, options_);
        chooseTime();
        std::vector<std::size_t> used;
        for (const Candidate& column :
             options_.columns ? named(*options_.columns) : evidentMeasurements()) {
            addMeasured(column);
            used.push_back(column.index);
        }
        if (chosen_.time) {
            used.push_back(chosen_.time->index);
        } else if (used.empty()) {
            throw Ambiguous(fmt::format(
                "{} has no column whose heading speaks of a time or a latency. If it has such a "
                "column, give it a heading with its unit, such as time_s or rtt_us.",
                table_.file().path()));
        }
        if (const auto found = std::ranges::find_if(
                all_, [](const Candidate& each) { return each.isSequence() && each.monotonic; });
            found != all_.end()) {
            chosen_.sequence = found->index;
        }
        chosen_.decimalMark =
            options_.decimalMark ? *options_.decimalMark : decimalMarkOf(table_, used);
        return chosen_;
    }

private:
    [[noreturn]] void ask(const std::string& doubt, const std::string& remedy) const {
        throw Ambiguous(fmt::format("{} {}. Give {}.", table_.file().path(), doubt, remedy));
    }

    bool isUnitGiven() const { return options_.unit || options_.tickNs; }

    static std::string listOf(const std::vector<Candidate>& columns) {
        std::vector<std::string> names;
        for (const Candidate& column : columns | std::views::take(12)) {
            names.push_back("'" + column.name + "'");
        }
        return fmt::format("{}", fmt::join(names, ", "));
    }

    template <typename Test>
    std::vector<Candidate> those(Test test) const {
        std::vector<Candidate> found;
        std::ranges::copy_if(all_, std::back_inserter(found), test);
        return found;
    }

    std::vector<Candidate> named(const std::string& names) const {
        const auto called = [this](std::string_view name) {
            return those([&](const Candidate& each) {
                return lowerCase(each.name) == lowerCase(name) ||
                       wholeNumber(name) == static_cast<std::int64_t>(each.index) + 1;
            });
        };
        std::vector<Candidate> found = called(names);
        if (!found.empty() || lowerCase(names) == "none") {
            return found;
        }
        for (const std::string_view name : partsOf(names, ',')) {
            if (called(name).empty()) {
                ask(fmt::format("has no column of numbers called '{}'", name),
                    "one of " + listOf(all_));
            }
            found.push_back(called(name)[0]);
        }
        return found;
    }

    /// Where every column only rises, as under "tx_ns,rx_ns", none of them holds latencies.
    bool isUnnamedClock(const Candidate& column) const {
        return onlyClocks_ && !options_.metric && !column.numbersRows() && column.rises() &&
               (column.hasUnit() || !column.isCount());
    }

    std::vector<Candidate> evidentTimes() const {
        std::vector<Candidate> times = those([&](const Candidate& each) {
            const bool unnamed = each.words.empty() && each.index == 0 &&
                                 table_.sample().size() >= 10 && all_.size() == 1;
            const bool isLoneTimer = options_.tickNs && !options_.metric && all_.size() == 1 &&
                                     each.monotonic && !each.isNamedLatency();
            return each.dates || isLoneTimer ||
                   ((each.monotonic || options_.tickNs) && !each.isNamedLatency() &&
                    (each.isNamedTime() || (unnamed && each.monotonic)));
        });
        if (times.empty()) {
            times = those([this](const Candidate& each) { return isUnnamedClock(each); });
        }
        if (options_.columns) {
            for (const Candidate& measured : named(*options_.columns)) {
                std::erase_if(times,
                              [&](const Candidate& each) { return each.index == measured.index; });
            }
        }
        // A date beside a finer time is only for the eye.
        if (std::ranges::count(times, false, &Candidate::dates) == 1) {
            std::erase_if(times, std::mem_fn(&Candidate::dates));
        }
        return times;
    }

    void chooseTime() {
        const std::vector<Candidate> times =
            options_.timeColumn ? named(*options_.timeColumn) : evidentTimes();
        if (times.size() > 1) {
            ask("has several columns that could be its time: " + listOf(times), "--time-column");
        }
        if (times.empty()) {
            return;
        }
        Candidate time = times[0];
        if (!options_.timeUnit && !time.hasUnit() && options_.unit && !options_.tickNs &&
            all_.size() > 1) {
            chosen_.notices.push_back(
                note("unit_assumed", fmt::format("'{}' is read in the same unit as the samples. "
                                                 "If it has another, give --time-unit.",
                                                 time.name)));
        }
        time.takeAsClock(table_, options_);
        chosen_.time = time;
        std::erase_if(all_, [&](const Candidate& each) { return each.index == time.index; });
    }

    /// A second clock is no latency, and the step from row to row is in the time already.
    void setAsideOtherTimes() {
        const auto isTime = [this](const Candidate& each) {
            return !each.dates && !each.isNamedLatency() &&
                   (isUnnamedClock(each) ||
                    (each.isNamedTime() && (each.monotonic || each.has({"delta"}))));
        };
        const bool anyOther = std::ranges::any_of(all_, [&](const Candidate& each) {
            return !isTime(each) && (each.hasUnit() || !each.isCount());
        });
        if (const std::vector<Candidate> times = those(isTime);
            !times.empty() && (chosen_.time || (options_.timeColumn && anyOther))) {
            chosen_.notices.push_back(note(
                "column_left_out",
                fmt::format("Not measured, as they are times of frames too: {}. For a delay, add a "
                            "column of the differences.",
                            listOf(times))));
            std::erase_if(all_, isTime);
        }
    }

    std::vector<Candidate> evidentMeasurements() {
        setAsideOtherTimes();
        std::vector<Candidate> sure = those([&](const Candidate& each) {
            return !each.dates && (each.hasUnit() || (isUnitGiven() && each.isNamedLatency()));
        });
        if (const auto clock = std::ranges::find_if(
                sure,
                [](const Candidate& each) { return each.isNamedTime() && !each.isNamedLatency(); });
            clock != sure.end() && !chosen_.time && !options_.timeColumn && !options_.metric) {
            ask(fmt::format("has a column '{}' whose times do not rise", clock->name),
                "--time-column if they are times of frames, or --metric if they are latencies");
        }
        std::vector<Candidate> unsure = those([&](const Candidate& each) {
            return !each.dates && !each.hasUnit() && !each.isCount() &&
                   !(chosen_.time && (each.holdsLevels() || each.numbersRows())) &&
                   !(isUnitGiven() && each.isNamedLatency());
        });
        if (!sure.empty() || unsure.empty()) {
            if (!unsure.empty()) {
                chosen_.notices.push_back(note(
                    "column_left_out",
                    fmt::format(
                        "Not measured, as they have no unit of time: {}. If one holds latencies, "
                        "give --column and --unit.",
                        listOf(unsure))));
            }
            return sure;
        }
        if (unsure.size() > 1) {
            ask("does not say which of these are times, or their unit: " + listOf(unsure),
                isUnitGiven() ? "--column" : "--column and --unit");
        }
        return unsure;
    }

    void addMeasured(Candidate column) {
        column.unit = column.unit ? column.unit : options_.unit;
        column.tickNs = column.hasUnit() ? std::nullopt : options_.tickNs;
        if (!column.hasUnit()) {
            ask(fmt::format("does not say the unit of '{}'", column.name),
                chosen_.time && !column.isNamedLatency()
                    ? "--unit ns, us, ms or s if it holds latencies; or --column none if each row "
                      "is one frame, for the period of their times"
                    : "--unit ns, us, ms or s, or --tick");
        }
        const Metric likely = column.has({"jitter"})  ? Metric::periodDeviation
                              : column.has({"delay"}) ? Metric::oneWayDelay
                                                      : Metric::roundTrip;
        column.metric = options_.metric.value_or(column.namedMetric().value_or(likely));
        if (!options_.metric && !column.namedMetric()) {
            chosen_.notices.push_back(
                note("metric_assumed",
                     fmt::format("'{}' is taken for a {}. If it is not, give --metric.",
                                 column.name, lowerCase(metricTitle(likely)))));
        }
        chosen_.measured.push_back(column);
    }

    const CsvTable& table_;
    const ImportOptions& options_;
    std::vector<Candidate> all_;
    bool onlyClocks_ = false;
    CsvColumns chosen_;
};

} // namespace

CsvColumns chooseColumns(const CsvTable& table, const ImportOptions& options) {
    return Chooser(table, options).choose();
}

} // namespace takt
