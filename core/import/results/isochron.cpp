#include "capture/bytes.h"
#include "core/import/results/formats.h"
#include "core/model/spill/spill_sort.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <utility>

namespace takt {
namespace {

constexpr std::size_t headerBytes = 96;
constexpr std::size_t sendBytes = 48;
constexpr std::size_t receiveBytes = 32;
constexpr std::uint32_t knownVersion = 4;
constexpr std::uint16_t withoutSync = 1;
constexpr std::size_t hardware = 0;
constexpr std::size_t software = 1;

template <typename Word>
Word field(Bytes bytes, std::size_t offset) {
    return load<Word>(bytes, offset, std::endian::big);
}

/// The file has zero for what is missing.
Nanos timestampAt(Bytes record, std::size_t offset) {
    const auto timestamp = field<std::uint64_t>(record, offset);
    return timestamp == 0 ? missing : usableTime(timestamp);
}

struct Cycle {
    std::int64_t id = 0;
    Nanos scheduled = missing;
    Nanos woke = missing;
    /// Hardware, then software.
    std::array<Nanos, 2> left{missing, missing};
    std::array<Nanos, 2> arrived{missing, missing};
    bool received = false;
};

/// `visit(record)` for the whole records of the log whose offset and size the header has at these
/// places.
template <typename Visit>
void forEachRecord(const SpillList<char>& all, Bytes header, std::size_t offsetAt,
                   std::size_t sizeAt, std::size_t recordBytes, Run& run, Visit visit) {
    const std::size_t start =
        std::min<std::uint64_t>(field<std::uint64_t>(header, offsetAt), all.size());
    const std::size_t size = field<std::uint32_t>(header, sizeAt);
    if (all.size() - start < size && run.state == RunState::complete) {
        worsen(run, RunState::partial, "cut_file",
               "The file is cut off. Read its whole records. Import a whole copy.");
    }
    SpillList<char>::Reader bytes(all);
    std::vector<std::uint8_t> record(recordBytes);
    for (std::size_t at = start; at + recordBytes <= std::min(start + size, all.size());) {
        std::ranges::generate(record, [&] { return static_cast<std::uint8_t>(bytes[at++]); });
        visit(Bytes(record));
    }
}

/// In the order of their ids. Of two records with one id, the later counts.
SpillList<Cycle> cyclesOf(const SpillList<char>& all, Bytes header, Run& run) {
    SpillList<Cycle> records;
    forEachRecord(all, header, 64, 80, sendBytes, run, [&](Bytes send) {
        if (const auto id = field<std::uint32_t>(send, 0);
            id != 0 && timestampAt(send, 8) != missing) {
            records.add({id,
                         timestampAt(send, 8),
                         timestampAt(send, 16),
                         {timestampAt(send, 24), timestampAt(send, 32)}});
        }
    });
    forEachRecord(all, header, 72, 84, receiveBytes, run, [&](Bytes receive) {
        records.add({.id = field<std::uint32_t>(receive, 0),
                     .arrived = {timestampAt(receive, 16), timestampAt(receive, 24)},
                     .received = true});
    });
    sortBy(records, &Cycle::id);
    SpillList<Cycle> cycles;
    std::optional<Cycle> open;
    for (const Cycle record : records) {
        if (open && open->id != record.id) {
            cycles.add(*std::exchange(open, {}));
        }
        if (!record.received) {
            open = record;
        } else if (open) {
            open->arrived = record.arrived;
            open->received = true;
        }
    }
    if (open) {
        cycles.add(*open);
    }
    return cycles;
}

/// Hardware timestamps if there are any, at the sender or at `bothEnds`. The two kinds are on
/// different clocks, and are never mixed.
std::size_t bestKind(const SpillList<Cycle>& cycles, bool bothEnds) {
    const auto anyHas = [&](auto member) {
        return std::ranges::any_of(
            cycles, [&](const auto& each) { return (each.*member)[hardware] != missing; });
    };
    const bool anyCame =
        std::ranges::any_of(cycles, [](const auto& each) { return each.received; });
    return anyHas(&Cycle::left) && (!bothEnds || !anyCame || anyHas(&Cycle::arrived)) ? hardware
                                                                                      : software;
}

void doubtUntimed(ToolResult& result, std::int64_t frames) {
    if (const std::int64_t untimed = frames - std::ssize(result.rows); untimed > 0) {
        result.notices.push_back(
            doubt("untimed_frames",
                  fmt::format("Did not measure {} that isochron logged without a timestamp. Run it "
                              "again with timestamps on, and no other program taking the NIC's.",
                              formatCount(untimed, "frame"))));
    }
}

} // namespace

bool isIsochron(const InputFile& file) {
    return file.head().starts_with("ISOCHRON");
}

RunData readIsochron(InputFile& file, const ImportOptions& options, const Progress& progress) {
    const SpillList<char> content = wholeOf(file, progress);
    const Bytes header(reinterpret_cast<const std::uint8_t*>(file.head().data()),
                       file.head().size());
    if (header.size() < headerBytes) {
        throw InputError(fmt::format("{} has no whole header: the file is cut off.", file.path()));
    }
    if (const auto version = field<std::uint32_t>(header, 8); version != knownVersion) {
        throw InputError(fmt::format("{} is isochron's format {}, and only {} is read.",
                                     file.path(), version, knownVersion));
    }
    RunData data = resultsRun("isochron", "");
    const SpillList<Cycle> cycles = cyclesOf(content, header, data.run);
    const bool cut = data.run.state != RunState::complete;
    if (const std::int64_t planned = field<std::uint32_t>(header, 12);
        std::ssize(cycles) < planned && !cut) {
        worsen(data.run, RunState::partial, "sender_stopped",
               fmt::format("isochron stopped after {} of its {}. Run it again, to its end.",
                           formatCount(std::ssize(cycles)), formatCount(planned, "frame")));
    }
    const std::size_t sent = bestKind(cycles, false);
    const std::size_t both = bestKind(cycles, true);
    data.run.provenance.timestampedBy =
        both == hardware   ? "the NICs, as isochron logged them"
        : sent == software ? "the kernels, as isochron logged them"
                           : "the kernels for the path delay, and the sender's NIC for the rest";
    data.run.frames = std::ssize(cycles);

    ToolResult path{.name = "Path delay", .metric = Metric::oneWayDelay};
    ToolResult launch{.name = "Sent minus scheduled", .metric = Metric::launchError};
    ToolResult wakeup{.name = "Sender", .metric = Metric::wakeupLatency};
    SpillList<ToolResult::Row> sendings;
    const auto advance = static_cast<Nanos>(field<std::uint64_t>(header, 32));
    for (const Cycle cycle : cycles) {
        const auto add = [&](ToolResult& result, Nanos from, Nanos to) {
            if (from != missing && to != missing) {
                result.rows.add({cycle.scheduled, cycle.id, to - from});
            }
        };
        add(path, cycle.left.at(both), cycle.arrived.at(both));
        add(launch, cycle.scheduled, cycle.left.at(sent));
        add(wakeup, usableTime(Int128{cycle.scheduled} - advance), cycle.woke);
        if (cycle.left.at(sent) != missing) {
            sendings.add({cycle.left.at(sent), cycle.id});
        }
    }
    // With a receiver's log, the path has its loss even if it has no sample.
    if (field<std::uint32_t>(header, 84) > 0) {
        const std::int64_t received =
            std::ranges::count_if(cycles, [](const auto& each) { return each.received; });
        path.readings.frames = std::ssize(cycles);
        path.readings.lost = cut ? std::nullopt : std::optional(std::ssize(cycles) - received);
        doubtUntimed(path, received);
        if ((field<std::uint16_t>(header, 18) & withoutSync) != 0) {
            path.notices.push_back(note(
                "sync_unchecked", "isochron did not check that the two clocks were synchronised."));
        }
        addResult(data, std::move(path), options);
    }
    for (ToolResult* result : {&launch, &wakeup}) {
        if (!result->rows.empty()) {
            doubtUntimed(*result, std::ssize(cycles));
            addResult(data, std::move(*result), options);
        }
    }
    const auto period = static_cast<double>(field<std::uint64_t>(header, 48));
    addFrames(data, "Sent frames", std::move(sendings),
              {.periodNs = options.periodNs || period < 1 ? options.periodNs : period});
    return data;
}

} // namespace takt
