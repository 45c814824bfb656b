#include "core/import/spikes/trace_pages.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt {
namespace {

/// Which of an event's fields have what KernelEvent needs.
struct EventMeaning {
    std::string_view event;
    KernelEvent::Kind kind;
    std::string_view subject;
    std::string_view value;
    std::string_view name;
    std::string_view priority;
};

const EventMeaning* meaningOf(std::string_view event) {
    using enum KernelEvent::Kind;
    static const std::vector<EventMeaning> all{
        {"sched_switch", taskSwitch, "next_pid", "prev_state", "next_comm", "next_prio"},
        {"sched_waking", waking, "pid", {}, "comm", "prio"},
        {"irq_handler_entry", irqEntry, "irq", {}, "name"},
        {"irq_handler_exit", irqExit},
        {"local_timer_entry", irqEntry},
        {"local_timer_exit", irqExit},
        {"softirq_raise", softirqRaise, "vec"},
        {"softirq_entry", softirqEntry, "vec"},
        {"softirq_exit", softirqExit, "vec"},
        {"hrtimer_start", timerStart, "hrtimer", "softexpires"},
        {"hrtimer_expire_entry", timerEntry, "hrtimer", "now"},
        {"hrtimer_expire_exit", timerExit, "hrtimer"},
        {"net_dev_queue", enqueue, "skbaddr", "len", "name"},
        {"net_dev_start_xmit", transmit, "skbaddr", "len", "name"},
        {"net_dev_xmit", transmitted, "skbaddr", "len", "name"},
        {"netif_receive_skb", receive, "skbaddr", "len", "name"},
        {"page_fault_user", pageFault}};
    const auto found = std::ranges::find(all, event, &EventMeaning::event);
    return found != all.end() ? &*found : nullptr;
}

class PageReader {
public:
    PageReader(const TraceLayout& layout, Nanos lead) : layout_(layout), lead_(lead) {}

    void read(const TracePage& page) {
        // The bits above these flag lost events.
        constexpr std::int64_t lengthMask = (1 << 30) - 1;
        const TraceLayout::Format& head = layout_.page();
        const auto data = head.fields.find("data");
        if (data == head.fields.end() || data->second.offset > page.bytes.size()) {
            return;
        }
        cpu_ = page.cpu;
        time_ = static_cast<std::uint64_t>(head.number(page.bytes, "timestamp"));
        if (page.afterGap) {
            trace.wholeFrom = std::max(trace.wholeFrom, now());
        }
        Bytes rest = Bytes(page.bytes).subspan(data->second.offset);
        rest = rest.first(std::min(
            rest.size(), static_cast<std::size_t>(head.number(page.bytes, "commit") & lengthMask)));
        while (rest.size() >= 2 * wordBytes) {
            rest = rest.subspan(std::min(takeEntry(rest), rest.size()));
        }
    }

    KernelTrace trace;

private:
    static constexpr std::size_t wordBytes = 4;

    Nanos now() const { return std::max<Nanos>(usableTime(Int128{time_} + lead_), 0); }

    /// Returns its length.
    std::size_t takeEntry(Bytes bytes) {
        enum : std::uint32_t { padding = 29, timeExtend = 30, timeStamp = 31 };
        constexpr int deltaBits = 27;
        const std::uint32_t type = loadLittle<std::uint32_t>(bytes, 0) & 31U;
        const std::uint64_t delta = loadLittle<std::uint32_t>(bytes, 0) >> 5;
        const std::uint64_t second = loadLittle<std::uint32_t>(bytes, wordBytes);
        if (type == timeExtend || type == timeStamp) {
            time_ = (type == timeExtend ? time_ : 0) + (second << deltaBits) + delta;
            return 2 * wordBytes;
        }
        if (type == padding && delta == 0) {
            return bytes.size();
        }
        time_ += delta;
        const std::size_t start = type == 0 ? 2 * wordBytes : wordBytes;
        const std::size_t end = std::max<std::size_t>(
            wordBytes + (type % padding == 0 ? second : type * wordBytes), start);
        if (type != padding && end <= bytes.size() && end - start >= sizeof(std::uint16_t)) {
            takeEvent(bytes.subspan(start, end - start));
        }
        return end;
    }

    void takeEvent(Bytes bytes) {
        constexpr std::int64_t hardIrqFlag = 0x08;
        // Higher bits only mark a task that was preempted.
        constexpr std::int64_t sleepStates = 0xFF;
        const TraceLayout::Format* format = layout_.event(loadLittle<std::uint16_t>(bytes, 0));
        const EventMeaning* meaning = format != nullptr ? meaningOf(format->name) : nullptr;
        if (meaning == nullptr) {
            if (format != nullptr && format->name == "kernel_stack") {
                takeStack(*format, bytes);
            }
            return;
        }
        const auto small = [&](std::string_view field) {
            return static_cast<int>(format->number(bytes, field));
        };
        KernelEvent event{.kind = meaning->kind,
                          .time = now(),
                          .cpu = cpu_,
                          .pid = std::max(small("common_pid"), 0),
                          .inHardIrq = (small("common_flags") & hardIrqFlag) != 0,
                          .subject =
                              static_cast<std::uint64_t>(format->number(bytes, meaning->subject)),
                          .value = format->number(bytes, meaning->value),
                          .name = format->text(bytes, meaning->name),
                          .priority = small(meaning->priority)};
        if (event.kind == KernelEvent::Kind::taskSwitch) {
            event.value = (event.value & sleepStates) == 0 ? 1 : 0;
            event.ownName = format->text(bytes, "prev_comm");
            event.ownPriority = small("prev_prio");
        } else if (event.kind == KernelEvent::Kind::irqEntry) {
            event.name = meaning->name.empty()
                             ? "timer interrupt"
                             : fmt::format("IRQ {} {}", event.subject, event.name);
        } else if (event.kind == KernelEvent::Kind::timerStart) {
            event.slack = wrappingDifference(format->number(bytes, "expires"), event.value);
        }
        trace.events.push_back(std::move(event));
    }

    /// It follows the event that asked for it.
    void takeStack(const TraceLayout::Format& format, Bytes bytes) {
        const auto callers = format.fields.find("caller");
        const auto commit = layout_.page().fields.find("commit");
        if (trace.events.empty() || trace.events.back().cpu != cpu_ ||
            callers == format.fields.end() || commit == layout_.page().fields.end()) {
            return;
        }
        const bool wide = commit->second.size == sizeof(std::uint64_t);
        const std::size_t step = wide ? sizeof(std::uint64_t) : sizeof(std::uint32_t);
        std::size_t at = callers->second.offset;
        for (std::int64_t left = format.number(bytes, "size");
             left > 0 && at + step <= bytes.size(); --left, at += step) {
            // A return address may be the first byte after its function.
            const std::uint64_t address =
                wide ? loadLittle<std::uint64_t>(bytes, at) : loadLittle<std::uint32_t>(bytes, at);
            if (std::string function = layout_.functionAt(address - 1); !function.empty()) {
                trace.events.back().stack.push_back(std::move(function));
            }
        }
    }

    const TraceLayout& layout_;
    Nanos lead_;
    int cpu_ = 0;
    std::uint64_t time_ = 0;
};

} // namespace

KernelTrace readTrace(const TraceLayout& layout, std::span<const TracePage> pages, Nanos lead) {
    PageReader reader(layout, lead);
    for (const TracePage& page : pages) {
        reader.read(page);
    }
    std::ranges::stable_sort(reader.trace.events, {}, &KernelEvent::time);
    return std::move(reader.trace);
}

} // namespace takt
