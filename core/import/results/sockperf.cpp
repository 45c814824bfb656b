#include "core/import/results/formats.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

namespace takt {
namespace {

/// What sockperf says once of a run, whatever the number of servers.
struct Totals {
    std::optional<double> lengthNs;
    std::optional<double> warmUpNs;
    std::optional<std::int64_t> replies;
};

/// One server's summary and table.
struct Block {
    int run = 0;
    std::optional<std::int64_t> server;
    Totals totals;
    ToolResult result;
    std::optional<double> measuredNs;
    bool hasTable = false;
    bool tableCut = false;
    /// With --full-rtt. Otherwise sockperf's statistics are half the trip.
    bool whole = false;
    bool unanswered = false;

    bool hasSummary() const {
        return result.readings.statistics.min && result.readings.statistics.max;
    }
    bool hasLatencies() const { return !result.rows.empty() || result.readings.statistics.max; }
    std::int64_t observations() const {
        return result.rows.empty() ? result.readings.statistics.count.value_or(0)
                                   : std::ssize(result.rows);
    }
    /// A reply that comes out of order is no observation.
    std::int64_t requests() const {
        return observations() + result.readings.lost.value_or(0) +
               result.readings.reordered.value_or(0);
    }
    bool isCut() const {
        return hasTable ? tableCut || result.readings.statistics.count > std::ssize(result.rows)
                        : !hasSummary() && !unanswered;
    }
};

/// ping-pong waits for a lost reply until its time is up, and then counts nothing as dropped.
std::optional<Notice> stallIn(const Block& block) {
    constexpr double coolDownNs = 200e6;
    constexpr double spareIntervals = 4;
    const auto& [length, warmUp, replies] = block.totals;
    if (!length || !warmUp || replies <= 0 || !block.measuredNs || block.requests() == 0) {
        return std::nullopt;
    }
    const double interval = std::max(*block.measuredNs / static_cast<double>(block.requests()),
                                     *length / static_cast<double>(*replies));
    if (*length - *warmUp - *block.measuredNs <= coolDownNs + spareIntervals * interval) {
        return std::nullopt;
    }
    return doubt("replies_stopped",
                 fmt::format("sockperf ran for {}, but its statistics cover only {}: ping-pong "
                             "stops at the first reply that does not come. Run it again, or use "
                             "under-load, which goes on and counts the loss.",
                             formatDuration(*length), formatDuration(*block.measuredNs)));
}

class Log {
public:
    void take(std::string_view line) {
        if (has(line, "txTime")) {
            Block& block = open(!blocks_.empty() && blocks_.back().hasTable);
            block.hasTable = inTable_ = true;
            block.whole = block.whole || has(line, "rtt");
            // A table without a summary may have been copied without its closing rule.
            block.tableCut = block.result.readings.lost.has_value();
            width_ = 0;
            badRow_ = false;
        } else if (inTable_ && line.starts_with("--")) {
            blocks_.back().tableCut = badRow_;
            inTable_ = false;
        } else if (inTable_ && !has(line, "sockperf")) {
            takeRow(line);
        } else {
            inTable_ = false;
            takeHeading(line);
            takeStatistics(line);
        }
    }

    RunData finish(const TextFile& file, const ImportOptions& options) {
        if (std::ranges::none_of(blocks_, [](const Block& each) {
                return each.hasLatencies() || each.unanswered;
            })) {
            throw InputError(fmt::format("{} is sockperf's, but has no latencies. Run its "
                                         "ping-pong or under-load with --full-log.",
                                         file.path()));
        }
        RunData data = resultsRun("sockperf", "sockperf's client");
        if (unfinished_ || unfinishedEarlier_ || std::ranges::any_of(blocks_, &Block::isCut)) {
            worsen(data.run, RunState::partial, "cut_file",
                   "sockperf's output is cut off, so its worst samples may be missing. Import the "
                   "whole of it, or run the test again.");
        }
        // Its statistics have three decimals.
        if (const std::string_view last = file.unendedLine();
            has(last, "observation =") &&
            last.substr(std::min(last.rfind('.'), last.size())).size() <= 3) {
            data.run.notices.push_back(file.cutNotice());
        }
        // The servers of one run are sent the same requests.
        std::map<int, std::int64_t> requests;
        std::map<int, int> servers;
        for (const Block& block : blocks_) {
            requests[block.run] = std::max(requests[block.run], block.requests());
            ++servers[block.run];
        }
        for (Block& block : blocks_) {
            block.result.name =
                "sockperf" + (servers.size() > 1 ? fmt::format(", run {}", block.run) : "") +
                (servers[block.run] > 1 ? fmt::format(", server {}", block.server.value_or(0))
                                        : "");
            add(block, requests[block.run], data, options);
        }
        return data;
    }

private:
    static void add(Block& block, std::int64_t requestsInRun, RunData& data,
                    const ImportOptions& options) {
        ToolResult& result = block.result;
        Readings& readings = result.readings;
        Statistics& own = readings.statistics;
        if (std::optional<Notice> stall = stallIn(block)) {
            result.notices.push_back(std::move(*stall));
        }
        readings.frames = block.requests();
        if (block.unanswered && requestsInRun > 0) {
            readings.frames = readings.lost = requestsInRun;
        } else if (block.unanswered) {
            result.notices.push_back(
                doubt("nothing_received",
                      "sockperf measured no reply, and does not say how many were lost. Check that "
                      "the server runs, and that the test outlasts its warm-up."));
        }
        if (!block.whole && block.hasLatencies()) {
            result.notices.push_back(note("whole_round_trip",
                                          "sockperf reports half the round trip. These statistics "
                                          "are of the whole trip: twice its own."));
            for (std::optional<double>* each :
                 {&own.min, &own.mean, &own.max, &own.stddev, &own.p50, &own.p99, &own.p999}) {
                *each = *each ? std::optional(2 * **each) : std::nullopt;
            }
        }
        if (readings.reordered > 0) {
            result.notices.push_back(note(
                "reordered_unmeasured", fmt::format("sockperf left out {} that came out of order.",
                                                    formatCount(*readings.reordered, "sample"))));
        }
        addResult(data, std::move(result), options);
    }

    /// The block that is being read, unless `another` is due.
    Block& open(bool another, std::optional<std::int64_t> server = std::nullopt) {
        if (another || blocks_.empty() || unfinished_) {
            const bool sameRun = !blocks_.empty() && !unfinished_ && blocks_.back().server &&
                                 server > blocks_.back().server;
            runs_ += sameRun ? 0 : 1;
            blocks_.push_back({.run = runs_,
                               .server = server,
                               .totals = sameRun ? blocks_.back().totals : totals_});
            totals_ = {};
            unfinished_ = false;
        }
        return blocks_.back();
    }

    void takeHeading(std::string_view line) {
        if (has(line, "Starting test")) {
            unfinishedEarlier_ = unfinishedEarlier_ || unfinished_;
            unfinished_ = true;
        } else if (has(line, "messages sent in")) {
            // A test of throughput has no latencies to wait for.
            unfinished_ = false;
        } else if (has(line, "[Total Run]")) {
            unfinished_ = true;
            totals_ = {quantityAfter(line, "RunTime=", nanosPerSecond),
                       quantityAfter(line, "Warm up time=", nanosPerMillisecond),
                       numberAfter(line, "ReceivedMessages=")};
        } else if (has(line, "Server No:")) {
            open(true, numberAfter(line, "Server No:"));
        } else if (has(line, "No messages were received")) {
            // It is said once for each server, under no heading.
            open(blocks_.empty() || !blocks_.back().unanswered).unanswered = true;
        } else if (has(line, "No valid observations") || has(line, "Test end before test start")) {
            open(false).unanswered = true;
        } else if (has(line, "[Valid Duration]")) {
            open(!blocks_.empty() && blocks_.back().measuredNs).measuredNs =
                quantityAfter(line, "RunTime=", nanosPerSecond);
        }
    }

    void takeRow(std::string_view line) {
        if (line.empty()) {
            return;
        }
        if (badRow_) {
            throw InputError("The row before this is not one of sockperf's.");
        }
        const std::vector<std::string_view> cells = partsOf(line, ',');
        const std::size_t first = cells.size() == 4 ? 1 : 0;
        const bool shaped =
            (cells.size() == 2 || cells.size() == 4) && (width_ == 0 || cells.size() == width_);
        const auto timeIn = [&](std::size_t cell) {
            return shaped ? scaledNumber(cells[cell], nanosPerSecond).value_or(-1) : -1;
        };
        const Nanos sent = timeIn(first);
        const Nanos received = timeIn(first + 1);
        badRow_ = sent < 0 || received < sent;
        Block& block = blocks_.back();
        block.tableCut = block.tableCut || badRow_;
        if (!badRow_) {
            width_ = cells.size();
            block.result.rows.add({sent, std::ssize(block.result.rows) + 1, received - sent});
        }
    }

    /// Even where the headings were filtered out, a statistic that comes again begins another
    /// block.
    template <typename Number, typename Place>
    void put(const std::optional<Number>& number, Place placeIn) {
        if (number) {
            const bool another =
                !blocks_.empty() && (blocks_.back().hasTable || blocks_.back().unanswered ||
                                     placeIn(blocks_.back().result.readings).has_value());
            placeIn(open(another).result.readings) = number;
        }
    }

    void takeStatistics(std::string_view line) {
        for (const auto& [label, statistic] : {std::pair("avg-rtt=", &Statistics::mean),
                                               {"avg-latency=", &Statistics::mean},
                                               {"avg-lat=", &Statistics::mean},
                                               {"std-dev=", &Statistics::stddev},
                                               {"<MIN> observation =", &Statistics::min},
                                               {"<MAX> observation =", &Statistics::max},
                                               {"percentile 50.000 =", &Statistics::p50},
                                               {"percentile 99.000 =", &Statistics::p99},
                                               {"percentile 99.900 =", &Statistics::p999}}) {
            put(
                quantityAfter(line, label, nanosPerMicrosecond),
                [member = statistic](Readings & all) -> auto& { return all.statistics.*member; });
        }
        for (const auto& [label, count] : {std::pair("dropped messages =", &Readings::lost),
                                           {"duplicated messages =", &Readings::duplicates},
                                           {"out-of-order messages =", &Readings::reordered}}) {
            put(
                countAfter(line, label), [member = count](Readings & all) -> auto& {
                    return all.*member;
                });
        }
        if (has(line, " observations")) {
            put(
                countAfter(line, "Total"),
                [](Readings & all) -> auto& { return all.statistics.count; });
        }
        if (!blocks_.empty() && (has(line, "avg-rtt=") || has(line, "Summary: Round trip"))) {
            blocks_.back().whole = true;
        }
    }

    static std::optional<std::int64_t> countAfter(std::string_view line, std::string_view label) {
        const std::optional<std::int64_t> count = numberAfter(line, label);
        return count >= 0 && count < std::int64_t{1} << 40 ? count : std::nullopt;
    }

    std::vector<Block> blocks_;
    int runs_ = 0;
    /// For the next block.
    Totals totals_;
    /// A run has begun, and has no block yet.
    bool unfinished_ = false;
    bool unfinishedEarlier_ = false;
    std::size_t width_ = 0;
    bool inTable_ = false;
    bool badRow_ = false;
};

} // namespace

std::optional<RunData> readSockperf(const TextFile& file, const ImportOptions& options) {
    if (!file.mentions("sockperf: ") && !file.mentions("txTime(sec), rxTime(sec)") &&
        !file.hasLine("txTime, rxTime")) {
        return std::nullopt;
    }
    Log log;
    file.forEachLine([&](std::string_view line) { log.take(line); });
    return log.finish(file, options);
}

} // namespace takt
