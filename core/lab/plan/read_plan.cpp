#include "capture/files/input_file.h"
#include "core/lab/plan/readers.h"
#include "core/lab/plan/toml_layout.h"
#include "core/model/error.h"

#include <QCryptographicHash>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

namespace takt::lab {
namespace {

constexpr std::size_t mostPlanBytes = std::size_t{1} << 20;

// None may start with a hyphen, which would make it an option of ssh, ip or tc.
// Nor may a part of a host, which ssh hands on to a proxy.
constexpr Shape hostShape{R"((?!.*[@/\[]-)(?!.*:[^/]*@)[\w\[][\w.@:%/\[\]-]*)",
                          R"(a host for ssh, such as "root@talker", without a password)"};
constexpr Shape interfaceShape{R"(\w[\w.-]{0,14})", R"(an interface's name, such as "eth0")"};
constexpr Shape namespaceShape{R"(\w[\w.-]*)", "the name of a network namespace"};

std::string fingerprintOf(const std::string& text) {
    return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha256)
        .toHex()
        .left(12)
        .toStdString();
}

std::vector<std::string_view> keysOfOurSenders() {
    std::vector<std::string_view> keys = keysOf("test");
    for (const PlanKey::Trait trait : {PlanKey::onlyObserving, PlanKey::alsoObserving}) {
        for (const std::string_view key : keysWith(trait)) {
            std::erase(keys, key);
        }
    }
    return keys;
}

class PlanReader {
public:
    PlanReader(const toml::table& table, const std::string& source) : top_(table, "") {
        plan_.source = source;
    }

    Plan read() {
        top_.allow(keysOf(""));
        plan_.name = top_.need("name", top_.text("name"));
        plan_.origin = parseOrigin(top_.word("origin", wordsFor("origin")).value_or("measured"));
        plan_.synchronised = top_.flag("synchronised").value_or(false);
        plan_.shuffle = top_.flag("shuffle").value_or(false);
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
            own.allow(keysWith(PlanKey::inConfiguration));
            readConfiguration(name, top_.under(own));
        }
        if (configurations.keys().empty()) {
            readConfiguration({}, top_);
        }
        refuseWhatIsUnused();
        if (plan_.cells.size() > 1 && std::ranges::any_of(plan_.cells, [](const Cell& cell) {
                return cell.observe && !cell.observe->duration && cell.observe->program.empty();
            })) {
            top_.table("test").fail("duration", "is missing, so the first run would never end");
        }
        plan_.schedule = readSchedule(top_.table("schedule"), plan_);
        return std::move(plan_);
    }

private:
    void readCapture(const Section& section) {
        section.allow(keysOf("capture"));
        CapturePlan& capture = plan_.capture.emplace();
        capture.tapFile = section.word("method", wordsFor("capture.method")) == "tap-file";
        if (capture.tapFile) {
            return;
        }
        capture.device = section.word("device", deviceNames(plan_));
        capture.hardwareTimestamps =
            section.word("stamps", wordsFor("capture.stamps")) == "hardware";
        std::optional<std::string> interface = section.text("interface", interfaceShape);
        if (!interface && capture.device) {
            interface = plan_.device(*capture.device).interface;
        }
        capture.interface = section.need("interface", interface);
    }

    void readConfiguration(const std::string& name, const Section& whole) {
        const Section loads = whole.table("loads");
        const std::size_t before = plan_.cells.size();
        for (const std::string& load : loads.keys()) {
            if (const Section own = loads.table(load); own.exists()) {
                own.allow(keysWith(PlanKey::inLoad));
                readCells(name, load, whole.under(own));
            }
        }
        if (plan_.cells.size() == before) {
            readCells(name, {}, whole);
        }
    }

    void readTunings(const Section& tuning, Cell& cell) const {
        const std::vector<std::string_view> known = deviceNames(plan_);
        std::set<std::string> tuned;
        std::set<std::optional<std::string>> masterConfigs;
        for (const std::string& key : tuning.keys()) {
            const bool single = std::ranges::count(known, key) > 0;
            for (const std::string& name : single ? std::vector{key} : namesIn(key)) {
                if (std::ranges::count(known, name) == 0) {
                    tuning.fail(key,
                                fmt::format("is not known. It takes {}", fmt::join(known, ", ")));
                }
                if (!tuned.insert(name).second) {
                    continue;
                }
                const Tuning& own = cell.tuning[name] = readTuning(tuning.tableOrShared(name));
                if (own.needsInterface()) {
                    needInterface(tuning, key, plan_.device(name));
                }
                if (own.ptp4l && own.ptp4l->master &&
                    !masterConfigs.insert(own.ptp4l->config).second) {
                    tuning.tableOrShared(name).table("ptp4l").fail(
                        "role",
                        R"(makes a second master, and neither would follow the other. Make one a "slave")");
                }
                if (own.kernel && own.kernel->reboot && !plan_.device(name).ssh) {
                    tuning.tableOrShared(name).table("kernel").fail(
                        "reboot", "would reboot this machine, and end the campaign. Take it out, "
                                  "reboot by hand, and go on with --resume");
                }
            }
        }
    }

    /// Those that make a run what it is.
    std::string settingsOf(const Section& whole, const Cell& cell) const {
        std::string text;
        for (const std::string_view key : keysWith(PlanKey::identifiesRun)) {
            text += fmt::format("{}({})", key, whole.canonical(key));
        }
        for (const std::string& name : plan_.devicesOf(cell)) {
            const DevicePlan& device = plan_.device(name);
            text += fmt::format("{}({} {} {})", name, device.ssh.value_or(""),
                                device.netns.value_or(""), device.interface.value_or(""));
        }
        return text;
    }

    void readCells(const std::string& configuration, const std::string& load,
                   const Section& whole) {
        Cell base{.configuration = configuration, .tags = {{"plan", plan_.name}}};
        for (const auto& [key, value] :
             {std::pair("configuration", configuration), std::pair("load", load)}) {
            if (!value.empty()) {
                base.tags[key] = base.coordinates[key] = value;
                base.name += (base.name.empty() ? "" : ", ") + value;
            }
        }
        base.name = base.name.empty() ? plan_.name : base.name;
        readTest(whole, plan_, base);
        readTunings(whole.table("tuning"), base);
        base.load = readLoad(whole, plan_);
        readWatching(whole, base);
        base.request = whole.text("ask").value_or("");
        const std::string settings = settingsOf(whole, base);
        base.fingerprint = fingerprintOf(settings);
        budget_.bytesEach =
            settings.size() + plan_.name.size() + base.name.size() + base.request.size();
        for (const Limit& limit : base.limits) {
            budget_.bytesEach += sizeof limit + limit.text.size() + limit.measurement.size() +
                                 limit.baselineRun.size();
        }
        const std::int64_t repeats = whole.integer("repeats", 1, 1000).value_or(1);
        for (const Cell& point : sweep(whole, base, budget_, used_)) {
            budget_.check(static_cast<std::size_t>(repeats), whole,
                          repeats > 1    ? "repeats"
                          : load.empty() ? "sweep"
                                         : "loads");
            for (std::int64_t repeat = 1; repeat <= repeats; ++repeat) {
                Cell& cell = plan_.cells.emplace_back(point);
                cell.place = ++budget_.cells;
                budget_.bytes += budget_.bytesEach;
                cell.repeat = repeat;
                cell.nameOfRepeats = cell.name;
                if (repeats > 1) {
                    cell.tags["repeat"] = std::to_string(repeat);
                    cell.name += fmt::format(", repeat {}", repeat);
                }
            }
        }
        views_.push_back(whole);
    }

    /// A key may be for some of the cells only. One that is for none is a mistake.
    void refuseWhatIsUnused() const {
        const bool anyOneWay = std::ranges::any_of(plan_.cells, &TestKind::isOneWay, &Cell::kind);
        const bool anyReplies =
            std::ranges::any_of(plan_.cells, &TestKind::awaitsReplies, &Cell::kind);
        const auto refuse = [](bool unused, const Section& section,
                               const std::vector<std::string_view>& keys, const char* why) {
            for (const std::string_view key : keys) {
                if (unused && section.has(key)) {
                    section.fail(key, why);
                }
            }
        };
        const auto observing = std::ranges::count(
            plan_.cells, true, [](const Cell& each) { return each.kind.observes; });
        const bool onlyObserving = observing == std::ssize(plan_.cells);
        refuse(onlyObserving, top_, {"capture", "streams"}, R"(is not for kind = "observe")");
        const bool onlyRoundTrips = anyReplies && !anyOneWay;
        refuse(onlyRoundTrips, top_, {"capture"}, "is for periodic tests, and this plan has none");
        for (const Section& whole : views_) {
            refuse(observing == 0, whole.table("test"), keysWith(PlanKey::onlyObserving),
                   R"(is for kind = "observe")");
            refuse(onlyObserving, whole.table("test"), keysOfOurSenders(),
                   R"(is not for kind = "observe", in which your program sends)");
            refuse(onlyRoundTrips, whole.table("test"), {"receiver"},
                   "is for periodic tests. A round trip has a server");
            refuse(anyOneWay && !anyReplies, whole.table("test"),
                   keysWith(PlanKey::onlyWithReplies), R"(is for kind = "round-trip")");
            refuse(!used_.contains("rate"), whole.table("sweep"), {"rate"},
                   "has nothing to change: it needs a load with iperf3");
            refuse(!used_.contains("payload"), whole.table("sweep"), {"payload"},
                   onlyObserving ? "cannot reach the program. Put {payload} among its words"
                                 : "has nothing to change: a wake-up test sends nothing");
        }
    }

    Section top_;
    Plan plan_;
    /// The plan as each configuration sees it under each load.
    std::vector<Section> views_;
    CellBudget budget_;
    std::set<std::string> used_;
};

} // namespace

DevicePlan readDevice(const std::string& name, const Section& section) {
    section.allow(keysOf("devices"));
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

std::vector<std::string_view> deviceNames(const Plan& plan) {
    std::vector<std::string_view> names;
    for (const DevicePlan& device : plan.devices) {
        names.emplace_back(device.name);
    }
    return names;
}

void needInterface(const Section& section, std::string_view key, const DevicePlan& device) {
    if (!device.interface) {
        section.fail(key, fmt::format("needs an interface in [devices.{}]", device.name));
    }
}

Plan parsePlan(std::string_view text, const std::string& source) {
    try {
        return PlanReader(parseToml(text, source), source).read();
    } catch (const toml::parse_error& error) {
        throw LineError(source, static_cast<int>(error.source().begin.line),
                        fmt::format("this is not valid TOML in UTF-8. {}.", error.description()));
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
    if (host.size() > Shape::longestText ||
        !std::regex_match(host, std::regex(hostShape.pattern))) {
        throw InputError(
            fmt::format("'{}' is neither \"local\" nor {}.", host, hostShape.description));
    }
    return {.name = host, .ssh = host == "local" ? std::nullopt : std::optional(host)};
}

} // namespace takt::lab
