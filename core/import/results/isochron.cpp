#include "capture/bytes.h"
#include "core/import/recording_import.h"
#include "core/import/results/formats.h"
#include "core/model/text.h"

#include <fmt/core.h>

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
    Nanos scheduled = missing;
    Nanos woke = missing;
    /// Hardware, then software.
    std::array<Nanos, 2> left{missing, missing};
    std::array<Nanos, 2> arrived{missing, missing};
    bool received = false;
};

/// The whole records of the log whose offset and size the header has at these places.
std::vector<Bytes> recordsOf(Bytes all, std::size_t offsetAt, std::size_t sizeAt,
                             std::size_t recordBytes, Run& run) {
    const Bytes rest =
        all.subspan(std::min<std::uint64_t>(field<std::uint64_t>(all, offsetAt), all.size()));
    const std::size_t size = field<std::uint32_t>(all, sizeAt);
    if (rest.size() < size && run.state == RunState::complete) {
        worsen(run, RunState::partial, "cut_file",
               "The file is cut off. Read its whole records. Import a whole copy.");
    }
    std::vector<Bytes> records;
    for (std::size_t at = 0; at + recordBytes <= std::min(size, rest.size()); at += recordBytes) {
        records.push_back(rest.subspan(at, recordBytes));
    }
    return records;
}

std::map<std::int64_t, Cycle> cyclesOf(Bytes all, Run& run) {
    std::map<std::int64_t, Cycle> cycles;
    for (const Bytes send : recordsOf(all, 64, 80, sendBytes, run)) {
        if (const auto id = field<std::uint32_t>(send, 0);
            id != 0 && timestampAt(send, 8) != missing) {
            cycles[id] = {timestampAt(send, 8),
                          timestampAt(send, 16),
                          {timestampAt(send, 24), timestampAt(send, 32)}};
        }
    }
    for (const Bytes receive : recordsOf(all, 72, 84, receiveBytes, run)) {
        if (const auto found = cycles.find(field<std::uint32_t>(receive, 0));
            found != cycles.end()) {
            found->second.arrived = {timestampAt(receive, 16), timestampAt(receive, 24)};
            found->second.received = true;
        }
    }
    return cycles;
}

/// Hardware timestamps if there are any, at the sender or at `bothEnds`. The two kinds are on
/// different clocks, and are never mixed.
std::size_t bestKind(const std::map<std::int64_t, Cycle>& cycles, bool bothEnds) {
    const auto anyHas = [&](auto member) {
        return std::ranges::any_of(
            cycles, [&](const auto& each) { return (each.second.*member)[hardware] != missing; });
    };
    const bool anyCame =
        std::ranges::any_of(cycles, [](const auto& each) { return each.second.received; });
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
    const std::string content = wholeOf(file, progress);
    const Bytes all(reinterpret_cast<const std::uint8_t*>(content.data()), content.size());
    if (all.size() < headerBytes) {
        throw InputError(fmt::format("{} has no whole header: the file is cut off.", file.path()));
    }
    if (const auto version = field<std::uint32_t>(all, 8); version != knownVersion) {
        throw InputError(fmt::format("{} is isochron's format {}, and only {} is read.",
                                     file.path(), version, knownVersion));
    }
    RunData data = resultsRun("isochron", "");
    const std::map<std::int64_t, Cycle> cycles = cyclesOf(all, data.run);
    const bool cut = data.run.state != RunState::complete;
    if (const std::int64_t planned = field<std::uint32_t>(all, 12);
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
    std::vector<ToolResult::Row> sendings;
    const auto advance = static_cast<Nanos>(field<std::uint64_t>(all, 32));
    for (const auto& [id, cycle] : cycles) {
        const auto add = [&, frame = id, time = cycle.scheduled](ToolResult& result, Nanos from,
                                                                 Nanos to) {
            if (from != missing && to != missing) {
                result.rows.push_back({time, frame, to - from});
            }
        };
        add(path, cycle.left.at(both), cycle.arrived.at(both));
        add(launch, cycle.scheduled, cycle.left.at(sent));
        add(wakeup, usableTime(Int128{cycle.scheduled} - advance), cycle.woke);
        if (cycle.left.at(sent) != missing) {
            sendings.push_back({cycle.left.at(sent), id});
        }
    }
    // With a receiver's log, the path has its loss even if it has no sample.
    if (field<std::uint32_t>(all, 84) > 0) {
        const std::int64_t received =
            std::ranges::count_if(cycles, [](const auto& each) { return each.second.received; });
        path.readings.frames = std::ssize(cycles);
        path.readings.lost = cut ? std::nullopt : std::optional(std::ssize(cycles) - received);
        doubtUntimed(path, received);
        if ((field<std::uint16_t>(all, 18) & withoutSync) != 0) {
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
    const auto period = static_cast<double>(field<std::uint64_t>(all, 48));
    addFrames(data, "Sent frames", std::move(sendings),
              {.periodNs = options.periodNs || period < 1 ? options.periodNs : period});
    return data;
}

} // namespace takt
