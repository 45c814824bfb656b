#include "capture/bytes.h"
#include "core/import/recording_import.h"
#include "core/import/results/formats.h"

#include <fmt/core.h>

namespace takt {
namespace {

constexpr std::size_t headerBytes = 96;
constexpr std::size_t sendBytes = 48;
constexpr std::size_t receiveBytes = 32;
constexpr std::uint32_t knownVersion = 4;
constexpr std::uint16_t withoutSync = 1;

template <typename Word>
Word field(Bytes bytes, std::size_t offset) {
    return load<Word>(bytes, offset, std::endian::big);
}

/// The file has zero for what is missing.
Nanos stampAt(Bytes record, std::size_t offset) {
    const auto stamp = field<std::uint64_t>(record, offset);
    return stamp == 0 ? missing : usableTime(stamp);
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
        worsen(run, RunState::partial, "cut_file", "The file is cut off. Read its whole records.");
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
        if (const auto id = field<std::uint32_t>(send, 0); id != 0 && stampAt(send, 8) != missing) {
            cycles[id] = {
                stampAt(send, 8), stampAt(send, 16), {stampAt(send, 24), stampAt(send, 32)}};
        }
    }
    for (const Bytes receive : recordsOf(all, 72, 84, receiveBytes, run)) {
        if (const auto found = cycles.find(field<std::uint32_t>(receive, 0));
            found != cycles.end()) {
            found->second.arrived = {stampAt(receive, 16), stampAt(receive, 24)};
            found->second.received = true;
        }
    }
    return cycles;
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
    const bool hardware = std::ranges::any_of(
        cycles, [](const auto& each) { return each.second.left[0] != missing; });
    const std::size_t kind = hardware ? 0 : 1;
    data.run.setup[stampedByKey] =
        hardware ? "the NICs, as isochron logged them" : "the kernels, as isochron logged them";
    data.run.frames = std::ssize(cycles);

    Result path{.name = "Path delay", .metric = Metric::oneWayDelay};
    Result launch{.name = "Sent minus scheduled", .metric = Metric::launchError};
    Result wakeup{.name = "Sender", .metric = Metric::wakeupLatency};
    std::vector<Result::Row> sendings;
    const auto advance = static_cast<Nanos>(field<std::uint64_t>(all, 32));
    for (const auto& [id, cycle] : cycles) {
        const auto add = [&, frame = id, time = cycle.scheduled](Result& result, Nanos from,
                                                                 Nanos to) {
            if (from != missing && to != missing) {
                result.rows.push_back({time, frame, to - from});
            }
        };
        add(path, cycle.left.at(kind), cycle.arrived.at(kind));
        add(launch, cycle.scheduled, cycle.left.at(kind));
        add(wakeup, usableTime(Int128{cycle.scheduled} - advance), cycle.woke);
        if (cycle.left.at(kind) != missing) {
            sendings.push_back({cycle.left.at(kind), id});
        }
    }
    path.readings = {.frames = std::ssize(cycles)};
    if (data.run.state == RunState::complete) {
        path.readings.lost =
            std::ranges::count_if(cycles, [](const auto& each) { return !each.second.received; });
    }
    if ((field<std::uint16_t>(all, 18) & withoutSync) != 0) {
        path.notices.push_back(note(
            "sync_unchecked", "isochron did not check that the two clocks were synchronised."));
    }
    for (Result* result : {&path, &launch, &wakeup}) {
        if (!result->rows.empty()) {
            addResult(data, std::move(*result), options);
        }
    }
    const auto period = static_cast<double>(field<std::uint64_t>(all, 48));
    addFrames(data, "Sent frames", std::move(sendings),
              {.periodNs = options.periodNs || period < 1 ? options.periodNs : period});
    return data;
}

} // namespace takt
