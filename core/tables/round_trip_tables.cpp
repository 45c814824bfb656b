#include "core/tables/round_trip_tables.h"

#include "core/measure/definitions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace takt {
namespace {

constexpr std::size_t mostNamed = 6;

bool isSilent(const Summary& summary) {
    return summary.statistics.count == 0;
}

std::vector<const char*> faultsOf(const Summary& summary) {
    std::vector<const char*> faults;
    for (const auto& [count, word] :
         {std::pair(summary.lost, "lost"), std::pair(summary.missedDeadlines, "missed"),
          std::pair(summary.duplicates, "duplicates"), std::pair(summary.reordered, "reordered")}) {
        if (count > 0) {
            faults.push_back(word);
        }
    }
    return faults;
}

int urgency(const Summary& summary) {
    if (isSilent(summary)) {
        return 2;
    }
    return summary.lost && faultsOf(summary).empty() ? 0 : 1;
}

/// The whole counts a frame for every request and expected responder, heard or not.
std::int64_t unheardIn(const Run& run, const RoundTripAccount& account) {
    const auto requests = std::ranges::find_if(run.measurements, [](const Measurement& each) {
        return each.summary.isOfOneResponder() || each.metric == Metric::wakeupLatency;
    });
    if (requests == run.measurements.end() || requests->summary.frames.value_or(0) == 0) {
        return 0;
    }
    const std::int64_t expected =
        run.measurements[0].summary.frames.value_or(0) / *requests->summary.frames;
    return std::max<std::int64_t>(0, expected - std::ssize(account.responders));
}

const char* meaningOf(const Measurement& part) {
    static const std::map<Stage, const char*> stages{
        {Stage::turnaround,
         "From the request's arrival at the server to its reply's sending, on the "
         "server's clock."},
        {Stage::network,
         "The round trip minus the server's turnaround: both stacks and the network."},
        {Stage::forward,
         "From the client's sending to the server's receiving, on synchronised clocks."},
        {Stage::reverse,
         "From the server's sending to the client's receiving, on synchronised clocks."}};
    if (part.metric == Metric::wakeupLatency) {
        return "When the client ran minus its ideal tick. It is no part of the round trip.";
    }
    if (part.stage()) {
        return stages.at(*part.stage());
    }
    return part.recipe->timeColumn == columns::time ? traitsOf(Metric::roundTrip).definition
                                                    : "The round trip between the client's send "
                                                      "and receive timestamps, without the time "
                                                      "spent above them.";
}

TableCell indexCell(std::size_t index) {
    return TableCell::number(static_cast<double>(index), std::to_string(index));
}

std::string someOf(std::vector<std::string> names) {
    if (const std::size_t count = names.size(); count > mostNamed) {
        names.resize(mostNamed);
        names.push_back(fmt::format("and {} more", count - mostNamed));
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

} // namespace

std::optional<RoundTripAccount> roundTripAccount(const Run& run) {
    if (run.measurements.empty() || run.measurements[0].recipeAs<ReplyRecipe>() == nullptr) {
        return std::nullopt;
    }
    RoundTripAccount account;
    for (std::size_t index = 0; index < run.measurements.size(); ++index) {
        const Measurement& each = run.measurements[index];
        if (each.recipe && each.recipe->stream == run.measurements[0].recipe->stream) {
            (each.summary.isOfOneResponder() ? account.responders : account.parts).push_back(index);
            if (each.summary.isOfOneResponder() && !isUnlisted(each) && isSilent(each.summary)) {
                ++account.silent;
            }
        }
    }
    std::ranges::stable_sort(account.responders, std::greater(), [&](std::size_t index) {
        return urgency(run.measurements[index].summary);
    });
    account.group = run.measurements[0].summary.of(&ReplySummary::group) == true;
    account.unheard = account.group ? unheardIn(run, account) : 0;
    account.silent += account.unheard;
    return account;
}

bool isUnlisted(const Measurement& responder) {
    return responder.role != Role::cyclic;
}

bool isOfAllResponders(const Picked& picked) {
    const Measurement& measurement = picked.measurement();
    const std::optional<RoundTripAccount> account = roundTripAccount(picked.run);
    return account && account->group && measurement.recipeAs<ReplyRecipe>() != nullptr &&
           !measurement.summary.isOfOneResponder();
}

std::string responderVerdict(const Summary& summary) {
    if (isSilent(summary)) {
        return "silent";
    }

    const std::vector<const char*> faults = faultsOf(summary);
    if (faults.empty()) {
        return summary.lost ? "ok" : "loss unknown";
    }
    return fmt::format("{}", fmt::join(faults, ", "));
}

Table partsTable(const Run& run, const RoundTripAccount& account) {
    Table table{
        .header = {"#", "Parts of the trip", "Min", "Median", "Mean", "p99", "Max", "Samples"}};
    bool turnaround = false;
    for (const std::size_t index : account.parts) {
        const Measurement& part = run.measurements[index];
        const Statistics& statistics = part.summary.statistics;
        turnaround = turnaround || part.stage() == Stage::turnaround;
        table.rows.push_back({indexCell(index),
                              {.text = part.name, .definition = meaningOf(part)},
                              TableCell::duration(statistics.min),
                              TableCell::duration(statistics.p50),
                              TableCell::duration(statistics.mean),
                              TableCell::duration(statistics.p99),
                              TableCell::duration(statistics.max),
                              TableCell::count(statistics.count)});
    }
    if (!turnaround && run.measurements[0].summary.statistics.count > 0) {
        table.notes.emplace_back("The far end did not timestamp its replies, so its turnaround is "
                                 "unknown. takt-probe echo does.");
    }
    return table;
}

Table respondersTable(const Run& run, const RoundTripAccount& account) {
    Table table{.header = {"#", "Responder", "Verdict", "Min", "Mean", "Max", "Missed", "Late",
                           "Lost", "Duplicates", "Reordered"},
                .definitions = {{"Missed", definitions::missedDeadlines},
                                {"Late", definitions::lateCycles},
                                {"Lost", definitions::lostReplies},
                                {"Duplicates", definitions::duplicateReplies},
                                {"Reordered", definitions::reorderedReplies}}};
    if (account.unheard > 0) {
        table.rows.push_back({TableCell::unknown(),
                              {fmt::format("{} of unknown address", account.unheard)},
                              {.text = "silent", .alarming = true}});
        table.rows.back().resize(table.header.size(), TableCell::unknown());
    }
    for (const std::size_t index : account.responders) {
        const Summary& summary = run.measurements[index].summary;
        // No reply was in time either, so a zero would look better than it is.
        const auto ofReplies = [&](std::optional<std::int64_t> count) {
            return TableCell::trouble(isSilent(summary) ? std::nullopt : count);
        };
        table.rows.push_back({indexCell(index),
                              {*summary.replies->responder +
                               (isUnlisted(run.measurements[index]) ? " (unlisted)" : "")},
                              {.text = responderVerdict(summary), .alarming = urgency(summary) > 0},
                              TableCell::duration(summary.statistics.min),
                              TableCell::duration(summary.statistics.mean),
                              TableCell::duration(summary.statistics.max),
                              ofReplies(summary.missedDeadlines),
                              ofReplies(summary.of(&ReplySummary::lateCycles)),
                              TableCell::trouble(summary.lost),
                              ofReplies(summary.duplicates),
                              ofReplies(summary.reordered)});
    }
    return table;
}

std::vector<std::string> responderNotes(const Run& run, const RoundTripAccount& account) {
    std::vector<std::string> silent;
    std::vector<std::string> losing;
    const Summary* slowest = nullptr;
    std::vector<std::size_t> byLoss = account.responders;
    const std::size_t unlisted =
        std::erase_if(byLoss, [&](std::size_t at) { return isUnlisted(run.measurements[at]); });
    std::ranges::stable_sort(byLoss, std::greater(),
                             [&](std::size_t at) { return run.measurements[at].summary.lost; });
    for (const std::size_t index : byLoss) {
        const Summary& summary = run.measurements[index].summary;
        if (isSilent(summary)) {
            silent.push_back(*summary.replies->responder);
            continue;
        }
        if (summary.lost > 0) {
            losing.push_back(
                fmt::format("{} ({})", *summary.replies->responder, formatCount(*summary.lost)));
        }
        if (slowest == nullptr || summary.statistics.max > slowest->statistics.max) {
            slowest = &summary;
        }
    }
    if (account.unheard > 0) {
        silent.push_back(fmt::format("{} of unknown address", account.unheard));
    }
    const std::int64_t all = std::ssize(byLoss) + account.unheard;
    std::vector<std::string> notes{
        fmt::format("{} of {} answered{}.", all - account.silent, formatCount(all, "responder"),
                    unlisted > 0 ? fmt::format(", and {} unlisted", unlisted) : "")};
    if (slowest != nullptr && slowest->statistics.max) {
        notes[0] +=
            fmt::format(" The slowest reply, {}, came from {}.",
                        formatDuration(*slowest->statistics.max), *slowest->replies->responder);
    }
    if (!silent.empty()) {
        notes.push_back(fmt::format("Never answered: {}.", someOf(silent)));
    }
    if (!losing.empty()) {
        notes.push_back(fmt::format("Lost replies: {}.", someOf(losing)));
    }
    return notes;
}

} // namespace takt
