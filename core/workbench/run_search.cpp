#include "core/workbench/run_search.h"

#include "core/measure/campaigns.h"
#include "core/tables/comparison.h"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cstring>
#include <utility>

namespace takt {
namespace {

bool isDateField(std::string_view field) {
    return field == "date" || field == "from" || field == "until";
}

std::vector<std::string> wordsIn(std::string_view text) {
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char c : lowerCase(singleLine(text))) {
        if (c == '"') {
            quoted = !quoted;
        } else if (c == ' ' && !quoted) {
            words.emplace_back();
        } else {
            words.back() += c;
        }
    }
    std::erase(words, "");
    return words;
}

void checkDate(const std::string& date) {
    constexpr std::string_view first = "0000-01-01";
    const bool fits = date.size() == 4 || date.size() == 7 || date.size() == first.size();
    const std::string day = fits ? date + std::string(first.substr(date.size())) : "0000/00/00";
    const auto part = [&](std::size_t at, std::size_t digits) {
        return static_cast<unsigned>(wholeNumber(day.substr(at, digits)).value_or(0));
    };
    const std::chrono::year_month_day read{std::chrono::year(static_cast<int>(part(0, 4))),
                                           std::chrono::month(part(5, 2)),
                                           std::chrono::day(part(8, 2))};
    if (day[4] != '-' || day[7] != '-' || part(0, 4) == 0 || !read.ok()) {
        throw InputError(
            fmt::format("'{}' is not a date such as 2026-12-25, 2026-12 or 2026.", date));
    }
}

std::vector<std::string> searchedTexts(const Run& run, std::string_view field) {
    std::vector<std::string> texts;
    const auto wanted = [&](std::string_view name) { return field.empty() || field == name; };
    if (wanted("name")) {
        texts.push_back(run.name);
    }
    if (field.empty()) {
        texts.insert(texts.end(), {run.notes, runNotes(run)});
    }
    for (const auto& [key, value] : wanted("tag") ? run.tags : KeyValues()) {
        texts.push_back(fmt::format("{}={}", key, value));
    }
    const auto addNamed = [&](const char* key) {
        std::ranges::move(run.settings.valuesOf(key), std::back_inserter(texts));
        texts.push_back(tagOf(run, key));
    };
    if (wanted("kernel")) {
        addNamed("kernel");
    }
    if (wanted("device")) {
        addNamed("host");
        addNamed("device");
        for (const Setting& each : run.settings) {
            if (each.key == "host") {
                texts.push_back(each.scope);
            }
        }
    }
    return texts;
}

bool holds(const Run& run, const std::string& field, const std::string& wanted) {
    if (isDateField(field)) {
        const std::string date = formatDate(run.created).substr(0, wanted.size());
        return field == "from"    ? date >= wanted
               : field == "until" ? date <= wanted
                                  : date == wanted;
    }
    const bool wholeTag = field.empty() && wanted.find('=') != std::string::npos;
    return std::ranges::any_of(
        searchedTexts(run, wholeTag ? "tag" : field), [&](const std::string& text) {
            return wholeTag ? lowerCase(text) == wanted
                            : lowerCase(text).find(wanted) != std::string::npos;
        });
}

} // namespace

RunSearch::RunSearch(std::string_view text) {
    constexpr std::array fields{"name", "tag", "device", "kernel", "date", "from", "until"};
    std::string pending;
    for (std::string word : wordsIn(text)) {
        // As in "kernel: 6.1".
        word.insert(0, std::exchange(pending, {}));
        const std::size_t colon = word.find(':');
        const std::string field = word.substr(0, colon);
        if (colon == std::string::npos || std::ranges::count(fields, field) == 0) {
            terms_.emplace_back("", word);
        } else if (colon + 1 == word.size()) {
            pending = word;
        } else {
            terms_.emplace_back(field, word.substr(colon + 1));
        }
    }
    for (const auto& [field, wanted] : terms_) {
        if (isDateField(field)) {
            checkDate(wanted);
        }
    }
}

bool RunSearch::matches(const Run& run) const {
    return std::ranges::all_of(
        terms_, [&](const auto& term) { return holds(run, term.first, term.second); });
}

const Vocabulary<SortKey>& sortKeys() {
    static const Vocabulary<SortKey> keys{
        {"date", SortKey::date},   {"name", SortKey::name},     {"worst", SortKey::worst},
        {"range", SortKey::range}, {"max", SortKey::max},       {"mean", SortKey::mean},
        {"min", SortKey::min},     {"stddev", SortKey::stddev}, {"p99", SortKey::p99},
        {"lost", SortKey::lost},   {"missed", SortKey::missed}, {"frames", SortKey::frames}};
    return keys;
}

std::optional<double> sortStatistic(const Picked& picked, SortKey key) {
    if (!isMeasured(picked)) {
        return std::nullopt;
    }
    const Summary& summary = picked.measurement().summary;
    const auto count = [](std::optional<std::int64_t> value) {
        return value ? std::optional(static_cast<double>(*value)) : std::nullopt;
    };
    switch (key) {
    case SortKey::worst:
        return judgedStatistic(picked.measurement());
    case SortKey::range:
        return summary.statistics.range;
    case SortKey::max:
        return summary.statistics.max;
    case SortKey::mean:
        return summary.statistics.mean;
    case SortKey::min:
        return summary.statistics.min;
    case SortKey::stddev:
        return summary.statistics.stddev;
    case SortKey::p99:
        return summary.statistics.p99;
    case SortKey::lost:
        return count(summary.lost);
    case SortKey::missed:
        return count(summary.missedDeadlines);
    case SortKey::frames:
        return count(summary.frames);
    default:
        return std::nullopt;
    }
}

bool sortsBefore(const Picked& one, const Picked& other, SortKey key) {
    if (key == SortKey::name) {
        // So that "run 9" comes before "run 10".
        if (const int order =
                strverscmp(lowerCase(one.run.name).c_str(), lowerCase(other.run.name).c_str())) {
            return order < 0;
        }
    }
    if (key == SortKey::date && one.run.created != other.run.created) {
        return one.run.created < other.run.created;
    }
    const std::optional<double> own = sortStatistic(one, key);
    const std::optional<double> others = sortStatistic(other, key);
    return own != others ? own > others : one.run.id < other.run.id;
}

} // namespace takt
