#include "core/import/recording_import.h"
#include "core/import/results/formats.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <set>
#include <utility>

namespace takt {
namespace {

constexpr Nanos millisecond = 1'000'000;
constexpr std::int64_t sequenceModulus = 65536;
constexpr std::size_t mostResponders = 1000;
constexpr auto nowhere = std::string_view::npos;

struct Reply {
    Nanos value;
    /// Windows says only "time<1ms".
    bool isBound;
};

/// In any language: "time=0.045 ms", "Zeit<1ms", "temps=3 ms".
std::optional<Reply> replyIn(std::string_view line) {
    const std::size_t unit = line.rfind("ms");
    const std::size_t sign = unit != nowhere ? line.find_last_of("=<", unit) : nowhere;
    if (sign == nowhere || sign == 0 || line[sign - 1] == ' ' ||
        line.substr(sign + 1, unit - sign - 1).find_first_not_of("0123456789., ") != nowhere) {
        return std::nullopt;
    }
    const std::optional<Nanos> value = numberAfter(line.substr(sign + 1), "", millisecond);
    return value ? std::optional(Reply{*value, line[sign] == '<'}) : std::nullopt;
}

/// The word before the first ": ", without brackets.
std::string senderIn(std::string_view line) {
    const std::vector<std::string_view> words = wordsOf(line.substr(0, line.find(": ")));
    std::string sender(words.empty() ? "" : words.back());
    std::erase_if(sender, [](char letter) { return letter == '(' || letter == ')'; });
    return sender;
}

/// One run of ping, from its heading to its summary.
class Ping {
public:
    bool isEmpty() const { return responders_.empty() && !sent_; }

    void take(std::string_view line) {
        const std::optional<std::int64_t> sequence =
            numberAfter(line, line.find("icmp_req=") != nowhere ? "icmp_req=" : "seq=");
        const std::optional<Reply> reply = replyIn(line);
        const std::string lower = reply ? "" : lowerCase(line);
        if (sequence) {
            last_ = last_ ? *last_ + shortestMove((*last_ + sequenceModulus) % sequenceModulus,
                                                  *sequence % sequenceModulus, sequenceModulus)
                          : *sequence % sequenceModulus;
        } else if (reply || lower.starts_with("request timed out") ||
                   lower.find("unreachable") != nowhere || lower.starts_with("general failure")) {
            last_ = last_.value_or(0) + 1;
        } else {
            takeFigures(line);
            return;
        }
        first_ = std::min(first_.value_or(headed_ && line.find("icmp_") != nowhere ? 1 : *last_),
                          *last_);
        highest_ = std::max(highest_, *last_);
        numbered_ = numbered_ || sequence;
        if (reply) {
            takeReply(line, *reply);
        }
    }

    void addTo(RunData& data, const ImportOptions& options) {
        if (!sent_) {
            worsen(data.run, RunState::partial, "cut_file",
                   "ping's summary is missing, so what was lost after the last line is not known.");
        }
        const std::int64_t sent = std::max(sent_.value_or(0), first_ ? highest_ - *first_ + 1 : 0);
        if (responders_.empty()) {
            responders_[target_].result.readings.statistics = figures_;
        }
        for (auto& [address, responder] : responders_) {
            Result& result = responder.result;
            result.name = "ping " + address;
            const std::int64_t answered =
                result.rows.empty() ? figures_.count.value_or(0) : std::ssize(result.rows);
            result.readings.frames = sent;
            result.readings.lost = sent - answered;
            result.readings.duplicates =
                numbered_ ? std::optional(responder.duplicates) : std::nullopt;
            result.readings.reordered =
                numbered_ ? std::optional(responder.reordered) : std::nullopt;
            const bool timed = std::ranges::count(result.rows, missing, &Result::Row::time) == 0;
            for (Result::Row& row : result.rows) {
                row = {timed ? row.time : missing, row.frame - *first_ + 1, row.value};
            }
            if (responder.bounds > 0) {
                result.notices.push_back(
                    note("bounded_values", fmt::format("For {} ping gave only a bound, such as "
                                                       "under 1 ms, which stands for the value.",
                                                       formatCount(responder.bounds, "sample"))));
            }
            addResult(data, std::move(result), options);
        }
    }

    void head(std::string_view line) {
        headed_ = true;
        target_ = wordsOf(line).at(1);
    }

private:
    struct Responder {
        Result result;
        std::set<std::int64_t> seen;
        std::int64_t duplicates = 0;
        std::int64_t reordered = 0;
        std::int64_t bounds = 0;
    };

    void takeReply(std::string_view line, const Reply& reply) {
        Responder& responder = responders_[senderIn(line)];
        if (responders_.size() > mostResponders) {
            throw InputError(fmt::format("At most {} responders are read.", mostResponders));
        }
        if (!responder.seen.insert(*last_).second) {
            ++responder.duplicates;
            return;
        }
        responder.reordered += *last_ < *responder.seen.rbegin() ? 1 : 0;
        responder.bounds += reply.isBound ? 1 : 0;
        // With -D, the time at which the reply came.
        const std::optional<Nanos> came =
            line.starts_with('[') && line.find_first_of(":-") > line.find(']')
                ? numberAfter(line, "[", nanosPerSecond)
                : std::nullopt;
        responder.result.rows.push_back(
            {came ? usableTime(Int128{*came} - reply.value) : missing, *last_, reply.value});
    }

    void takeFigures(std::string_view line) {
        if (line.find("packets transmitted") != nowhere) {
            sent_ = numberAfter(line, "");
            figures_.count = numberAfter(line, ",");
        } else if (std::ranges::count(line, '=') == 3 && line.find("ms") == nowhere) {
            // Windows: sent, received and lost, in its own language.
            sent_ = numberAfter(line, "=");
        } else if (line.find("min/avg/max") != nowhere) {
            const std::vector<std::string_view> parts =
                partsOf(line.substr(line.find('=') + 1), '/');
            const std::array figures{&figures_.min, &figures_.mean, &figures_.max,
                                     &figures_.stddev};
            for (std::size_t index = 0; index < std::min(parts.size(), figures.size()); ++index) {
                *figures.at(index) = figureAfter(parts[index], "", millisecond);
            }
        }
    }

    std::map<std::string, Responder> responders_;
    std::string target_;
    bool headed_ = false;
    bool numbered_ = false;
    std::optional<std::int64_t> first_;
    std::optional<std::int64_t> last_;
    std::int64_t highest_ = 0;
    std::optional<std::int64_t> sent_;
    Statistics figures_;
};

} // namespace

std::optional<RunData> readPing(const TextFile& file, const ImportOptions& options) {
    const auto isHeading = [](std::string_view line) {
        return line.starts_with("PING ") || line.starts_with("Pinging ");
    };
    const std::vector<std::string_view> opening = partsOf(file.text().substr(0, 65536), '\n');
    if (std::ranges::none_of(opening, [&](std::string_view line) {
            return (isHeading(line) && line.find("bytes") != nowhere) ||
                   (replyIn(line) &&
                    (lowerCase(line).find("ttl=") != nowhere || line.find("seq=") != nowhere ||
                     line.find(": time") != nowhere));
        })) {
        return std::nullopt;
    }
    RunData data = resultsRun("ping", "ping");
    Ping ping;
    const auto finish = [&] {
        if (!ping.isEmpty()) {
            std::exchange(ping, {}).addTo(data, options);
        }
    };
    file.forEachLine([&](std::string_view line) {
        if (isHeading(line)) {
            finish();
            ping.head(line);
        } else {
            ping.take(line);
        }
    });
    finish();
    if (const std::string_view last = file.unendedLine();
        last.find("min/avg/max") != nowhere && last.find(" ms") == nowhere) {
        data.run.notices.push_back(file.cutNotice());
    }
    if (data.run.measurements.empty()) {
        throw InputError(
            fmt::format("{} is ping's, but has neither a reply nor a summary.", file.path()));
    }
    return data;
}

} // namespace takt
