#include "core/lab/run/spike_trap.h"

#include "core/import/kernel_trace.h"
#include "core/import/scanning.h"

#include <fmt/core.h>

namespace takt::lab {
namespace {

constexpr const char* tracefs = "/sys/kernel/tracing";

/// Namespaces share tracefs, so the name must differ for each stream of a cell.
std::string folderOf(const Cell& cell, const StreamPlan& stream) {
    return fmt::format("{}/instances/taktlab-{}-{}", tracefs, cell.fingerprint,
                       &stream - cell.streams.data());
}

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

void startTrace(Tuner& tuner, const Cell& cell, const StreamPlan& stream) {
    const std::string folder = folderOf(cell, stream);
    tuner.change(Words{"mkdir", folder},
                 Command(script(R"([ ! -d "$1" ] || rmdir "$1")", {folder}), "rmdir " + folder));
    // An instance's settings go with it. Only x86 has an event for the timer's own interrupt.
    constexpr const char* start =
        R"sh(cd "$1" && echo 128 > buffer_size_kb && echo mono > trace_clock &&
        for event in sched/sched_switch irq/irq_handler_entry irq/irq_handler_exit \
                irq/softirq_entry irq/softirq_exit; do
            echo 1 > "events/$event/enable" || exit
        done
        for event in events/irq_vectors/local_timer_*/enable; do
            [ ! -e "$event" ] || echo 1 > "$event"
        done)sh";
    tuner.change(
        {script(start, {folder}), "# enable the events of tasks, IRQs and softirqs in " + folder},
        std::nullopt);
}

Words traceArguments(const Cell& cell, const StreamPlan& stream) {
    return cell.trace ? Words{"--trace",       folderOf(cell, stream),
                              "--trace-above", fmt::format("{}ns", cell.trace->threshold),
                              "--trace-count", std::to_string(cell.trace->keep),
                              "--trace-skip",  std::to_string(stream.warmUpCycles)}
                      : Words{};
}

SpikeTrap::SpikeTrap(Device& device, const Cell& cell, const StreamPlan& stream)
    : device_(&device), folder_(folderOf(cell, stream)), stream_(&stream) {}

std::optional<Spike> SpikeTrap::poll(const std::string& said) {
    unread_ += said;
    if (const std::size_t whole = unread_.rfind('\n') + 1; !request_) {
        if (const auto cpu =
                numberAfter(std::string_view(unread_).substr(0, whole), "spike on cpu")) {
            constexpr const char* fetch = R"sh(cd "$1" && cat "per_cpu/cpu$2/trace"
                echo > trace; echo 1 > tracing_on)sh";
            request_ =
                device_->link().ask(TAKT_ASK_START, script(fetch, {folder_, std::to_string(*cpu)}));
        }
        unread_.erase(0, whole);
        return std::nullopt;
    }
    const News news = device_->link().take(*request_);
    trace_ += news.out;
    if (!news.status) {
        return std::nullopt;
    }
    request_.reset();
    std::optional<Spike> spike = readSpike(std::exchange(trace_, {}));
    if (spike) {
        spike->frame += 1 - stream_->warmUpCycles;
        spike->time = static_cast<Nanos>(static_cast<double>(spike->frame - 1) * stream_->periodNs);
        spike->device = device_->name();
    }
    return spike;
}

} // namespace takt::lab
