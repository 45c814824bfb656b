#include "core/lab/tuning/steps.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace takt::lab {
namespace {

constexpr std::chrono::seconds carrierLimit(20);

using Reader = std::optional<std::string> (*)(const std::string& output, const std::string& key);

std::optional<std::string> firstWordAfter(const std::string& output, const std::string& label) {
    const Words words = wordsOf(afterLabel(output, label).value_or(""));
    return words.empty() || words[0] == "n/a" ? std::nullopt : std::optional(words[0]);
}

std::optional<std::string> readChannels(const std::string& output, const std::string& key) {
    std::string current = output.substr(std::min(output.find("Current hardware"), output.size()));
    std::ranges::transform(current, current.begin(),
                           [](unsigned char c) { return std::tolower(c); });
    return firstWordAfter(current, key + ":");
}

std::optional<std::string> readCoalescing(const std::string& output, const std::string& key) {
    if (key == "adaptive-rx" || key == "adaptive-tx") {
        const auto value = wordAfter(afterLabel(output, "Adaptive").value_or(""),
                                     key == "adaptive-rx" ? "RX:" : "TX:");
        return value == "n/a" ? std::nullopt : value;
    }
    return firstWordAfter(output, key + ":");
}

std::optional<std::string> readOffload(const std::string& output, const std::string& key) {
    // ethtool takes short names, and prints long ones.
    static const std::map<std::string, std::string> longNames{
        {"rx", "rx-checksumming"},
        {"tx", "tx-checksumming"},
        {"sg", "scatter-gather"},
        {"tso", "tcp-segmentation-offload"},
        {"gso", "generic-segmentation-offload"},
        {"gro", "generic-receive-offload"},
        {"lro", "large-receive-offload"},
        {"rxvlan", "rx-vlan-offload"},
        {"txvlan", "tx-vlan-offload"},
        {"ntuple", "ntuple-filters"},
        {"rxhash", "receive-hashing"}};
    const auto found = longNames.find(key);
    return firstWordAfter(output, (found != longNames.end() ? found->second : key) + ":");
}

std::optional<std::string> readEee(const std::string& output, const std::string&) {
    const std::optional<std::string> status = firstWordAfter(output, "EEE status:");
    if (status != "enabled" && status != "disabled") {
        return std::nullopt;
    }
    return status == "enabled" ? "on" : "off";
}

struct Group {
    const char* name;
    const char* showOption;
    const char* setOption;
    Reader read;
};

void tuneGroup(Tuner& tuner, const Group& group, const EthtoolSettings& settings) {
    Device& device = tuner.device();
    const Words show{"ethtool", group.showOption, tuner.interface()};
    const Words set{"ethtool", group.setOption, tuner.interface()};
    // All are read first, because one setting can carry another with it.
    const std::string before = settings.empty() ? "" : device.attempt(show).out;
    Words apply;
    Words undo;
    for (const auto& [key, value] : settings) {
        const std::optional<std::string> old = group.read(before, key);
        if (!old) {
            device.fail(fmt::format("the driver of {} has no {} setting '{}'. `{}` lists what it "
                                    "has; take the rest out of the plan.",
                                    tuner.interface(), group.name, key, shellText(show)));
        }
        if (*old != value) {
            apply = apply + Words{key, value};
            undo = undo + Words{key, *old};
        }
        tuner.expect({key == group.name ? key : fmt::format("{}.{}", group.name, key),
                      [&device, show, read = group.read, name = key] {
                          return read(device.attempt(show).out, name).value_or("unknown");
                      },
                      value});
    }
    if (!apply.empty()) {
        tuner.change(set + apply, set + undo, [&](const std::string&) {
            return fmt::format("`{}` shows what the driver allows.", shellText(show));
        });
    }
}

std::set<std::string> linkModes(const std::string& output, const std::string& label) {
    std::set<std::string> modes;
    const std::size_t at = output.find(label);
    for (const std::string& word :
         wordsOf(at == std::string::npos ? "" : output.substr(at + label.size()))) {
        if (word.find("base") == std::string::npos) {
            break;
        }
        modes.insert(word);
    }
    return modes;
}

void setSpeed(Tuner& tuner, std::int64_t speedMbit) {
    Device& device = tuner.device();
    const std::string before = device.run({"ethtool", tuner.interface()});
    const std::string speed = std::to_string(speedMbit);
    const std::int64_t oldSpeed =
        leadingNumber(afterLabel(before, "Speed:").value_or("")).value_or(-1);
    const bool negotiated = afterLabel(before, "Auto-negotiation:") == "on";
    const Words set{"ethtool", "-s", tuner.interface()};
    Words undo{"autoneg", negotiated ? "on" : "off"};
    const std::set<std::string> supported = linkModes(before, "Supported link modes:");
    const std::set<std::string> advertised = linkModes(before, "Advertised link modes:");
    if (!negotiated) {
        undo = undo + Words{"speed", std::to_string(oldSpeed), "duplex",
                            afterLabel(before, "Duplex:") == "Half" ? "half" : "full"};
    } else if (advertised != supported) {
        undo.emplace_back("advertise");
        for (const std::string& mode : supported) {
            undo = undo + Words{mode, advertised.contains(mode) ? "on" : "off"};
        }
    }
    if (!negotiated && oldSpeed <= 0) {
        device.fail(fmt::format("the speed of {} is unknown, so it could not be put back. Take "
                                "speed out of the plan.",
                                tuner.interface()));
    }
    if (oldSpeed != speedMbit) {
        // Still negotiated if it was: against a forced end, the other falls back to half duplex.
        tuner.change(
            set + Words{"speed", speed, "duplex", "full", "autoneg", negotiated ? "on" : "off"},
            set + undo);
    }
    tuner.expect(
        {"speed",
         [&device, path = tuner.sysfs("speed")] { return device.read(path).value_or("unknown"); },
         speed});
}

} // namespace

void tuneNic(Tuner& tuner, const Nic& nic) {
    tuneGroup(tuner, {"channels", "-l", "-L", readChannels}, nic.channels);
    tuneGroup(tuner, {"offloads", "-k", "-K", readOffload}, nic.offloads);
    tuneGroup(tuner, {"coalesce", "-c", "-C", readCoalescing}, nic.coalesce);
    if (nic.eee) {
        tuneGroup(tuner, {"eee", "--show-eee", "--set-eee", readEee},
                  {{"eee", *nic.eee ? "on" : "off"}});
    }
    if (nic.speedMbit) {
        setSpeed(tuner, *nic.speedMbit);
    }
}

void waitForCarrier(Tuner& tuner, const Progress& progress) {
    const Clock::time_point deadline = Clock::now() + carrierLimit;
    // The operational state follows the carrier late, and the qdisc is started only then.
    const auto isUp = [&] {
        const std::optional<std::string> state = tuner.device().read(tuner.sysfs("operstate"));
        // Where /sys does not show it, the probe still refuses a link that is down.
        return !state || ((state == "up" || state == "unknown") &&
                          tuner.device().read(tuner.sysfs("carrier")) == "1");
    };
    while (!tuner.dryRun() && !isUp()) {
        progress.throwIfCancelled();
        if (Clock::now() > deadline) {
            tuner.device().fail(
                fmt::format("{0} has had no link for {1} s. Check the cable, the far "
                            "end's speed, and `ip link set {0} up`.",
                            tuner.interface(), carrierLimit.count()));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
}

void keepStampingSwitch(Tuner& tuner, const std::string& interface, bool forSending) {
    Device& device = tuner.device();
    const std::string old = device.clocks(interface)["stamping"];
    const auto set = [&](const std::string& value) {
        return device.probeCommand({"clocks", "--interface", interface, "--set-stamping", value});
    };
    // Without a switch, whatever wants the stamps fails in its own words.
    if (!old.empty()) {
        tuner.undoLater(set(old));
    }
    if (forSending && old.starts_with("0,")) {
        tuner.change(set("1" + old.substr(1)), std::nullopt);
    }
}

int transmitQueues(Device& device, const std::string& interface) {
    const Words queues =
        wordsOf(device.attempt({"ls", "/sys/class/net/" + interface + "/queues"}).out);
    return static_cast<int>(std::ranges::count_if(
        queues, [](const std::string& name) { return name.starts_with("tx-"); }));
}

std::string vlanDeviceName(const Vlan& vlan) {
    return fmt::format("takt-vlan{}", vlan.id);
}

void addVlan(Tuner& tuner, const Vlan& vlan) {
    const std::string name = vlanDeviceName(vlan);
    Words add{"ip", "link", "add",  "link", tuner.interface(),      "name", name,
              "up", "type", "vlan", "id",   std::to_string(vlan.id)};
    Words map;
    for (const auto& [priority, pcp] : vlan.pcpOfPriority) {
        // The kernel keeps no entry for PCP 0.
        if (pcp != 0) {
            map.push_back(fmt::format("{}:{}", priority, pcp));
        }
    }
    tuner.change(
        map.empty() ? add : add + Words{"egress-qos-map"} + map,
        Command(script(R"(! ip link show "$1" >/dev/null 2>&1 || ip link del "$1")", {name}),
                "ip link del " + name),
        [](const std::string& errors) {
            return errors.find("xists") != std::string::npos
                       ? "The interface has that VLAN already: use it as it is, and take vlan out "
                         "of the tuning."
                       : "The kernel needs the module 8021q.";
        });
    if (vlan.address) {
        Words address{"ip", "address", "add", *vlan.address, "dev", name};
        const bool ipv6 = vlan.address->find(':') != std::string::npos;
        tuner.change(ipv6 ? address + Words{"nodad"} : address, std::nullopt);
    }
    const auto read = [&device = tuner.device(), name] {
        const std::string link = squeezed(device.attempt({"ip", "-d", "link", "show", name}).out);
        const std::size_t from = std::min(link.find("egress-qos-map"), link.size());
        return trimmed(fmt::format("id {} {}", wordAfter(link, "id").value_or("none"),
                                   link.substr(from, link.find('}', from) + 1 - from)));
    };
    const Words wanted = Words{"id", std::to_string(vlan.id)} + map;
    tuner.expect({"vlan", read, shellText(wanted), [wanted](const std::string& reading) {
                      const Words found = wordsOf(reading);
                      return std::ranges::all_of(wanted, [&](const std::string& word) {
                          return std::ranges::find(found, word) != found.end();
                      });
                  }});
}

} // namespace takt::lab
