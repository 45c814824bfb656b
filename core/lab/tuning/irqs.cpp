#include "core/lab/device/daemons.h"
#include "core/lab/tuning/irq_watch.h"
#include "core/lab/tuning/steps.h"
#include "core/model/units.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace takt::lab {
namespace {

// By number each time, because a driver makes its threads anew whenever the link is reset.
constexpr const char* withThreads = R"(
    for comm in $(grep -ls "^irq/$1-" /proc/[0-9]*/comm); do
        pid=${comm#/proc/}
        if [ $# = 1 ]; then chrt -p "${pid%/comm}"; else chrt -f -p "$2" "${pid%/comm}"; fi || exit
    done)";

std::string threadPriority(Device& device, const std::string& number) {
    const Words said = wordsOf(device.attempt(script(withThreads, {number})).out);
    return said.empty() ? "no thread" : said.back();
}

void setPriority(Tuner& tuner, const Interrupt& irq, std::int64_t priority) {
    Device& device = tuner.device();
    const std::string old = threadPriority(device, irq.number);
    if (old == "no thread") {
        device.fail(fmt::format("IRQ {} ({}) has no thread to give a priority. That needs a "
                                "PREEMPT_RT kernel, or threadirqs on its command line.",
                                irq.number, irq.name));
    }
    const auto set = [&](const std::string& value) {
        return Command(script(withThreads, {irq.number, value}),
                       fmt::format("chrt -f -p {} $(pgrep {})", shellText({value}),
                                   shellText({"^irq/" + irq.number + "-"})));
    };
    tuner.change(set(std::to_string(priority)), set(old));
    tuner.expect({"irq." + irq.name + ".priority",
                  [&device, number = irq.number] { return threadPriority(device, number); },
                  std::to_string(priority)});
}

void setAffinity(Tuner& tuner, const Interrupt& irq, const std::string& cpus) {
    Device& device = tuner.device();
    const auto reader = [&](const char* file) {
        return [&device, path = "/proc/irq/" + irq.number + file] {
            return device.read(path).value_or("unknown");
        };
    };
    const std::string path = "/proc/irq/" + irq.number + "/smp_affinity_list";
    const std::set<int> wanted = parseCpuList(cpus);
    tuner.change(
        Command::write(path, cpus), Command::write(path, reader("/smp_affinity_list")()),
        [](const std::string&) {
            return "Either those CPUs are not online, or the kernel does not let this IRQ move.";
        });
    tuner.expect(
        {"irq." + irq.name + ".cpus", reader("/smp_affinity_list"), cpus,
         [wanted](const std::string& reading) { return parseCpuList(reading) == wanted; }});
    tuner.expect({"irq." + irq.name + ".effective_cpus", reader("/effective_affinity_list"), cpus,
                  [wanted](const std::string& reading) {
                      return std::ranges::includes(wanted, parseCpuList(reading));
                  },
                  fmt::format("The plan asks for {}. An IRQ moves only when it next fires, so this "
                              "one did not fire in the run.",
                              cpus)});
}

/// The number and the CPUs of each interrupt that may run elsewhere than on these, in turn.
Words interruptsOutside(Device& device, const std::string& cpus) {
    Words found;
    for (const auto& [number, list] : parseAffinities(
             device.attempt(script("cd /proc/irq && grep . */smp_affinity_list /dev/null")).out)) {
        if (!std::ranges::includes(parseCpuList(cpus), parseCpuList(list))) {
            found.insert(found.end(), {number, list});
        }
    }
    return found;
}

bool serves(const Interrupt& irq, int queue, const Driver& driver) {
    return std::ranges::any_of(driver.queueInterrupts, [&](const std::string& ending) {
        return irq.name.ends_with(ending + std::to_string(queue));
    });
}

std::vector<Interrupt> chosen(Tuner& tuner, const Irq& wanted, const Driver& driver) {
    Device& device = tuner.device();
    if (wanted.exactly) {
        std::vector<Interrupt> all = parseInterrupts(device.read("/proc/interrupts").value_or(""));
        std::erase_if(all, [&](const Interrupt& irq) {
            return irq.number != wanted.exactly && irq.name != wanted.exactly;
        });
        if (all.empty()) {
            device.fail(fmt::format("it has no interrupt '{}'. /proc/interrupts lists them.",
                                    *wanted.exactly));
        }
        return all;
    }
    std::vector<Interrupt> own = interruptsOf(device);
    if (own.empty()) {
        device.fail(fmt::format(
            "{} has no interrupt that is known to be its own. Give irq a name or number "
            "from /proc/interrupts, or take it out of the tuning.",
            tuner.interface()));
    }
    Words names;
    std::ranges::transform(own, std::back_inserter(names), &Interrupt::name);
    // Where the queues have no interrupts of their own, the shared ones serve them all.
    const bool byQueue = wanted.queue && std::ranges::any_of(own, [&](const Interrupt& irq) {
                             return serves(irq, 0, driver);
                         });
    std::erase_if(own, [&](const Interrupt& irq) {
        return irq.name.find(wanted.match) == std::string::npos ||
               (byQueue && !serves(irq, *wanted.queue, driver));
    });
    if (own.empty()) {
        device.fail(fmt::format("no interrupt of {} {}. It has {}.", tuner.interface(),
                                byQueue ? fmt::format("serves queue {}", *wanted.queue)
                                        : "matches '" + wanted.match + "'",
                                fmt::join(names, ", ")));
    }
    return own;
}

} // namespace

void moveAllIrqs(Tuner& tuner, const std::string& cpus) {
    // Timers and managed interrupts refuse to move, and are listed in the reading.
    constexpr const char* write = R"(
        while [ $# -gt 0 ]; do echo "$2" > "/proc/irq/$1/smp_affinity_list"; shift 2; done 2>/dev/null
        true)";
    Device& device = tuner.device();
    if (const auto online = device.read("/sys/devices/system/cpu/online");
        online && !std::ranges::includes(parseCpuList(*online), parseCpuList(cpus))) {
        device.fail(fmt::format("other_irqs names CPUs {}, and it has only {}.", cpus, *online));
    }
    const Words before = interruptsOutside(device, cpus);
    Words after = before;
    for (std::size_t list = 1; list < after.size(); list += 2) {
        after[list] = cpus;
    }
    tuner.change(
        Command(script(write, after),
                fmt::format("for irq in /proc/irq/*/; do echo {} > $irq/smp_affinity_list; done",
                            cpus)),
        Command(script(write, before), "# each of those IRQs gets its CPUs back"));
    tuner.expect({"irqs_not_on_" + cpus, [&device, cpus] {
                      const Words outside = interruptsOutside(device, cpus);
                      std::string numbers;
                      for (std::size_t at = 0; at < outside.size(); at += 2) {
                          numbers += (at > 0 ? " " : "") + outside[at];
                      }
                      return numbers.empty() ? "none" : numbers;
                  }});
}

std::set<std::string> tuneIrqs(Tuner& tuner, const Irq& wanted, const Driver& driver) {
    std::set<std::string> pinned;
    for (const Interrupt& irq : chosen(tuner, wanted, driver)) {
        if (wanted.cpus) {
            setAffinity(tuner, irq, *wanted.cpus);
        }
        if (wanted.priority) {
            setPriority(tuner, irq, *wanted.priority);
        }
        pinned.insert(irq.number);
    }
    return pinned;
}

Words processesNamed(Device& device, const std::string& name) {
    Words pids;
    for (const std::string& path :
         wordsOf(device.attempt(script(R"(grep -lsx "$1" /proc/[0-9]*/comm)", {name})).out)) {
        if (const auto pid = leadingNumber(path.substr(std::min(path.size(), sizeof "/proc")));
            pid > 0) {
            pids.push_back(std::to_string(*pid));
        }
    }
    return pids;
}

void pauseIrqbalance(Tuner& tuner) {
    Device& device = tuner.device();
    // Paused rather than stopped, which works under any init system and keeps its options.
    const auto running = [&device] {
        Words pids = processesNamed(device, "irqbalance");
        std::erase_if(pids, [&](const std::string& pid) {
            const auto state =
                wordAfter(device.read("/proc/" + pid + "/stat").value_or(""), "(irqbalance)");
            return !state || state == "T" || state == "Z";
        });
        return pids;
    };
    for (const std::string& pid : running()) {
        tuner.change(signalTo("irqbalance", pid, "STOP"), signalTo("irqbalance", pid, "CONT"));
    }
    tuner.expect(
        {"irqbalance", [running] { return running().empty() ? "off" : "running"; }, "off"});
}

} // namespace takt::lab
