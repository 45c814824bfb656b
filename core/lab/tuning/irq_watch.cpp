#include "core/lab/tuning/irq_watch.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/ranges.h>

namespace takt::lab {
namespace {

constexpr std::int64_t fewestCycles = 20;

std::vector<Interrupt> allInterrupts(Device& device) {
    return parseInterrupts(device.read("/proc/interrupts").value_or(""));
}

} // namespace

std::vector<Interrupt> interruptsOf(Device& device) {
    // Numbers from sysfs, where it has them. Off PCI, drivers name theirs after their device.
    constexpr const char* marks = R"sh(
        ls "$1/msi_irqs" || { [ -e "$1/features" ] && ls "$1/../msi_irqs"; } || cat "$1/irq"
        name=$(readlink "$1") && echo "${name##*/}")sh";
    const std::string interface = device.plan().interface.value_or("");
    const Words known =
        wordsOf(device.attempt(script(marks, {"/sys/class/net/" + interface + "/device"})).out) +
        Words{interface};
    std::vector<Interrupt> found = allInterrupts(device);
    std::erase_if(found, [&](const Interrupt& irq) {
        return std::ranges::none_of(known, [&](const std::string& mark) {
            return wholeNumber(mark) ? irq.number == mark
                                     : irq.name == mark || irq.name.starts_with(mark + "-") ||
                                           irq.name.starts_with(mark + ":");
        });
    });
    return found;
}

IrqWatch::IrqWatch(Device& device, std::set<std::string> pinned)
    : device_(&device), pinned_(std::move(pinned)), before_(interruptsOf(device)) {
    std::erase_if(pinned_, [&](const std::string& number) {
        return std::ranges::count(before_, number, &Interrupt::number) == 0;
    });
}

void IrqWatch::readAfter(Run& run, std::int64_t cycles, bool quiet) const {
    if (pinned_.empty() || cycles < fewestCycles) {
        return;
    }
    std::int64_t pinnedFired = 0;
    Words pinnedNames;
    Words busy;
    for (const Interrupt& now : allInterrupts(*device_)) {
        const auto before = std::ranges::find(before_, now.number, &Interrupt::number);
        if (before == before_.end()) {
            continue;
        }
        const std::int64_t fired = now.count - before->count;
        if (pinned_.contains(now.number)) {
            pinnedFired += fired;
            pinnedNames.push_back(now.name);
        } else if (2 * fired >= cycles) {
            busy.push_back(fmt::format("{} fired {}", now.name, formatCount(fired, "time")));
        }
    }
    // Coalescing and polling save some interrupts, but not nine in ten at a cycle's pace.
    if (10 * pinnedFired < cycles || (quiet && !busy.empty())) {
        run.notices.push_back(note(
            "irq_unused",
            fmt::format(
                "{}: the pinned {} did not carry all of the stream: it fired {} in {}{}{}. Pin "
                "the interrupt that does, or steer the stream with `ethtool -N` or `-X` in "
                "commands.",
                device_->name(), fmt::join(pinnedNames, ", "), formatCount(pinnedFired, "time"),
                formatCount(cycles, "cycle"), busy.empty() ? "" : ", and ",
                fmt::join(busy, ", "))));
    }
}

} // namespace takt::lab
