#include "core/lab/device/daemons.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace takt::lab {
namespace {

const std::map<std::string, Daemon::Kind> daemonKinds{{"ptp4l", Daemon::Kind::ptp},
                                                      {"phc2sys", Daemon::Kind::ptp},
                                                      {"ts2phc", Daemon::Kind::ptp},
                                                      {"chronyd", Daemon::Kind::ntp},
                                                      {"ntpd", Daemon::Kind::ntp},
                                                      {"systemd-timesyn", Daemon::Kind::ntp},
                                                      {"NetworkManager", Daemon::Kind::network},
                                                      {"systemd-network", Daemon::Kind::network}};

// A line for each: pid, name, state, whether it names the interface, and its clocks or "unknown".
constexpr const char* survey = R"sh(
    for comm in $(grep -lsxE "$1" /proc/[0-9]*/comm); do
        at=${comm%/comm} named=no clocks=unknown
        read -r name < "$comm" && read -r pid rest state rest < "$at/stat" || continue
        [ -z "$2" ] || ! grep -qsF -e "$2" "$at/cmdline" || named=yes
        files=$(ls -l "$at/fd" 2>/dev/null) && clocks=$(echo "$files" | sed -n "s|.* /dev/ptp||p")
        echo $pid "$name" $state $named $clocks
    done)sh";

} // namespace

bool Daemon::uses(const std::string& clock) const {
    return kind == Kind::ptp && (!clocks || std::ranges::count(*clocks, clock) > 0);
}

bool Daemon::maySteerSystem() const {
    // With software timestamps, ptp4l has no other clock to steer.
    return name == "phc2sys" || (name == "ptp4l" && (!clocks || clocks->empty()));
}

std::vector<Daemon> daemonsOf(Device& device, const std::string& interface) {
    const std::string names = fmt::format("{}", fmt::join(std::views::keys(daemonKinds), "|"));
    std::vector<Daemon> all;
    for (const std::string& line :
         linesOf(device.attempt(script(survey, {names, interface})).out)) {
        const Words words = wordsOf(line);
        if (words.size() < 4 || !daemonKinds.contains(words[1]) || words[2] == "Z") {
            continue;
        }
        const Words clocks(words.begin() + 4, words.end());
        all.push_back({.kind = daemonKinds.at(words[1]),
                       .name = words[1],
                       .pid = words[0],
                       .stopped = words[2] == "T",
                       .clocks = clocks == Words{"unknown"} ? std::nullopt : std::optional(clocks),
                       .namesInterface = words[3] == "yes"});
    }
    return all;
}

Command signalTo(const std::string& name, const std::string& pid, const char* signal) {
    return {script(R"(! grep -qsx "$3" "/proc/$2/comm" || kill -s "$1" "$2")", {signal, pid, name}),
            fmt::format("kill -s {} {}  # {}", signal, pid, name)};
}

} // namespace takt::lab
