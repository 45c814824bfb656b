#include "core/import/csv/csv_columns.h"

#include "core/import/csv/cells.h"
#include "core/import/csv/decimal_mark.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <ranges>

namespace takt {
namespace {

constexpr std::size_t leastToRise = 3;

/// In lower case: "RoundTrip [ms]" is round, trip and ms.
std::vector<std::string> wordsOfHeading(const std::string& heading) {
    std::string spaced;
    for (std::size_t at = 0; at < heading.size(); ++at) {
        const auto letter = static_cast<unsigned char>(heading[at]);
        spaced += at > 1 && std::isupper(letter) != 0 &&
                          std::islower(static_cast<unsigned char>(heading[at - 1])) != 0 &&
                          at + 1 < heading.size() &&
                          std::islower(static_cast<unsigned char>(heading[at + 1])) != 0
                      ? " "
                      : "";
        // The s of "client's" is no unit.
        const bool possessive = at > 0 && lowerCase(heading.substr(at, 2)) == "'s" &&
                                std::isalpha(static_cast<unsigned char>(heading[at - 1])) != 0;
        at += possessive ? 1 : 0;
        spaced += letter < 128 && std::isalnum(letter) == 0 ? ' ' : static_cast<char>(letter);
    }
    spaced = lowerCase(spaced);
    const std::vector<std::string_view> words = wordsOf(spaced);
    return {words.begin(), words.end()};
}

/// A column of values, and what its heading and first cells say.
struct Candidate : CsvColumn {
    std::vector<std::string> words;
    /// Its cells are dates, or have units of their own.
    bool selfEvident = false;
    bool dates = false;
    /// Nearly always up, or nearly always down.
    bool monotonic = false;

    bool has(std::initializer_list<std::string_view> any) const {
        return std::ranges::find_first_of(words, any) != words.end();
    }
    bool hasUnit() const { return unit || selfEvident; }
    bool isNamedTime() const {
        return has({"time", "timestamp", "stamp", "ts", "t", "date", "datetime", "epoch", "elapsed",
                    "zeit", "temps"});
    }
    bool isSequence() const { return has({"seq", "sequence", "seqno", "seqnum", "seqid"}); }
    bool isCount() const {
        return words.empty()
                   ? name == "#"
                   : isSequence() ||
                         has({"index",  "idx",    "no",     "nr",    "n",     "i",      "id",
                              "frame",  "packet", "sample", "cycle", "count", "number", "len",
                              "length", "size",   "bytes",  "ttl",   "port",  "cpu",    "thread"});
    }
    std::optional<Metric> namedMetric() const {
        if (has({"rtt", "roundtrip", "round", "ping"})) {
            return Metric::roundTrip;
        }
        if (has({"wakeup", "wake"})) {
            return Metric::wakeupLatency;
        }
        if (has({"owd", "oneway", "way"})) {
            return Metric::oneWayDelay;
        }
        if (has({"launch"})) {
            return Metric::launchError;
        }
        return has({"deviation"}) ? std::optional(Metric::periodDeviation) : std::nullopt;
    }
    bool isNamedLatency() const {
        return namedMetric() || has({"latency", "lat", "latenz", "delay", "jitter", "response"});
    }
};

std::optional<Nanos> unitOf(const std::vector<std::string>& words, const std::string& heading) {
    // tshark's own fields.
    if (heading.starts_with("frame.time_")) {
        return nanosPerSecond;
    }
    // "Mbit/s" is no time, but "t/s" is.
    const bool rate =
        words.size() > 1 && words.back() == "s" &&
        (heading.ends_with("/s") || heading.find("/s)") != std::string::npos ||
         heading.find("/s]") != std::string::npos || words[words.size() - 2] == "per") &&
        words[0] != "t" && words[0] != "time";
    for (const std::string& word : words | std::views::reverse) {
        if (const std::optional<Nanos> unit = unitNamed(word); unit && !rate) {
            return unit;
        }
    }
    return std::nullopt;
}

Candidate candidateAt(const CsvTable& table, std::size_t index) {
    const std::string& heading = table.headings()[index];
    Candidate column{{index, heading.empty() ? fmt::format("column {}", index + 1) : heading},
                     wordsOfHeading(inPlainLetters(heading))};
    column.unit = unitOf(column.words, heading);
    const char mark =
        evidentMark(table, std::array{index}).value_or(table.delimiter() == ';' ? ',' : '.');
    std::vector<Int128> values;
    for (const CsvTable::Row& row : table.sample()) {
        const std::optional<Quantity> quantity = quantityIn(row[index], mark);
        const std::optional<Nanos> date = dateIn(row[index]);
        column.dates = column.dates || date;
        column.selfEvident = column.selfEvident || date || (quantity && quantity->unit);
        if (quantity || date) {
            const std::optional<Nanos> fine =
                date ? date : scaledNumber(quantity->number, nanosPerSecond);
            values.push_back(fine ? Int128{*fine}
                                  : Int128{scaledNumber(quantity->number, 1).value_or(0)} *
                                        nanosPerSecond);
        }
    }
    std::size_t ups = 0;
    std::size_t downs = 0;
    for (std::size_t at = 1; at < values.size(); ++at) {
        ups += values[at] > values[at - 1] ? 1U : 0U;
        downs += values[at] < values[at - 1] ? 1U : 0U;
    }
    column.monotonic = values.size() < leastToRise ||
                       (ups + downs > 0 && 10 * std::min(ups, downs) <= ups + downs);
    return column;
}

class Chooser {
public:
    Chooser(const CsvTable& table, const ImportOptions& options)
        : table_(table), options_(options) {
        for (std::size_t index = 0; index < table.headings().size(); ++index) {
            Candidate column = candidateAt(table, index);
            if (table.holdsValues(index) || column.unit) {
                all_.push_back(std::move(column));
            }
        }
    }

    CsvColumns choose() {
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
            ask("has no column to measure",
                "--column, or --time-column for the period of its times");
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

    std::vector<Candidate> evidentTimes() const {
        std::vector<Candidate> times = those([&](const Candidate& each) {
            const bool unnamed = each.words.empty() && each.index == 0 &&
                                 table_.sample().size() >= 10 && all_.size() == 1;
            return each.dates ||
                   (each.monotonic && !each.isNamedLatency() && (each.isNamedTime() || unnamed));
        });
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
        if (!options_.timeUnit && !time.hasUnit() && options_.unit && all_.size() > 1) {
            chosen_.notices.push_back(
                note("unit_assumed", fmt::format("'{}' is read in the same unit as the samples. "
                                                 "If it has another, give --time-unit.",
                                                 time.name)));
        }
        time.unit = options_.timeUnit ? options_.timeUnit : time.unit ? time.unit : options_.unit;
        if (!time.hasUnit()) {
            ask(fmt::format("does not say the unit of its time, '{}'", time.name),
                "--time-unit or --unit: ns, us, ms or s");
        }
        chosen_.time = time;
        std::erase_if(all_, [&](const Candidate& each) { return each.index == time.index; });
    }

    /// A second clock is no latency, and the step from row to row is in the time already.
    void setAsideOtherTimes() {
        const auto isTime = [](const Candidate& each) {
            return !each.dates && each.isNamedTime() && !each.isNamedLatency() &&
                   (each.monotonic || each.has({"delta"}));
        };
        if (const std::vector<Candidate> times = those(isTime); chosen_.time && !times.empty()) {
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
            return !each.dates && (each.hasUnit() || (options_.unit && each.isNamedLatency()));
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
                   !(options_.unit && each.isNamedLatency());
        });
        if (!sure.empty() || unsure.empty()) {
            if (!unsure.empty()) {
                chosen_.notices.push_back(note(
                    "column_left_out",
                    fmt::format(
                        "Not measured, for want of a unit of time: {}. See --column and --unit.",
                        listOf(unsure))));
            }
            return sure;
        }
        if (unsure.size() > 1) {
            ask("does not say which of these are times, or their unit: " + listOf(unsure),
                options_.unit ? "--column" : "--column and --unit");
        }
        return unsure;
    }

    void addMeasured(Candidate column) {
        column.unit = column.unit ? column.unit : options_.unit;
        if (!column.hasUnit()) {
            ask(fmt::format("does not say the unit of '{}'", column.name),
                chosen_.time
                    ? "--unit ns, us, ms or s; or --column none for the period of its times"
                    : "--unit ns, us, ms or s");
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
    CsvColumns chosen_;
};

} // namespace

CsvColumns chooseColumns(const CsvTable& table, const ImportOptions& options) {
    return Chooser(table, options).choose();
}

} // namespace takt
