#include "core/import/results/ping_lines.h"

#include "core/import/scanning.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <algorithm>
#include <array>

namespace takt::ping {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view digits = "0123456789";
constexpr std::array<std::string_view, 4> unitWords{"ms", "мс", "毫秒", "ミリ秒"};

std::size_t sequenceLabelIn(std::string_view line) {
    return std::min({line.rfind("icmp_seq="), line.rfind("icmp_req="), line.rfind(" seq=")});
}

/// The place of the = or < in "time=0.045 ms", "Zeit<1ms" or "время=3мс".
std::size_t timeSignIn(std::string_view line) {
    for (const std::string_view word : unitWords) {
        const std::size_t unit = line.rfind(word);
        const std::size_t sign = unit != nowhere ? line.find_last_of("=<", unit) : nowhere;
        if (sign != nowhere && sign > 0 && line[sign - 1] != ' ' &&
            line.substr(sign + 1, unit - sign - 1).find_first_not_of("0123456789., ") == nowhere) {
            return sign;
        }
    }
    return nowhere;
}

/// The word before the reply's fields, without brackets or the mark that ends it.
std::string senderIn(std::string_view beforeTime) {
    const std::size_t label = sequenceLabelIn(beforeTime);
    std::string_view start =
        withoutBlankEnds(beforeTime.substr(0, label != nowhere ? label : beforeTime.rfind(": ")));
    start.remove_suffix(label != nowhere && (start.ends_with(':') || start.ends_with(',')) ? 1 : 0);
    const std::vector<std::string_view> words = wordsOf(start);
    std::string sender(words.empty() ? "" : words.back());
    std::erase_if(sender, [](char letter) { return letter == '(' || letter == ')'; });
    return sender;
}

std::optional<std::int64_t> lastNumberIn(std::string_view clause) {
    clause = clause.substr(0, clause.find_last_of(digits) + 1);
    return wholeNumber(clause.substr(clause.find_last_not_of(digits) + 1));
}

/// "Sent = 4, Received = 3, Lost = 1"
std::optional<Counts> windowsCountsIn(std::string_view line) {
    const std::vector<std::string_view> parts = partsOf(line, '=');
    if (parts.size() != 4 || hasUnit(line)) {
        return std::nullopt;
    }
    const std::optional<std::int64_t> sent = leadingNumber(parts[1]);
    const std::optional<std::int64_t> received = leadingNumber(parts[2]);
    return received >= 0 && sent >= received && leadingNumber(parts[3]) == *sent - *received
               ? std::optional(Counts{.sent = *sent})
               : std::nullopt;
}

} // namespace

std::optional<std::string> targetIn(std::string_view line) {
    const std::size_t at =
        std::min({line.find("PING "), line.find("PING6("), line.find("Pinging ")});
    if (at == nowhere || (at > 0 && line[at - 1] >= 'A' && line[at - 1] <= 'Z')) {
        return std::nullopt;
    }
    line.remove_prefix(at);
    const std::vector<std::string_view> words = wordsOf(line);
    // Sizes such as 56(84) are the same in every language.
    const bool sized = std::ranges::any_of(words, [](std::string_view word) {
        return has(lowerCase(word), "byte") || (leadingNumber(word) && has(word, "("));
    });
    return sized && words.size() > 2
               ? std::optional(std::string(line.starts_with("PING6(") ? words.back() : words[1]))
               : std::nullopt;
}

std::optional<Reply> replyIn(std::string_view line) {
    const std::size_t sign = timeSignIn(line);
    const std::optional<Nanos> roundTrip =
        sign != nowhere ? numberAfter(line.substr(sign + 1), "", nanosPerMillisecond)
                        : std::nullopt;
    if (!roundTrip) {
        return std::nullopt;
    }
    const std::optional<Nanos> came =
        line.starts_with('[') && line.find_first_of(":-/") > line.find(']')
            ? numberAfter(line, "[", nanosPerSecond)
            : std::nullopt;
    const std::string_view remarks = line.substr(sign);
    return Reply{.sender = senderIn(line.substr(0, sign)),
                 .roundTrip = *roundTrip,
                 .isBound = line[sign] == '<',
                 .isDuplicate = has(remarks, "DUP"),
                 .isDamaged = has(remarks, "BAD CHECKSUM"),
                 .sent = came ? usableTime(Int128{*came} - *roundTrip) : missing};
}

std::optional<std::int64_t> sequenceIn(std::string_view line) {
    const std::size_t label = sequenceLabelIn(line);
    const std::optional<std::int64_t> number =
        label != nowhere ? numberAfter(line.substr(label), "=") : std::nullopt;
    return number >= 0 ? number : std::nullopt;
}

bool isFailure(std::string_view line) {
    const std::string lower = lowerCase(line);
    return has(lower, "request timed out") || has(lower, "unreachable") ||
           has(lower, "general failure");
}

std::optional<Counts> countsIn(std::string_view line) {
    if (const std::optional<Counts> counts = windowsCountsIn(line)) {
        return counts;
    }
    if (!has(line, "%") || has(line, "min/") || has(line, "---")) {
        return std::nullopt;
    }
    // "9 sent, 8 received, +1 errors, 11,1% loss", from the end, as a prefix may have commas too.
    std::vector<std::int64_t> numbers;
    std::string_view rest = line.substr(0, line.rfind('%'));
    for (bool isLoss = true; numbers.size() < 2 && !rest.empty(); isLoss = false) {
        std::size_t start = 0;
        for (const std::string_view comma : {", ", "，", "、"}) {
            start = has(rest, comma) ? std::max(start, rest.rfind(comma)) : start;
        }
        const std::string_view clause = rest.substr(start);
        rest = rest.substr(0, start);
        const bool isExtra = clause.starts_with(", +") || has(clause, "duplicates") ||
                             (numbers.empty() && has(clause, "+"));
        if (const std::optional<std::int64_t> number = lastNumberIn(clause);
            number && !isLoss && !isExtra) {
            numbers.push_back(*number);
        }
    }
    return numbers.size() == 2 ? std::optional(Counts{numbers[1], numbers[0]}) : std::nullopt;
}

std::optional<Statistics> statisticsIn(std::string_view line) {
    const std::size_t sign = line.rfind(" = ");
    if (sign == nowhere || has(line.substr(0, sign), "ewma")) {
        return std::nullopt;
    }
    const std::vector<std::string_view> parts = partsOf(line.substr(sign + 3), '/');
    const auto statistic = [&](std::size_t index) {
        return index < parts.size() ? quantityAfter(parts[index], "", nanosPerMillisecond)
                                    : std::nullopt;
    };
    return parts.size() > 1 && statistic(0) ? std::optional(Statistics{.min = statistic(0),
                                                                       .mean = statistic(1),
                                                                       .max = statistic(2),
                                                                       .stddev = statistic(3)})
                                            : std::nullopt;
}

bool hasUnit(std::string_view line) {
    const std::string_view values = line.substr(std::min(line.find('='), line.size()));
    return std::ranges::any_of(unitWords, [&](std::string_view word) { return has(values, word); });
}

} // namespace takt::ping
