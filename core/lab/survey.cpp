#include "core/lab/survey.h"

#include "core/import/recording.h"
#include "core/import/spikes/observed_frames.h"
#include "core/lab/device/device.h"
#include "core/lab/run/observed_streams.h"
#include "core/lab/run/recent_frames.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <wire/record.h>

#include <arpa/inet.h>

namespace takt::lab {
namespace {

std::string filterOf(const Addresses& addresses) {
    if (addresses.depth == Addresses::Depth::ethernet) {
        return fmt::format("ether proto {:#06x}", addresses.etherType);
    }
    const auto host = [&](const Addresses::Ip& ip) {
        std::array<char, INET6_ADDRSTRLEN> text{};
        inet_ntop(addresses.etherType == ether_type::ipv4 ? AF_INET : AF_INET6, ip.data(),
                  text.data(), text.size());
        return std::string(text.data());
    };
    // The higher port is likely to be one that the kernel chose.
    const std::string what =
        addresses.depth == Addresses::Depth::ports
            ? fmt::format("{} port {}", addresses.ipProtocol == ip_protocol::udp ? "udp" : "tcp",
                          std::min(addresses.sourcePort, addresses.destinationPort))
            : fmt::format("proto {}", addresses.ipProtocol);
    return fmt::format("host {} and {}", host(addresses.destinationIp), what);
}

} // namespace

DeviceFacts survey(const DevicePlan& device, const std::filesystem::path& programs,
                   const Progress& progress) {
    Device reached(device, {}, programs, progress);
    std::vector<std::pair<std::int64_t, std::string>> byFrames;
    for (const std::string& line : linesOf(reached.run({"cat", "/proc/net/dev"}))) {
        constexpr std::size_t framesSent = 9;
        const std::size_t colon = line.find(':');
        const Words counts = wordsOf(line.substr(colon + 1));
        if (colon != std::string::npos && counts.size() > framesSent) {
            const std::string name = line.substr(0, colon);
            byFrames.emplace_back(name == "lo" ? -1 : wholeNumber(counts[framesSent]).value_or(0),
                                  name);
        }
    }
    std::ranges::stable_sort(byFrames, std::greater(), [](const auto& each) { return each.first; });
    DeviceFacts facts;
    for (auto& [frames, name] : byFrames) {
        facts.interfaces.push_back(std::move(name));
    }
    for (const std::string& line :
         linesOf(reached.run({"sed", "-n", R"(s/^cpu\([0-9][0-9]*\) .*/\1/p)", "/proc/stat"}))) {
        facts.cpus.push_back(static_cast<int>(wholeNumber(line).value_or(0)));
    }
    return facts;
}

std::vector<SeenStream> streamsOn(const DevicePlan& device, const std::filesystem::path& programs,
                                  const Progress& progress) {
    Device reached(device, {.neededFor = "seeing a program's frames"}, programs, progress);
    const CommandResult result = reached.attempt(
        reached.probe({"observe", "-o", "-", "--duration", "2s", "--interface",
                       device.interface.value(), "--bpf", Filter(allButSsh).code()}));
    if (result.status != 0) {
        reached.fail(afterLabel(result.err, "takt-probe:").value_or(squeezed(result.err)));
    }
    RecentFrames recent;
    ObservedFrames frames({}, nullptr);
    frames.onFrame = [&](const Frame& frame, std::uint64_t) { recent.add(frame); };
    Recording recording;
    recording.onOtherRecord = [&](std::uint32_t type, Bytes body) {
        if (type == TAKT_RECORD_FRAMES) {
            frames.take(body);
        }
    };
    recording.feed({reinterpret_cast<const std::uint8_t*>(result.out.data()), result.out.size()});
    RunData data = recent.measure({});
    putOwnStreamFirst(data);
    std::vector<SeenStream> streams;
    const auto add = [&](const std::string& name, std::optional<double> periodNs,
                         std::size_t track) {
        const RecentFrames::Kept& first = recent.firstOf(*data.tracks[track]);
        Frame frame = first.frame;
        frame.bytes = first.bytes;
        streams.push_back({name, periodNs, filterOf(dissect(frame).addresses)});
    };
    for (const Measurement& each : data.run.measurements) {
        if (each.hasCycles() && !each.isDerived()) {
            add(each.name, each.summary.periodNs, each.recipe->track);
        }
    }
    // The loop that most needs watching may be too unsteady to be found.
    constexpr std::int64_t fewestFrames = 20;
    for (const OtherStream& each : otherStreams(data)) {
        if (each.frames >= fewestFrames) {
            add(each.name, {}, each.track);
        }
    }
    return streams;
}

} // namespace takt::lab
