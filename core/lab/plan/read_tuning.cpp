#include "core/lab/device/proc_files.h"
#include "core/lab/plan/readers.h"
#include "core/model/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

namespace takt::lab {
namespace {

constexpr Shape cpuList{R"(\d{1,4}(-\d{1,4})?(,\d{1,4}(-\d{1,4})?)*)",
                        R"(a list of CPUs in quotes, such as "1" or "2-3,6")"};
constexpr std::int64_t mostQueues = 1024;
constexpr std::int64_t largest32 = INT32_MAX;

std::optional<std::string> readCpus(const Section& section, std::string_view key) {
    std::optional<std::string> list = section.text(key, cpuList);
    for (const std::string_view range :
         list ? partsOf(*list, ',') : std::vector<std::string_view>()) {
        if (parseCpuList(std::string(range)).empty()) {
            section.fail(
                key, fmt::format("has {}, which runs backwards. Put the lower CPU first", range));
        }
    }
    return list;
}

std::vector<QueueRange> readQueues(const Section& section) {
    std::vector<QueueRange> ranges;
    for (const std::string& text : section.texts("queues")) {
        std::smatch parts;
        if (text.size() > 8 ||
            !std::regex_match(text, parts, std::regex(R"(([1-9]\d{0,2})@(\d{1,3}))"))) {
            section.fail("queues",
                         R"(must give each class its COUNT@FIRST: ["1@0", "1@1", "2@2"])");
        }
        const QueueRange range{std::stoi(parts[1]), std::stoi(parts[2])};
        if (std::ranges::any_of(ranges, [&](const QueueRange& other) {
                return range.first < other.first + other.count &&
                       other.first < range.first + range.count;
            })) {
            section.fail("queues", "gives one queue to two classes");
        }
        ranges.push_back(range);
    }
    if (ranges.empty() || ranges.size() > 16) {
        section.fail("queues", R"(must give 1 to 16 classes their queues: ["1@0", "1@1", "2@2"])");
    }
    return ranges;
}

std::vector<QueueRange> oneQueueEach(const Section& section) {
    std::vector<QueueRange> ranges{{1, 0}};
    for (const std::int64_t each : section.integers("map", 0, 15)) {
        while (std::ssize(ranges) <= each) {
            ranges.push_back({1, static_cast<int>(ranges.size())});
        }
    }
    return ranges;
}

void readGates(const Section& section, RootQdisc& root) {
    root.baseTime = section.integer("base_time", 0, INT64_MAX / 2).value_or(0);
    root.offload = section.flag("offload").value_or(false);
    for (const Section& entry : section.tables("schedule")) {
        entry.allow(keysOf("tuning.taprio.schedule"));
        unsigned open = 0;
        for (const std::int64_t each :
             entry.integers("open", 0, std::ssize(root.queuesOfClass) - 1)) {
            open |= 1U << each;
        }
        root.schedule.push_back(
            {open, entry.need("for", entry.duration("for", 1, nanosPerSecond))});
    }
    if (root.schedule.empty()) {
        section.fail("schedule", R"(is missing: [{ open = [0], for = "300us" }, ...])");
    }
}

RootQdisc readRoot(const std::string& kind, const Section& section) {
    RootQdisc root{.kind = kind};
    if (kind == "prio") {
        section.allow(keysOf("tuning.prio"));
        for (int band = 0; band < section.integer("bands", 2, 16).value_or(3); ++band) {
            root.queuesOfClass.push_back({1, band});
        }
    } else if (kind == "mqprio") {
        section.allow(keysOf("tuning.mqprio"));
        root.autoQueues = !section.has("queues");
        root.queuesOfClass = root.autoQueues ? oneQueueEach(section) : readQueues(section);
    } else {
        section.allow(keysOf("tuning.taprio"));
        root.queuesOfClass = readQueues(section);
        readGates(section, root);
    }
    const auto map = section.integers("map", 0, std::ssize(root.queuesOfClass) - 1);
    if (map.empty() || map.size() > root.classOfPriority.size()) {
        section.fail("map", "must list the class of each priority from 0, 16 at most. The last one "
                            "goes for the rest: [2, 2, 1, 0, 2]");
    }
    for (std::size_t priority = 0; priority < root.classOfPriority.size(); ++priority) {
        root.classOfPriority.at(priority) =
            static_cast<int>(map[std::min(priority, map.size() - 1)]);
    }
    return root;
}

std::variant<Etf, Cbs, Tbf> readQueueSettings(std::string_view kind, const Section& section) {
    const auto whole = [&](std::string_view key, std::int64_t least, std::int64_t most) {
        return section.need(key, section.integer(key, least, most));
    };
    if (kind == "etf") {
        section.allow(keysOf("tuning.etf"));
        return Etf{section.need("delta", section.duration("delta", 0, nanosPerSecond)),
                   section.flag("offload").value_or(false)};
    }
    if (kind == "cbs") {
        section.allow(keysOf("tuning.cbs"));
        if (section.oneOf("idleslope", "bandwidth") == "bandwidth") {
            for (const char* derived : {"sendslope", "hicredit", "locredit"}) {
                if (section.has(derived)) {
                    section.fail(derived, "follows from bandwidth and frame. Give either those "
                                          "two, or all four numbers");
                }
            }
            return Cbs{.idleSlopeKbit = (*section.bitRate("bandwidth") + 999) / 1000,
                       .offload = section.flag("offload").value_or(false),
                       .frameBytes = whole("frame", 64, 16'384)};
        }
        if (section.has("frame")) {
            section.fail("frame", "needs bandwidth beside it, in place of the four numbers");
        }
        return Cbs{whole("idleslope", 1, largest32), whole("sendslope", -largest32, 0),
                   whole("hicredit", 0, largest32), whole("locredit", -largest32, 0),
                   section.flag("offload").value_or(false)};
    }
    section.allow(keysOf("tuning.tbf"));
    return Tbf{section.need("rate", section.bitRate("rate")), whole("burst", 64, largest32),
               section.duration("latency", 1000, 10 * nanosPerSecond).value_or(50'000'000)};
}

std::optional<int> readQueue(const Section& section, const std::optional<RootQdisc>& root) {
    const std::optional<std::int64_t> queue = section.integer("queue", 0, mostQueues);
    const std::string_view key = section.oneOf(root && root->autoQueues ? "class" : "queue",
                                               root && root->autoQueues ? "queue" : "class");
    if (!root) {
        if (section.has(key)) {
            section.fail(key, "needs mqprio, taprio or prio beside it, to make the queues");
        }
        return std::nullopt;
    }
    if (key == "class") {
        const QueueRange range = root->queuesOfClass.at(static_cast<std::size_t>(
            section.need(key, section.integer(key, 0, std::ssize(root->queuesOfClass) - 1))));
        if (range.count > 1) {
            section.fail(key, "has several queues. Name one of them with queue");
        }
        return range.first;
    }
    if (root->autoQueues) {
        section.fail(key, "depends on the NIC, as mqprio has no queues. Give the class instead: "
                          "class = 0");
    }
    const auto number = static_cast<int>(section.need("queue", queue));
    if (std::ranges::none_of(root->queuesOfClass, [&](const QueueRange& range) {
            return number >= range.first && number < range.first + range.count;
        })) {
        section.fail("queue", fmt::format("is in none of {}'s classes", root->kind));
    }
    return number;
}

void readQdiscs(const Section& section, Tuning& tuning) {
    for (const char* kind : {"mqprio", "taprio", "prio"}) {
        if (const Section root = section.table(kind); root.exists()) {
            if (tuning.root) {
                section.fail(kind, fmt::format("cannot be the root qdisc beside {0}. To replace "
                                               "it in a configuration, add {0} = false",
                                               tuning.root->kind));
            }
            tuning.root = readRoot(kind, root);
        }
    }
    std::set<std::optional<int>> taken;
    for (const char* kind : {"etf", "cbs", "tbf"}) {
        for (const Section& each : section.tables(kind)) {
            const auto settings = readQueueSettings(kind, each);
            tuning.queues.push_back({readQueue(each, tuning.root), settings});
            if (!taken.insert(tuning.queues.back().queue).second) {
                each.fail(each.oneOf("queue", "class"), "already has another qdisc");
            }
        }
    }
    tuning.restoreQdisc = section.texts("restore_qdisc");
}

EthtoolSettings readEthtool(const Section& section) {
    EthtoolSettings settings;
    for (const std::string& key : section.keys()) {
        if (key.empty() || key[0] == '-' ||
            key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
            section.fail(key, "is not one of ethtool's words, such as rx-usecs, gro or combined");
        }
        if (section.isFlag(key)) {
            settings[key] = *section.flag(key) ? "on" : "off";
        } else {
            settings[key] = std::to_string(*section.integer(key, 0, largest32));
        }
    }
    return settings;
}

Vlan readVlan(const Section& section) {
    section.allow(keysOf("tuning.vlan"));
    Vlan vlan{.id = static_cast<int>(section.need("id", section.integer("id", 1, 4094))),
              .address = section.text("address", {R"([0-9a-fA-F.:]+/\d{1,3})",
                                                  R"(an address such as "198.51.100.1/24")"})};
    const Section egress = section.table("egress");
    for (const std::string& key : egress.keys()) {
        if (key.empty() || key.size() > 2 ||
            key.find_first_not_of("0123456789") != std::string::npos) {
            egress.fail(key, "is not a priority. The map is { PRIORITY = PCP, ... }");
        }
        vlan.pcpOfPriority[std::stoi(key)] = static_cast<int>(*egress.integer(key, 0, 7));
    }
    return vlan;
}

LockRule readLockRule(const Section& section, Nanos usualTolerance) {
    return {section.duration("tolerance", 1, nanosPerSecond).value_or(usualTolerance),
            section.duration("timeout", nanosPerSecond, 3600 * nanosPerSecond)
                .value_or(120 * nanosPerSecond)};
}

void readClocks(const Section& section, Tuning& tuning) {
    if (const Section ptp = section.table("ptp4l"); ptp.exists()) {
        ptp.allow(keysOf("tuning.ptp4l"));
        const bool hardware = ptp.word("stamps", wordsFor("tuning.ptp4l.stamps")) != "software";
        tuning.ptp4l = {ptp.need("role", ptp.word("role", wordsFor("tuning.ptp4l.role"))) ==
                            "master",
                        hardware, ptp.text("config"), readLockRule(ptp, hardware ? 1000 : 100'000)};
    }
    if (const Section phc = section.table("phc2sys"); phc.exists()) {
        phc.allow(keysOf("tuning.phc2sys"));
        tuning.phc2sys = {phc.need("steer", phc.word("steer", wordsFor("tuning.phc2sys.steer"))) ==
                              "system",
                          readLockRule(phc, 5000)};
    }
    if (tuning.ptp4l && tuning.phc2sys && !tuning.ptp4l->master &&
        tuning.ptp4l->steersSystem() == tuning.phc2sys->steersSystem) {
        const bool system = tuning.phc2sys->steersSystem;
        section.table("phc2sys").fail(
            "steer", fmt::format(R"(would fight ptp4l, which as a slave steers the {} clock too. )"
                                 R"(Say steer = "{}")",
                                 system ? "system's" : "NIC's", system ? "nic" : "system"));
    }
    tuning.stepDate = section.flag("step_date").value_or(false);
}

Irq readIrq(const Section& section, const std::optional<RootQdisc>& root) {
    section.allow(keysOf("tuning.irq"));
    Irq irq{.match = section.text("match").value_or(""),
            .cpus = readCpus(section, "cpus"),
            .priority = section.integer("priority", 1, 99)};
    if (section.has("class") || (section.has("queue") && root)) {
        irq.queue = readQueue(section, root);
    } else if (const auto queue = section.integer("queue", 0, mostQueues)) {
        irq.queue = static_cast<int>(*queue);
    }
    if (section.oneOf("name", "number") == "name") {
        irq.exactly = section.text("name");
    } else {
        irq.exactly = std::to_string(section.integer("number", 0, largest32).value());
    }
    if (irq.exactly && (irq.queue || !irq.match.empty())) {
        section.fail(section.oneOf("name", "number"),
                     "says which interrupt by itself. Take match, class and queue out");
    }
    return irq;
}

KernelRule readKernel(const Section& section) {
    section.allow(keysOf("tuning.kernel"));
    KernelRule rule{section.flag("realtime"), section.text("release").value_or(""),
                    section.text("reboot")};
    constexpr Nanos minute = 60 * nanosPerSecond;
    rule.timeout = section.duration("timeout", nanosPerSecond, 1440 * minute)
                       .value_or(rule.reboot ? 10 * minute : 60 * minute);
    if (!rule.realtime && rule.release.empty()) {
        section.fail("realtime", "or else release must say which kernel: realtime = true");
    }
    return rule;
}

} // namespace

Tuning readTuning(const Section& section) {
    section.allow(keysOf("tuning"));
    Tuning tuning{
        .nic = {readEthtool(section.table("channels")), readEthtool(section.table("coalesce")),
                readEthtool(section.table("offloads")), section.flag("eee"),
                section.integer("speed", 10, 800'000)},
        .timerPriority = section.integer("timer_priority", 1, 99),
        .otherIrqCpus = readCpus(section, "other_irqs"),
        .pauseIrqbalance = section.flag("irqbalance") == false,
        .shieldCpus = readCpus(section, "shield"),
        .cpuLatency = section.duration("cpu_latency", 0, nanosPerSecond),
        .governor = section.text("governor", {"[a-z_]+", R"(a governor, such as "performance")"})};
    if (tuning.cpuLatency.value_or(0) % 1000 != 0) {
        section.fail("cpu_latency", "must be whole microseconds");
    }
    if (const Section kernel = section.table("kernel"); kernel.exists()) {
        tuning.kernel = readKernel(kernel);
    }
    readQdiscs(section, tuning);
    readClocks(section, tuning);
    if (const Section vlan = section.table("vlan"); vlan.exists()) {
        tuning.vlan = readVlan(vlan);
    }
    for (const Section& irq : section.tables("irq")) {
        tuning.irqs.push_back(readIrq(irq, tuning.root));
    }
    for (const Section& command : section.tables("commands")) {
        command.allow(keysOf("tuning.commands"));
        tuning.commands.push_back(
            {command.need("run", command.text("run")), command.text("undo"), command.text("check"),
             command.flag("store_text").value_or(false), command.flag("first").value_or(false)});
    }
    return tuning;
}

} // namespace takt::lab
