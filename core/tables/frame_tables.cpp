#include "core/tables/frame_tables.h"

#include <algorithm>

namespace takt {
namespace {

struct FateRow {
    const char* label;
    std::optional<std::int64_t> (*count)(const Fates&);
    /// Otherwise the row is left out when it is unknown for every stream.
    bool always = true;
};

using Count = std::optional<std::int64_t>;
const std::array<FateRow, 13> fateRows{{
    {"On the wire", [](const Fates& f) -> Count { return f.onWire; }},
    {"Dropped by etf: too late", [](const Fates& f) -> Count { return f.droppedLate; }},
    {"Dropped by etf: expired", [](const Fates& f) -> Count { return f.droppedExpired; }},
    {"Refused by the socket", [](const Fates& f) -> Count { return f.refused; }},
    {"Sent but not seen", [](const Fates& f) -> Count { return f.notSeen; }},
    {"  never reached the driver",
     [](const Fates& f) { return f.notSeen > 0 ? f.neverLeft : Count(); }, false},
    {"  dropped by the capture, at most",
     [](const Fates& f) {
         return f.notSeen > 0 ? std::min(f.captureDrops, Count(f.notSeen)) : Count();
     },
     false},
    {"  lost on the wire, at least",
     [](const Fates& f) { return f.notSeen > 0 ? f.lostOnWire : Count(); }, false},
    {"Of those lost, waited for the neighbour",
     [](const Fates& f) { return f.noNeighbour > 0 ? f.noNeighbour : Count(); }, false},
    {"Not attempted", [](const Fates& f) -> Count { return f.notAttempted; }},
    {"Unknown", [](const Fates& f) -> Count { return f.unknown; }},
    {"Of those sent, outside the gate", [](const Fates& f) { return f.outsideGate; }, false},
    {"Of those sent, in a later window", [](const Fates& f) { return f.missedWindows; }, false},
}};

std::vector<TableCell> stageRow(const std::string& title, const Statistics& statistics) {
    return {{title},
            TableCell::duration(statistics.min),
            TableCell::duration(statistics.p50),
            TableCell::duration(statistics.p99),
            TableCell::duration(statistics.max),
            TableCell::count(statistics.count)};
}

} // namespace

Table fateTable(std::span<const FrameAccount> accounts) {
    Table table{.header = {"Fate of each cycle"}};
    for (const FrameAccount& account : accounts) {
        table.header.push_back(accounts.size() > 1 ? account.name : "Cycles");
    }
    for (const FateRow& row : fateRows) {
        std::vector<TableCell> cells{TableCell{row.label}};
        for (const FrameAccount& account : accounts) {
            cells.push_back(TableCell::count(row.count(account.fates)));
        }
        if (row.always ||
            std::ranges::count(cells, TableCell::Kind::number, &TableCell::kind) > 0) {
            table.rows.push_back(std::move(cells));
        }
    }
    if (std::ranges::count(accounts, timestamp_sources::sender, &FrameAccount::timestampSource) >
        0) {
        table.notes.emplace_back(
            "Without a capture or a receiver, no frame is known to have reached the wire.");
    }
    return table;
}

Table stageTable(const FrameAccount& account) {
    Table table{.header = {"Where the time went", "Min", "Median", "p99", "Max", "Frames"}};
    for (const FrameAccount::Part& stage : account.stages) {
        table.rows.push_back(stageRow(stage.title, stage.statistics));
    }
    const bool seen =
        account.timestampSource != timestamp_sources::sender && !account.launchErrorAtNic;
    table.rows.push_back(stageRow(seen ? "Launch error" : "Launch error, at the sender",
                                  account.launchError.value_or(Statistics{})));
    if (!account.launchError) {
        table.notes.emplace_back(
            "Launch error needs launch times, and timestamps on a clock that is "
            "synchronised with the sender's.");
    }
    return table;
}

} // namespace takt
