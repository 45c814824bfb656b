#include "core/lab/plan/plan.h"

#include "capture/input_file.h"
#include "core/lab/plan/read_tuning.h"
#include "core/model/error.h"
#include "core/model/units.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

namespace takt::lab {
namespace {

constexpr std::size_t mostPlanBytes = std::size_t{1} << 20;

// None may start with a hyphen, which would make it an option of ssh, ip or tc.
constexpr Shape hostShape{R"([\w\[][\w.@:%/\[\]-]*)", R"(a host for ssh, such as "root@talker")"};
constexpr Shape interfaceShape{R"(\w[\w.-]{0,14})", R"(an interface's name, such as "eth0")"};
constexpr Shape namespaceShape{R"(\w[\w.-]*)", "the name of a network namespace"};
constexpr const char* macPattern = "([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}";
constexpr Shape addressShape{
    R"(([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}|((25[0-5]|(2[0-4]|1\d|[1-9]|)\d)(\.(25[0-5]|(2[0-4]|1\d|[1-9]|)\d)){3}|\[[0-9a-fA-F:.]+\]):[1-9]\d{0,4})",
    R"(a numeric address with its port, such as "192.0.2.2:7788", or a MAC address)"};

const std::vector<std::string_view> streamKeys{
    "sender",      "address",     "receiver", "period", "count",  "payload",
    "priority",    "vlan",        "pcp",      "dscp",   "fifo",   "cpu",
    "lock_memory", "launch_time", "margin",   "offset", "stamps", "receiver_stamps"};

DevicePlan readDevice(const std::string& name, const Section& section) {
    section.allow({"ssh", "local", "netns", "interface", "lease", "root"});
    DevicePlan device{.name = name,
                      .ssh = section.text("ssh", hostShape),
                      .netns = section.text("netns", namespaceShape),
                      .interface = section.text("interface", interfaceShape),
                      .root = section.flag("root").value_or(false)};
    device.lease =
        section.duration("lease", nanosPerSecond, 3600 * nanosPerSecond).value_or(device.lease);
    if (device.ssh.has_value() == section.flag("local").value_or(false)) {
        section.fail("ssh",
                     R"(or else local = true must say where the device is: ssh = "root@talker")");
    }
    return device;
}

class PlanReader {
public:
    PlanReader(const toml::table& table, const std::string& source) : top_(table, "") {
        plan_.source = source;
    }

    Plan read() {
        top_.allow({"name", "origin", "synchronised", "devices", "test", "streams", "capture",
                    "tuning", "sweep", "configurations"});
        plan_.name = top_.need("name", top_.text("name"));
        plan_.origin =
            parseOrigin(top_.word("origin", {"measured", "emulated"}).value_or("measured"));
        plan_.synchronised = top_.flag("synchronised").value_or(false);
        const Section devices = top_.table("devices");
        for (const std::string& name : devices.keys()) {
            plan_.devices.push_back(readDevice(name, devices.table(name)));
        }
        if (plan_.devices.empty()) {
            top_.fail("devices", "is missing. Add one: [devices.talker]");
        }
        if (const Section capture = top_.table("capture"); capture.exists()) {
            readCapture(capture);
        }
        const Section configurations = top_.table("configurations");
        for (const std::string& name : configurations.keys()) {
            const Section own = configurations.table(name);
            own.allow({"test", "streams", "tuning", "sweep"});
            readConfiguration(name, top_.under(own));
        }
        if (configurations.keys().empty()) {
            readConfiguration({}, top_);
        }
        return std::move(plan_);
    }

private:
    std::vector<std::string_view> deviceNames() const {
        std::vector<std::string_view> names;
        for (const DevicePlan& device : plan_.devices) {
            names.emplace_back(device.name);
        }
        return names;
    }

    void needInterface(const Section& section, std::string_view key,
                       const std::string& device) const {
        if (!plan_.device(device).interface) {
            section.fail(key, fmt::format("needs an interface in [devices.{}]", device));
        }
    }

    void readCapture(const Section& section) {
        section.allow({"method", "device", "interface", "stamps"});
        CapturePlan& capture = plan_.capture.emplace();
        capture.tapFile = section.word("method", {"live", "tap-file"}) == "tap-file";
        if (capture.tapFile) {
            return;
        }
        capture.device = section.word("device", deviceNames());
        capture.hardwareStamps = section.word("stamps", {"software", "hardware"}) == "hardware";
        std::optional<std::string> interface = section.text("interface", interfaceShape);
        if (!interface && capture.device) {
            interface = plan_.device(*capture.device).interface;
        }
        capture.interface = section.need("interface", interface);
    }

    StreamPlan readStream(const std::string& name, const Section& section, TestKind kind) const {
        StreamPlan stream{.name = name,
                          .sender = section.need("sender", section.word("sender", deviceNames())),
                          .periodNs = section.need("period", section.period("period")),
                          .count =
                              section.need("count", section.integer("count", 1, 1'000'000'000)),
                          .fifo = section.integer("fifo", 1, 99),
                          .cpu = section.integer("cpu", 0, 1023),
                          .lockMemory = section.flag("lock_memory").value_or(false)};
        if (kind == TestKind::periodic) {
            readFrames(section, stream);
        }
        return stream;
    }

    void readFrames(const Section& section, StreamPlan& stream) const {
        stream.address = section.need("address", section.text("address", addressShape));
        stream.ethernet = std::regex_match(stream.address, std::regex(macPattern));
        stream.payloadBytes = section.integer("payload", 32, 65'000).value_or(64);
        stream.priority = section.integer("priority", 0, 15).value_or(0);
        stream.vlan = section.integer("vlan", 0, 4094);
        stream.pcp = section.integer("pcp", 0, 7);
        stream.dscp = section.integer("dscp", 0, 63);
        const Nanos margin = section.duration("margin", 0, nanosPerSecond).value_or(400'000);
        if (section.flag("launch_time").value_or(false)) {
            stream.margin = margin;
        }
        stream.offset = section.duration("offset", 0, nanosPerSecond).value_or(0);
        stream.stamps =
            section.word("stamps", {"software", "hardware", "none"}).value_or("software");
        stream.receiver = section.word("receiver", deviceNames());
        stream.receiverHardwareStamps =
            section.word("receiver_stamps", {"software", "hardware"}) == "hardware";

        if (!stream.ethernet &&
            std::stoi(stream.address.substr(stream.address.rfind(':') + 1)) > 65535) {
            section.fail("address", "has a port above 65535");
        }
        if (static_cast<double>(stream.offset) >= stream.periodNs) {
            section.fail("offset",
                         "is a place within the cycle, so it must be less than the period");
        }
        if (stream.pcp && !stream.vlan) {
            section.fail("pcp", "is part of the VLAN tag, and needs a vlan");
        }
        if (stream.dscp && stream.ethernet) {
            section.fail("dscp", "is part of the IP header, and these frames are raw Ethernet");
        }
        if (stream.ethernet || stream.vlan || stream.margin || stream.stamps == "hardware") {
            needInterface(section, "sender", stream.sender);
        }
        if (stream.receiver && (stream.ethernet || stream.receiverHardwareStamps)) {
            needInterface(section, "receiver", *stream.receiver);
        }
    }

    void readStreams(const Section& whole, Cell& cell) const {
        const Section test = whole.table("test");
        // First, because another kind of test would have other keys.
        const std::optional<std::string> kind = test.word("kind", {"periodic", "wakeup"});
        std::vector<std::string_view> testKeys = streamKeys;
        testKeys.insert(testKeys.begin(), "kind");
        test.allow(testKeys);
        cell.kind = test.need("kind", kind) == "wakeup" ? TestKind::wakeup : TestKind::periodic;

        const Section streams = whole.table("streams");
        if (streams.keys().size() > Plan::mostStreams) {
            whole.fail("streams", fmt::format("passes the limit of {}", Plan::mostStreams));
        }
        for (const std::string& name : streams.keys()) {
            if (const Section own = streams.table(name); own.exists()) {
                own.allow(streamKeys);
                cell.streams.push_back(readStream(name, test.under(own), cell.kind));
            }
        }
        if (cell.streams.empty()) {
            cell.streams.push_back(readStream({}, test, cell.kind));
        }
    }

    void readConfiguration(const std::string& name, const Section& whole) {
        Cell cell{.name = name.empty() ? plan_.name : name,
                  .configuration = name,
                  .tags = {{"plan", plan_.name}}};
        if (!name.empty()) {
            cell.tags["configuration"] = name;
        }
        readStreams(whole, cell);
        const Section tuning = whole.table("tuning");
        tuning.allow(deviceNames());
        for (const std::string& device : tuning.keys()) {
            cell.tuning[device] = readTuning(tuning.table(device));
            if (cell.tuning[device].needsInterface()) {
                needInterface(tuning, device, device);
            }
        }
        sweep(whole.table("sweep"), cell);
    }

    static std::vector<Nanos*> margins(Cell& cell) {
        std::vector<Nanos*> all;
        for (StreamPlan& stream : cell.streams) {
            if (stream.margin) {
                all.push_back(&*stream.margin);
            }
        }
        return all;
    }

    static std::vector<Nanos*> deltas(Cell& cell) {
        std::vector<Nanos*> all;
        for (auto& [device, tuning] : cell.tuning) {
            for (QueueQdisc& qdisc : tuning.queues) {
                if (auto* etf = std::get_if<Etf>(&qdisc.settings)) {
                    all.push_back(&etf->delta);
                }
            }
        }
        return all;
    }

    /// A cell for each of the key's values, from each cell so far.
    std::vector<Cell> cross(std::vector<Cell> cells, const Section& section, const std::string& key,
                            std::vector<Nanos*> (*targets)(Cell&)) const {
        const std::vector<Nanos> values = section.durations(key, 0, nanosPerSecond);
        if (values.empty()) {
            return cells;
        }
        if (targets(cells.front()).empty()) {
            section.fail(key, "has nothing to change: it needs launch_time = true and an etf");
        }
        if (plan_.cells.size() + cells.size() * values.size() > Plan::mostCells) {
            section.fail(key, fmt::format("passes the limit of {} runs", Plan::mostCells));
        }
        std::vector<Cell> crossed;
        for (const Cell& each : cells) {
            for (const Nanos value : values) {
                Cell& cell = crossed.emplace_back(each);
                for (Nanos* target : targets(cell)) {
                    *target = value;
                }
                cell.tags[key] = formatExactDuration(static_cast<double>(value));
                cell.name += fmt::format(", {} {}", key, cell.tags[key]);
            }
        }
        return crossed;
    }

    void sweep(const Section& section, const Cell& base) {
        section.allow({"margin", "delta"});
        std::vector<Cell> cells =
            cross(cross({base}, section, "margin", margins), section, "delta", deltas);
        if (section.exists()) {
            // etf holds no frame that comes later than delta before its launch time.
            std::erase_if(cells, [](Cell& cell) {
                return !margins(cell).empty() && !deltas(cell).empty() &&
                       *margins(cell).front() <= *deltas(cell).front();
            });
            if (cells.empty()) {
                section.fail("margin", "is never above delta, so no frame would be held");
            }
        }
        plan_.cells.insert(plan_.cells.end(), cells.begin(), cells.end());
    }

    Section top_;
    Plan plan_;
};

} // namespace

const Tuning& Cell::tuningOf(const std::string& device) const {
    static const Tuning none;
    const auto found = tuning.find(device);
    return found != tuning.end() ? found->second : none;
}

std::set<std::string> Plan::devicesOf(const Cell& cell) const {
    std::set<std::string> names;
    for (const StreamPlan& stream : cell.streams) {
        names.insert({stream.sender, stream.receiver.value_or(stream.sender)});
    }
    for (const auto& entry : cell.tuning) {
        names.insert(entry.first);
    }
    if (cell.kind == TestKind::periodic && capture && capture->device) {
        names.insert(*capture->device);
    }
    return names;
}

const DevicePlan& Plan::device(const std::string& deviceName) const {
    return *std::ranges::find(devices, deviceName, &DevicePlan::name);
}

Plan parsePlan(std::string_view text, const std::string& source) {
    try {
        return PlanReader(toml::parse(text, std::string_view(source)), source).read();
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}, line {}: this is not valid TOML in UTF-8. {}.", source,
                                     error.source().begin.line, error.description()));
    }
}

std::string readPlanText(const std::string& path) {
    std::vector<std::uint8_t> bytes(mostPlanBytes + 1);
    bytes.resize(InputFile(path).read(bytes));
    if (bytes.size() > mostPlanBytes) {
        throw InputError(fmt::format("{} is over 1 MiB, which is too long for a plan.", path));
    }
    return {bytes.begin(), bytes.end()};
}

Plan readPlan(const std::string& path) {
    return parsePlan(readPlanText(path), path);
}

DevicePlan deviceForHost(const std::string& host) {
    if (host.size() > 255 || !std::regex_match(host, std::regex(hostShape.pattern))) {
        throw InputError(
            fmt::format("'{}' is neither \"local\" nor {}.", host, hostShape.description));
    }
    return {.name = host, .ssh = host == "local" ? std::nullopt : std::optional(host)};
}

} // namespace takt::lab
