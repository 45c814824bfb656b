#include "core/lab/run/tracing.h"

#include <fmt/core.h>

namespace takt::lab {
namespace {

constexpr const char* tracefs = "/sys/kernel/tracing";

constexpr const char* neededEvents =
    "sched/sched_switch sched/sched_waking irq/irq_handler_entry irq/irq_handler_exit "
    "irq/softirq_raise irq/softirq_entry irq/softirq_exit timer/hrtimer_start "
    "timer/hrtimer_expire_entry timer/hrtimer_expire_exit net/net_dev_queue "
    "net/net_dev_start_xmit net/net_dev_xmit net/netif_receive_skb";
/// Not every kind of CPU has these.
constexpr const char* furtherEvents =
    "irq_vectors/local_timer_entry irq_vectors/local_timer_exit exceptions/page_fault_user";

} // namespace

std::optional<std::string> lackOfTracefs(Device& device) {
    if (device.attempt({"grep", "-q", fmt::format(" {} tracefs ", tracefs), "/proc/mounts"})
            .status == 0) {
        return std::nullopt;
    }
    return fmt::format(
        "[trace] needs tracefs at {0}, and it is not there. Run `mount -t tracefs none {0}`; "
        "if that fails, the kernel lacks CONFIG_FTRACE. Or take [trace] out of the plan.",
        tracefs);
}

std::string traceFolder(const Cell& cell, std::size_t index) {
    // Namespaces share tracefs, so the name must differ for each stream of a cell.
    return fmt::format("{}/instances/taktlab-{}-{}", tracefs, cell.fingerprint, index);
}

void startTrace(Tuner& tuner, const std::string& folder) {
    tuner.change(Words{"mkdir", folder},
                 Command(script(R"([ ! -d "$1" ] || rmdir "$1")", {folder}), "rmdir " + folder));
    // An instance's settings go with it. A stack is taken where a task blocks, and where a timer
    // interrupts one; a kernel without CONFIG_STACKTRACE goes without.
    constexpr const char* start =
        R"sh(cd "$1" && echo 2048 > buffer_size_kb && echo mono > trace_clock || exit
        for event in $2; do echo 1 > "events/$event/enable" || exit; done
        for event in $3; do [ ! -e "events/$event" ] || echo 1 > "events/$event/enable"; done
        echo 'stacktrace if prev_state & 3' > events/sched/sched_switch/trigger
        echo 'stacktrace if common_pid != 0' > events/timer/hrtimer_expire_entry/trigger
        true)sh";
    tuner.change(
        {script(start, {folder, neededEvents, furtherEvents}),
         "# enable the events of tasks, interrupts, timers, frames and page faults in " + folder},
        std::nullopt);
}

std::shared_ptr<const TraceLayout> traceLayoutOf(Device& device) {
    constexpr const char* formats = R"sh(cd "$1/events" && cat header_page || exit
        for event in $2 $3 ftrace/kernel_stack; do cat "$event/format"; done; true)sh";
    if (!device.traceLayout) {
        device.traceLayout = std::make_shared<TraceLayout>(
            device.run(script(formats, {tracefs, neededEvents, furtherEvents})),
            device.attempt({"sed", "-n", "/^[^ ]* [tT] /p", "/proc/kallsyms"}).out);
    }
    return device.traceLayout;
}

} // namespace takt::lab
