#include "core/import/kernel_trace.h"

#include "core/import/scanning.h"
#include "core/model/text.h"

#include <algorithm>
#include <tuple>

namespace takt {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::size_t mostSlices = 2000;

/// "    sshd-812  [001] d..2.  53.021337: sched_switch: prev_comm=..."
struct Line {
    std::string_view task;
    Nanos time = 0;
    std::string_view event;
    std::string_view fields;
};

/// A task's name is at most 15 letters, and may hold anything, so it is cut off by its place.
std::optional<Line> lineOf(std::string_view text) {
    constexpr std::size_t nameEnd = 16;
    const std::size_t timeEnd = text.find(": ", nameEnd);
    if (timeEnd == nowhere || text[nameEnd] != '-') {
        return std::nullopt;
    }
    const std::size_t timeStart = text.rfind(' ', timeEnd) + 1;
    const auto time = scaledNumber(text.substr(timeStart, timeEnd - timeStart), nanosPerSecond);
    const std::string_view rest = text.substr(timeEnd + 2);
    const std::size_t eventEnd = rest.find(": ");
    if (time < 0 || eventEnd == nowhere) {
        return std::nullopt;
    }
    return Line{withoutBlankEnds(text.substr(0, nameEnd)), *time, rest.substr(0, eventEnd),
                rest.substr(eventEnd + 2)};
}

std::string between(std::string_view text, std::string_view start, std::string_view end) {
    const std::size_t at = text.find(start);
    text = text.substr(at == nowhere ? text.size() : at + start.size());
    return singleLine(text.substr(0, end.empty() ? nowhere : text.find(end)));
}

Spike::Slice taskNamed(const std::string& name) {
    if (name == "<idle>" || name.starts_with("swapper/")) {
        return {.kind = "idle", .name = "idle"};
    }
    // PREEMPT_RT runs interrupts' handlers and softirqs in threads.
    const bool soft = name.starts_with("ksoftirqd/") || name.starts_with("ktimers/");
    return {.kind = name.starts_with("takt-probe") ? "probe"
                    : name.starts_with("irq/")     ? "irq"
                    : soft                         ? "softirq"
                                                   : "task",
            .name = name};
}

/// What has the CPU: a task, and the handlers that have interrupted it, innermost last.
class Cpu {
public:
    explicit Cpu(const Line& first)
        : stack_{taskNamed(first.event == "sched_switch"
                               ? between(first.fields, "prev_comm=", " prev_pid=")
                               : singleLine(first.task))},
          since_(first.time) {}

    void take(const Line& line) {
        Spike::Slice slice = stack_.back();
        std::tie(slice.from, slice.to) = std::pair(since_, line.time);
        since_ = std::max(since_, line.time);
        if (slice.to > slice.from) {
            if (stack_.size() == 1) {
                ownSlices_.push_back(slices.size());
            }
            slices.push_back(std::move(slice));
        }
        if (line.event == "sched_switch") {
            nameTask(between(line.fields, "prev_comm=", " prev_pid="));
            stack_ = {taskNamed(between(line.fields, "next_comm=", " next_pid="))};
        } else if (line.event == "irq_handler_entry") {
            stack_.push_back({.kind = "irq",
                              .name = "IRQ " + between(line.fields, "irq=", " ") + " " +
                                      between(line.fields, "name=", "")});
        } else if (line.event == "softirq_entry") {
            stack_.push_back(
                {.kind = "softirq", .name = "softirq " + between(line.fields, "action=", "]")});
        } else if (line.event == "local_timer_entry") {
            stack_.push_back({.kind = "irq", .name = "timer interrupt"});
        } else if (line.event.ends_with("_exit") && stack_.size() > 1) {
            stack_.pop_back();
        }
    }

    std::vector<Spike::Slice> slices;

private:
    /// By the name that it leaves the CPU with, as it may have started another program.
    void nameTask(const std::string& name) {
        const Spike::Slice task = taskNamed(name);
        for (const std::size_t own : ownSlices_) {
            std::tie(slices[own].kind, slices[own].name) = std::tie(task.kind, task.name);
        }
        ownSlices_.clear();
    }

    std::vector<std::size_t> ownSlices_;
    std::vector<Spike::Slice> stack_;
    Nanos since_;
};

} // namespace

std::optional<Spike> readSpike(std::string_view trace) {
    std::vector<Line> lines;
    while (!trace.empty()) {
        const std::size_t end = std::min(trace.find('\n'), trace.size() - 1);
        if (const std::optional<Line> line = lineOf(trace.substr(0, end))) {
            lines.push_back(*line);
        }
        trace.remove_prefix(end + 1);
    }
    const auto mark = std::find_if(lines.rbegin(), lines.rend(), [](const Line& line) {
        return line.fields.starts_with("takt-spike ");
    });
    if (mark == lines.rend()) {
        return std::nullopt;
    }
    const auto field = [&](const char* label) {
        return std::clamp<std::int64_t>(numberAfter(mark->fields, label).value_or(0), 0,
                                        std::int64_t{1} << 60);
    };
    Spike spike{.frame = field("sequence="),
                .cpu = static_cast<int>(field("cpu=")),
                .late = field("late_ns=")};
    const Nanos due = mark->time - field("due_ago_ns=");
    Cpu cpu(lines.front());
    std::for_each(lines.begin(), mark.base(), [&](const Line& line) { cpu.take(line); });
    for (Spike::Slice& slice : cpu.slices) {
        slice.from = std::max(slice.from - due, -spike.late / 4);
        slice.to = std::min(slice.to - due, spike.late);
        if (slice.from < slice.to) {
            spike.slices.push_back(std::move(slice));
        }
    }
    spike.slices.erase(spike.slices.begin(),
                       spike.slices.end() -
                           std::min<std::ptrdiff_t>(std::ssize(spike.slices), mostSlices));
    return spike;
}

} // namespace takt
