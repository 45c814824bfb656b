#include "core/lab/tuning/ethtool.h"
#include "core/lab/tuning/steps.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt::lab {
namespace {

// At a clock of 50 MHz, the 256 cycles in which stmmac counts are 5 µs.
constexpr std::int64_t mostRoundingUs = 6;

struct Group {
    const char* name;
    const char* showOption;
    const char* setOption;
    EthtoolReader* read;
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

/// The driver rounds down when it is set and again when it is read, so setting what was read may
/// not bring that back.
void setRoundedDelay(Tuner& tuner, const std::string& wanted) {
    Device& device = tuner.device();
    const auto read = [&device, show = Words{"ethtool", "-c", tuner.interface()}] {
        return readCoalescing(device.attempt(show).out, "rx-usecs").value_or("unknown");
    };
    constexpr const char* restore = R"sh(
        ethtool -C "$1" rx-usecs "$2"
        ethtool -c "$1" | grep -q "^rx-usecs:[[:space:]]*$2$" || ethtool -C "$1" rx-usecs $(($2 + 1)))sh";
    const Words set{"ethtool", "-C", tuner.interface(), "rx-usecs"};
    if (const std::string old = read(); old != wanted) {
        tuner.change(
            set + Words{wanted},
            Command(script(restore, {tuner.interface(), old}), shellText(set + Words{old})),
            [](const std::string&) {
                return "This driver has a least delay, which depends on its clock, and refuses 0.";
            });
    }
    tuner.expect({"coalesce.rx-usecs", read, wanted, [wanted](const std::string& reading) {
                      const std::int64_t lower =
                          leadingNumber(wanted).value_or(0) -
                          leadingNumber(reading).value_or(-mostRoundingUs - 1);
                      return lower >= 0 && lower <= mostRoundingUs;
                  }});
}

void setEee(Tuner& tuner, bool on) {
    const Group group{"eee", "--show-eee", "--set-eee", readEee};
    if (!on &&
        !readEee(tuner.device().attempt({"ethtool", group.showOption, tuner.interface()}).out,
                 "eee")) {
        tuner.expect({"eee", [] { return std::string("not supported"); }});
    } else {
        tuneGroup(tuner, group, {{"eee", on ? "on" : "off"}});
    }
}

void setSpeed(Tuner& tuner, std::int64_t speedMbit) {
    Device& device = tuner.device();
    const LinkSettings old = parseLinkSettings(device.run({"ethtool", tuner.interface()}));
    const std::optional<Words> undo = old.arguments();
    if (!undo) {
        device.fail(fmt::format("the speed of {} is unknown, so it could not be put back. Take "
                                "speed out of the plan.",
                                tuner.interface()));
    }
    const std::string speed = std::to_string(speedMbit);
    const Words set{"ethtool", "-s", tuner.interface()};
    if (old.speedMbit != speedMbit) {
        // Still negotiated if it was: against a forced end, the other falls back to half duplex.
        tuner.change(
            set + Words{"speed", speed, "duplex", "full", "autoneg", old.negotiated ? "on" : "off"},
            set + *undo);
    }
    tuner.expect(
        {"speed",
         [&device, path = tuner.sysfs("speed")] { return device.read(path).value_or("unknown"); },
         speed});
}

} // namespace

void tuneNic(Tuner& tuner, const Nic& nic, const Driver& driver) {
    tuneGroup(tuner, {"channels", "-l", "-L", readChannels}, nic.channels);
    tuneGroup(tuner, {"offloads", "-k", "-K", readOffload}, nic.offloads);
    EthtoolSettings coalesce = nic.coalesce;
    if (driver.roundsCoalescing && coalesce.contains("rx-usecs")) {
        setRoundedDelay(tuner, coalesce.extract("rx-usecs").mapped());
    }
    tuneGroup(tuner, {"coalesce", "-c", "-C", readCoalescing}, coalesce);
    if (nic.eee) {
        setEee(tuner, *nic.eee);
    }
    if (nic.speedMbit) {
        setSpeed(tuner, *nic.speedMbit);
    }
}

void keepTimestampingSwitch(Tuner& tuner, const std::string& interface, bool forSending) {
    Device& device = tuner.device();
    const std::string old = device.clocks(interface)["stamping"];
    const auto set = [&](const std::string& value) {
        return Device::probeCommand({"clocks", "--interface", interface, "--set-stamping", value});
    };
    // Without a switch, whatever wants the timestamps fails in its own words.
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

void addVlan(Tuner& tuner, const Vlan& vlan) {
    const std::string name = fmt::format("takt-vlan{}", vlan.id);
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
