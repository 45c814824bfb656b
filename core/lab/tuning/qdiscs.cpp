#include "core/lab/tuning/credit.h"
#include "core/lab/tuning/qdisc_tree.h"
#include "core/lab/tuning/steps.h"
#include "core/model/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace takt::lab {
namespace {

/// What to tell tc, and what it must then print.
struct QdiscRecipe {
    std::string kind;
    std::string options;
    std::vector<std::string> readBack;
};

std::string scheduleOptions(const RootQdisc& root) {
    std::string options = fmt::format(" base-time {}", root.baseTime);
    for (const GateSchedule::Entry& entry : root.schedule) {
        options += fmt::format(" sched-entry S {:02x} {}", entry.open, entry.duration);
    }
    return options + (root.offload ? " flags 0x2" : " clockid CLOCK_TAI");
}

QdiscRecipe recipeOf(const RootQdisc& root) {
    const std::string map = fmt::format("{}", fmt::join(root.classOfPriority, " "));
    const std::size_t classes = root.queuesOfClass.size();
    if (root.kind == "prio") {
        const std::string options = fmt::format("bands {} priomap {}", classes, map);
        return {root.kind, options, {options}};
    }
    const bool taprio = root.kind == "taprio";
    QdiscRecipe recipe{
        root.kind, fmt::format("num_tc {} map {} queues", classes, map), {"map " + map}};
    for (const auto& [count, first] : root.queuesOfClass) {
        recipe.options += fmt::format(" {}@{}", count, first);
        recipe.readBack.push_back(taprio ? fmt::format("offset {} count {}", first, count)
                                         : fmt::format("({}:{})", first, first + count - 1));
    }
    if (!taprio) {
        recipe.options += " hw 0";
        return recipe;
    }
    recipe.options += scheduleOptions(root);
    recipe.readBack.push_back(fmt::format("base-time {}", root.baseTime));
    for (const GateSchedule::Entry& entry : root.schedule) {
        recipe.readBack.push_back(
            fmt::format("gatemask {} interval {}",
                        entry.open != 0 ? fmt::format("{:#x}", entry.open) : "0", entry.duration));
    }
    recipe.readBack.emplace_back(root.offload ? "flags 0x2" : "clockid TAI");
    return recipe;
}

QdiscRecipe recipeOf(const Etf& etf) {
    return {
        "etf",
        fmt::format("clockid CLOCK_TAI delta {}{}", etf.delta, etf.offload ? " offload" : ""),
        {fmt::format("clockid TAI delta {} offload {}", etf.delta, etf.offload ? "on" : "off")}};
}

QdiscRecipe recipeOf(const Cbs& cbs) {
    const std::string options = fmt::format(
        "hicredit {} locredit {} sendslope {} idleslope {} offload {:d}", cbs.highCreditBytes,
        cbs.lowCreditBytes, cbs.sendSlopeKbit, cbs.idleSlopeKbit, cbs.offload);
    return {"cbs", options, {options}};
}

QdiscRecipe recipeOf(const Tbf& tbf) {
    // As tc prints it: in the largest unit that leaves it whole.
    std::int64_t rate = tbf.bitsPerSecond;
    std::size_t unit = 0;
    for (; rate % 1000 == 0 && unit < 4; ++unit) {
        rate /= 1000;
    }
    return {"tbf",
            fmt::format("rate {}bit burst {} latency {}us", tbf.bitsPerSecond, tbf.burstBytes,
                        tbf.latency / 1000),
            {fmt::format("rate {}{}bit", rate, std::array{"", "K", "M", "G", "T"}.at(unit))}};
}

QdiscRecipe recipeOf(const QueueQdisc& qdisc) {
    return std::visit([](const auto& settings) { return recipeOf(settings); }, qdisc.settings);
}

std::string adviceFor(const std::string& kind, const Driver& driver, const std::string& errors) {
    if (errors.find("kind is unknown") != std::string::npos) {
        return fmt::format(
            "Its kernel has no {0}. Try `modprobe sch_{0}`, or use a kernel that was "
            "built with it.",
            kind);
    }
    if (kind == "taprio" && *driver.gatesAdvice != '\0') {
        return driver.gatesAdvice;
    }
    if (errors.find("offload") != std::string::npos ||
        errors.find("PTP clock") != std::string::npos) {
        return "This NIC cannot do that in hardware, or not on this queue. To run it in software "
               "instead, set offload = false.";
    }
    if (errors.find("Unknown qdisc") != std::string::npos) {
        return "Its iproute2 is too old for that qdisc.";
    }
    return {};
}

void add(Tuner& tuner, const Driver& driver, std::optional<int> queue, const QdiscRecipe& recipe) {
    const Words place = queue ? Words{"parent", fmt::format("100:{:x}", *queue + 1)}
                              : Words{"root", "handle", "100"};
    tuner.change(Words{"tc", "qdisc", "add", "dev", tuner.interface()} + place +
                     Words{recipe.kind} + wordsOf(recipe.options),
                 std::nullopt,
                 [&](const std::string& errors) { return adviceFor(recipe.kind, driver, errors); });
    const auto read = [&tuner, queue] {
        const QdiscTree tree = QdiscTree::read(tuner.device(), tuner.interface());
        return tree.at(queue) != nullptr ? tree.at(queue)->text() : "none";
    };
    const auto holds = [recipe](const std::string& reading) {
        return reading.starts_with(recipe.kind + " ") &&
               std::ranges::all_of(recipe.readBack, [&](const std::string& part) {
                   return (reading + " ").find(part + " ") != std::string::npos;
               });
    };
    tuner.expect({queue ? fmt::format("qdisc.queue{}", *queue) : "qdisc.root", read,
                  recipe.kind + " " + recipe.options, holds});
}

std::vector<QueueQdisc> queuesAtLinkRate(Tuner& tuner, const Tuning& tuning) {
    if (std::ranges::none_of(tuning.queues, [](const QueueQdisc& each) {
            return std::holds_alternative<Cbs>(each.settings) &&
                   std::get<Cbs>(each.settings).frameBytes;
        })) {
        return tuning.queues;
    }
    const std::optional<std::int64_t> rate = linkRateOf(tuner.device(), tuning);
    if (!rate) {
        tuner.device().fail(
            fmt::format("{} does not say how fast its link is, so cbs cannot be worked out from a "
                        "bandwidth. Check the cable, or give cbs its four numbers.",
                        tuner.interface()));
    }
    return withCredits(tuning.queues, *rate);
}

} // namespace

QdiscTree plannedQdiscs(const Tuning& tuning) {
    std::string text;
    const auto show = [&](const std::string& place, const QdiscRecipe& recipe) {
        text +=
            fmt::format("qdisc {} {} {}\n", recipe.kind, place, fmt::join(recipe.readBack, " "));
    };
    for (const QueueQdisc& each : tuning.queues) {
        show(each.queue ? fmt::format("1: parent 100:{:x}", *each.queue + 1) : "100: root",
             recipeOf(each));
    }
    if (tuning.root) {
        show("100: root", recipeOf(*tuning.root));
        // The kernel fills the other queues. Coming last, these are found only there.
        for (const auto& [count, first] : tuning.root->queuesOfClass) {
            for (int queue = first; queue < first + count; ++queue) {
                show(fmt::format("0: parent 100:{:x}", queue + 1), {"pfifo"});
            }
        }
    }
    return QdiscTree(text);
}

std::optional<std::string> lackOfQueues(Device& device, const RootQdisc& root,
                                        const Driver& driver) {
    int needed = 0;
    for (const QueueRange& range : root.queuesOfClass) {
        needed = std::max(needed, range.first + range.count);
    }
    const std::string interface = device.plan().interface.value_or("");
    const int present = transmitQueues(device, interface);
    if (root.kind == "prio" || present == 0 || present >= needed) {
        return std::nullopt;
    }
    return fmt::format(
        "{} has {}, but this plan's {} needs {}. {}{}", interface,
        formatCount(present, "transmit queue"), root.kind, needed,
        driver.queuesAdvice != nullptr
            ? driver.queuesAdvice
            : fmt::format(
                  "If `ethtool -l {}` allows it, add channels = {{ combined = {} }} to the tuning.",
                  interface, needed),
        present == 1 ? " With one queue, use prio in place of mqprio, and no offload." : "");
}

void tuneQdiscs(Tuner& tuner, const Tuning& tuning, const Driver& driver) {
    const std::string interface = tuner.interface();
    const QdiscTree found = QdiscTree::read(tuner.device(), interface);
    if (tuning.root && !tuner.dryRun() && !tuning.nic.channels.empty()) {
        if (const auto lack = lackOfQueues(tuner.device(), *tuning.root, driver)) {
            tuner.device().fail(*lack);
        }
    }
    const std::vector<QueueQdisc> queues = queuesAtLinkRate(tuner, tuning);
    // Always the whole root: an etf that is deleted alone leaves a queue that sends nothing.
    const Words remove{"tc", "qdisc", "del", "dev", interface, "root"};
    const Command removeIfThere(
        script(R"(tc qdisc show dev "$1" | grep -q " 0: root" || tc qdisc del dev "$1" root)",
               {interface}),
        shellText(remove));
    if (!found.isDefault()) {
        std::for_each(tuning.restoreQdisc.rbegin(), tuning.restoreQdisc.rend(),
                      [&](const std::string& text) { tuner.undoLater(Command::own(text)); });
    }
    tuner.undoLater(removeIfThere);
    if (!found.isDefault()) {
        tuner.change(remove, std::nullopt);
    }
    if (tuning.root) {
        add(tuner, driver, std::nullopt, recipeOf(*tuning.root));
    }
    for (const QueueQdisc& each : queues) {
        add(tuner, driver, each.queue, recipeOf(each));
    }
    // Adding a child resets taprio, which stops its timer, and with that its gates.
    if (tuning.root && tuning.root->kind == "taprio" && !tuning.root->offload && !queues.empty()) {
        tuner.change(
            Words{"tc", "qdisc", "change", "dev", interface, "root", "handle", "100", "taprio"} +
                wordsOf(scheduleOptions(*tuning.root)),
            std::nullopt);
    }
}

} // namespace takt::lab
