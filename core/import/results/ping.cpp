#include "core/analysis/samples/recent_numbers.h"
#include "core/import/results/formats.h"
#include "core/import/results/ping_lines.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt {
namespace {

using ping::Reply;

constexpr std::int64_t sequenceModulus = 65536;
constexpr std::size_t mostResponders = 1000;

/// One run of ping, from its heading to its summary.
class Ping {
public:
    explicit Ping(std::optional<std::string> target = std::nullopt) : target_(std::move(target)) {}

    bool hasResults() const { return highest_ || unnumbered_ > 0 || counts_; }
    bool hasSummary() const { return counts_.has_value(); }
    void takeCounts(const ping::Counts& counts) { counts_ = counts; }
    void takeStatistics(const Statistics& statistics) { statistics_ = statistics; }
    void forgetSummary() { counts_.reset(); }

    /// A reply, or an error in its place.
    void takeRequest(std::optional<std::int64_t> sequence, const std::optional<Reply>& reply) {
        const std::int64_t number = sequence ? unwrapped(*sequence, reply) : ++unnumbered_;
        if (sequence) {
            lowest_ = std::min(lowest_.value_or(target_ ? 1 : number), number);
            highest_ = std::max(highest_.value_or(number), number);
        }
        if (reply && !reply->isDamaged) {
            takeReply(number, *reply);
        }
    }

    void addTo(RunData& data, const std::string& suffix, const ImportOptions& options) {
        const std::int64_t answered = answeredCount_;
        const std::int64_t shown = highest_ ? *highest_ - *lowest_ + 1 : unnumbered_;
        const std::int64_t sent = counts_ && counts_->sent >= answered ? counts_->sent : shown;
        // All of them with -q or -f.
        const std::int64_t unprinted = std::max<std::int64_t>(
            std::min(counts_ ? counts_->received.value_or(0) : 0, sent) - answered, 0);
        const bool summarised = responders_.empty() && statistics_.min && statistics_.max;
        if (responders_.empty()) {
            statistics_.count = unprinted;
            responders_[target_.value_or("")].result.readings.statistics = statistics_;
        }
        for (auto& [address, responder] : responders_) {
            ToolResult& result = responder.result;
            result.name = fmt::format("ping{}{}{}", address.empty() ? "" : " ", address, suffix);
            result.readings.frames = sent;
            result.readings.lost =
                std::max<std::int64_t>(sent - std::ssize(result.rows) - unprinted, 0);
            if (highest_) {
                result.readings.duplicates = responder.duplicates;
                result.readings.reordered = responder.reordered;
            }
            const bool timed =
                std::ranges::count(result.rows, missing, &ToolResult::Row::time) == 0;
            result.rows.rewrite([&](ToolResult::Row& row) {
                row = {timed ? row.time : missing, row.frame - lowest_.value_or(1) + 1, row.value};
            });
            if (unprinted > 0 && !summarised) {
                result.notices.push_back(
                    doubt("samples_missing",
                          fmt::format("ping's summary counts {} whose time is not in the file. "
                                      "Import all that it printed, or its summary alone.",
                                      formatCount(unprinted, "round trip"))));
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

private:
    struct Responder {
        ToolResult result;
        RecentNumbers seen;
        std::int64_t duplicates = 0;
        std::int64_t reordered = 0;
        std::int64_t bounds = 0;
    };

    /// The printed number has 16 bits, and an outage can be of any length. So a number lies ahead,
    /// unless its line shows that it is of an earlier request.
    std::int64_t unwrapped(std::int64_t sequence, const std::optional<Reply>& reply) {
        constexpr std::int64_t fewRequests = 64;
        constexpr Nanos shortestInterval = 50'000;
        if (!highest_) {
            return sequence % sequenceModulus;
        }
        const std::int64_t behind =
            ((*highest_ - shift_ - sequence) % sequenceModulus + sequenceModulus) % sequenceModulus;
        const std::int64_t earlier = *highest_ - behind;
        const auto responder = reply ? responders_.find(reply->sender) : responders_.end();
        // ping marks every repeat, except among the replies to a multicast.
        const bool fresh = responder != responders_.end() && responders_.size() == 1 &&
                           !reply->isDuplicate && responder->second.seen.contains(earlier);
        if (fresh && !target_ && sequence < fewRequests && behind < sequenceModulus / 2) {
            // The replies of several runs, without their headings.
            const std::int64_t first = std::min<std::int64_t>(sequence, 1);
            shift_ = *highest_ + 1 - first;
            return shift_ + sequence;
        }
        const std::int64_t mostBehind = reply && !reply->isDuplicate
                                            ? fewRequests + reply->roundTrip / shortestInterval
                                            : sequenceModulus;
        const bool isEarlier =
            behind == 0 || (!fresh && behind < std::min(mostBehind, sequenceModulus / 2));
        return isEarlier ? earlier : earlier + sequenceModulus;
    }

    void takeReply(std::int64_t number, const Reply& reply) {
        Responder& responder = responders_[reply.sender];
        if (responders_.size() > mostResponders) {
            throw InputError(fmt::format("At most {} responders are read.", mostResponders));
        }
        using enum RecentNumbers::Arrival;
        const RecentNumbers::Arrival arrival = responder.seen.add(number);
        if (arrival == duplicate) {
            ++responder.duplicates;
            return;
        }
        answeredCount_ += answered_.add(number) != duplicate ? 1 : 0;
        responder.reordered += arrival == reordered ? 1 : 0;
        responder.bounds += reply.isBound ? 1 : 0;
        responder.result.rows.add({reply.sent, number, reply.roundTrip});
    }

    /// Empty if it has no heading.
    std::optional<std::string> target_;
    std::map<std::string, Responder> responders_;
    RecentNumbers answered_;
    std::int64_t answeredCount_ = 0;
    std::optional<std::int64_t> lowest_;
    std::optional<std::int64_t> highest_;
    std::int64_t shift_ = 0;
    std::int64_t unnumbered_ = 0;
    std::optional<ping::Counts> counts_;
    Statistics statistics_;
};

void takeLine(std::string_view line, std::vector<Ping>& runs) {
    const auto unfinished = [&]() -> Ping& {
        return runs.empty() || runs.back().hasSummary() ? runs.emplace_back() : runs.back();
    };
    const std::optional<std::int64_t> sequence = ping::sequenceIn(line);
    if (const std::optional<Reply> reply = ping::replyIn(line);
        reply || sequence || ping::isFailure(line)) {
        unfinished().takeRequest(sequence, reply);
    } else if (std::optional<std::string> target = ping::targetIn(line)) {
        runs.emplace_back(std::move(target));
    } else if (const std::optional<ping::Counts> counts = ping::countsIn(line)) {
        unfinished().takeCounts(*counts);
    } else if (const std::optional<Statistics> statistics = ping::statisticsIn(line);
               statistics && !runs.empty()) {
        runs.back().takeStatistics(*statistics);
    } else if (has(line, "Control-Break") && !runs.empty()) {
        // Windows has given the counts so far, and goes on.
        runs.back().forgetSummary();
    }
}

bool isPing(const TextFile& file) {
    const std::string_view opening = file.opening();
    const bool named = has(lowerCase(opening), "ping");
    return std::ranges::any_of(partsOf(opening, '\n'), [&](std::string_view line) {
        return ping::targetIn(line) ||
               (named && ping::countsIn(line) && (has(line, "=") || has(opening, " ---"))) ||
               (ping::replyIn(line) &&
                (has(lowerCase(line), "ttl=") || has(line, "seq=") || has(line, ": time")));
    });
}

} // namespace

std::optional<RunData> readPing(const TextFile& file, const ImportOptions& options) {
    if (!isPing(file)) {
        return std::nullopt;
    }
    std::vector<Ping> runs;
    file.forEachLine([&](std::string_view line) { takeLine(line, runs); });
    if (std::ranges::none_of(runs, &Ping::hasResults)) {
        throw InputError(
            fmt::format("{} is ping's, but has neither a reply nor a summary.", file.path()));
    }
    RunData data = resultsRun("ping", "ping");
    if (!std::ranges::all_of(runs, &Ping::hasSummary)) {
        worsen(data.run, RunState::partial, "cut_file",
               "ping's summary is missing, so what was lost after the last line is not known. End "
               "ping with -c, -w or Ctrl+C, and import all that it printed.");
    }
    if (const std::string_view last = file.unendedLine();
        ping::statisticsIn(last) && !ping::hasUnit(last)) {
        data.run.notices.push_back(file.cutNotice());
    }
    for (std::size_t index = 0; index < runs.size(); ++index) {
        runs[index].addTo(data, runSuffix(index, runs.size()), options);
    }
    return data;
}

} // namespace takt
