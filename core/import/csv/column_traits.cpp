#include "core/import/csv/column_traits.h"

#include "core/import/csv/cells.h"
#include "core/import/csv/decimal_mark.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>

namespace takt {
namespace {

constexpr std::size_t leastToRise = 3;
constexpr std::size_t beyondChance = 10;
constexpr Int128 one = nanosPerSecond;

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

} // namespace

bool ColumnTraits::has(std::initializer_list<std::string_view> any) const {
    return std::ranges::find_first_of(words, any) != words.end();
}

void ColumnTraits::takeAsClock(const CsvTable& table, const ImportOptions& options) {
    isClock = true;
    unit = options.timeUnit ? options.timeUnit : unit;
    tickNs = hasUnit() ? std::nullopt : options.tickNs;
    unit = hasUnit() ? unit : options.unit;
    std::size_t falls = 0;
    for (std::size_t at = 1; at < values.size(); ++at) {
        falls += values[at] < values[at - 1] ? 1U : 0U;
    }
    countsDown = tickNs && 4 * falls > 3 * values.size();
    if (!hasUnit()) {
        throw Ambiguous(fmt::format("{} does not say the unit of its time, '{}'. Give --time-unit "
                                    "or --unit: ns, us, ms or s. For a timer's ticks, give --tick.",
                                    table.file().path(), name));
    }
}

bool ColumnTraits::isNamedTime() const {
    return has({"time", "timestamp", "stamp", "ts", "t", "date", "datetime", "epoch", "elapsed",
                "zeit", "temps", "tick", "ticks", "tsc"});
}

bool ColumnTraits::isSequence() const {
    return has({"seq", "sequence", "seqno", "seqnum", "seqid"});
}

bool ColumnTraits::isCount() const {
    return words.empty()
               ? name == "#"
               : isSequence() ||
                     has({"index",  "idx",    "no",     "nr",    "n",     "i",      "id",
                          "frame",  "packet", "sample", "cycle", "count", "number", "len",
                          "length", "size",   "bytes",  "ttl",   "port",  "cpu",    "thread"});
}

std::optional<Metric> ColumnTraits::namedMetric() const {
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

bool ColumnTraits::isNamedLatency() const {
    return namedMetric() || has({"latency", "lat", "latenz", "delay", "jitter", "response"});
}

bool ColumnTraits::rises() const {
    return values.size() >= beyondChance &&
           std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

bool ColumnTraits::stepsEvenly(double share) const {
    std::map<Int128, std::size_t> steps;
    std::size_t most = 0;
    for (std::size_t at = 1; at < values.size(); ++at) {
        if (values[at] > values[at - 1]) {
            most = std::max(most, ++steps[values[at] - values[at - 1]]);
        }
    }
    return most > 1 && static_cast<double>(most) >= share * static_cast<double>(values.size() - 1);
}

bool ColumnTraits::numbersRows() const {
    return couldBeCounts() && stepsEvenly(1) && values[1] - values[0] == one;
}

bool ColumnTraits::couldBeCounts() const {
    return !hasUnit() && !values.empty() &&
           std::ranges::all_of(values, [](Int128 each) { return each >= 0 && each % one == 0; });
}

bool ColumnTraits::holdsLevels() const {
    return couldBeCounts() && !isNamedLatency() && std::ranges::max(values) <= one;
}

ColumnTraits traitsOf(const CsvTable& table, std::size_t index) {
    const std::string& heading = table.headings()[index];
    ColumnTraits column{{index, heading.empty() ? fmt::format("column {}", index + 1) : heading},
                        wordsOfHeading(inPlainLetters(heading))};
    column.unit = unitOf(column.words, heading);
    const char mark =
        evidentMark(table, std::array{index}).value_or(table.delimiter() == ';' ? ',' : '.');
    std::vector<Int128>& values = column.values;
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

} // namespace takt
