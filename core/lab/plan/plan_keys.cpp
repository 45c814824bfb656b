#include "core/lab/plan/plan_keys.h"

#include "core/lab/plan/test_kind.h"
#include "core/model/text.h"

#include <algorithm>

namespace takt::lab {
namespace {

std::string testKindWords() {
    std::string words;
    for (const TestKind& each : testKinds) {
        words.append(words.empty() ? "" : " ").append(each.word);
    }
    return words;
}

} // namespace

std::span<const PlanKey> planKeys() {
    using enum PlanKey::Trait;
    using enum PlanKey::Control;
    using Form = PlanKey::Form;
    static const std::vector<PlanKey> keys{
        {.path = "name",
         .form = Form{"Name", text, "", "Names the runs, unless configurations do."}},
        {.path = "origin", .traits = identifiesRun, .words = "measured emulated"},
        {.path = "synchronised", .traits = identifiesRun},
        {.path = "repeats",
         .traits = inConfiguration,
         .form = Form{"Repeats", number, "1", "How often each run is made."}},
        {.path = "shuffle",
         .form = Form{"Shuffle the order", flag, "",
                      "So that drift over the day does not pass for an effect."}},
        {.path = "ask", .traits = inConfiguration},
        {"devices"},
        {"devices.ssh"},
        {"devices.local"},
        {"devices.netns"},
        {"devices.interface"},
        {"devices.lease"},
        {"devices.root"},
        {.path = "test", .traits = inConfiguration | inLoad | identifiesRun},
        {.path = "test.kind",
         .traits = alsoObserving,
         .words = testKindWords(),
         .form = Form{"Kind", word, "",
                      "periodic sends a frame each cycle; round-trip also awaits its echo; wakeup "
                      "only measures "
                      "how late the thread wakes; observe watches your own program."}},
        {.path = "test.device",
         .traits = onlyObserving,
         .form = Form{"Device", device, "", "The device on which your program runs."}},
        {.path = "test.filter",
         .traits = onlyObserving,
         .form = Form{"Filter", text, "all but ssh", "As for tcpdump, such as udp port 30200."}},
        {.path = "test.program", .traits = onlyObserving},
        {.path = "test.trigger",
         .traits = onlyObserving,
         .form = Form{"Trigger", text, "half a period",
                      "A cycle that is later than this is kept, with its cause."}},
        {.path = "test.sender", .form = Form{"Sender", device, "", "The device that sends."}},
        {.path = "test.client",
         .form = Form{"Client", device, "", "The device that sends the requests."}},
        {.path = "test.server",
         .traits = onlyWithReplies,
         .form = Form{"Server", device, "",
                      "The device on which our echo runs. With none, whatever is at the address "
                      "must answer."}},
        {.path = "test.address",
         .form = Form{"Address", text, "IP:port or MAC",
                      "Such as 192.0.2.2:7788. A MAC address sends raw Ethernet."}},
        {.path = "test.receiver",
         .traits = notWithReplies,
         .form = Form{"Receiver", device, "",
                      "A device on which a probe timestamps the frames as they arrive."}},
        {.path = "test.responders", .traits = onlyWithReplies},
        {.path = "test.period",
         .traits = alsoObserving,
         .form = Form{"Period", text, "", "The cycle time, such as 1ms or 4800Hz."}},
        {.path = "test.count", .form = Form{"Count", number, "", "How many cycles."}},
        {.path = "test.duration",
         .traits = alsoObserving,
         .form = Form{"Duration", text, "", "Instead of a count: such as 10min."}},
        {.path = "test.warm_up",
         .form = Form{"Warm-up", text, "none", "Sent and stored before that, but not measured."}},
        {.path = "test.deadline",
         .traits = onlyWithReplies,
         .form = Form{"Deadline", text, "none", "The longest round trip in time."}},
        {.path = "test.timeout", .traits = onlyWithReplies},
        {.path = "test.busy_poll", .traits = onlyWithReplies},
        {.path = "test.payload",
         .traits = alsoObserving,
         .form = Form{"Payload", number, "64", "In bytes."}},
        {.path = "test.priority",
         .form =
             Form{"Priority", number, "0", "The socket's priority, which mqprio maps to a class."}},
        {"test.vlan"},
        {"test.pcp"},
        {"test.dscp"},
        {.path = "test.fifo",
         .traits = alsoObserving,
         .form =
             Form{"FIFO priority", number, "none", "The thread's SCHED_FIFO priority, 1 to 99."}},
        {.path = "test.cpu",
         .traits = alsoObserving,
         .form = Form{"CPU", number, "any", "The CPU that the thread is held to."}},
        {"test.server_fifo"},
        {"test.server_cpu"},
        {.path = "test.launch_time",
         .traits = notWithReplies,
         .form = Form{"Launch time", flag, "",
                      "Give each frame the time at which it is to leave. It needs etf."}},
        {.path = "test.margin",
         .traits = notWithReplies,
         .form = Form{"Margin", text, "400us",
                      "How long before its launch time a frame is handed to the kernel."}},
        {"test.offset"},
        {.path = "test.lock_memory",
         .form = Form{"Lock memory", flag, "", "Keep page faults out of the loop."}},
        {.path = "test.stamps",
         .words = "software hardware none",
         .form =
             Form{"Timestamps", word, "",
                  "The sender's own. Only hardware ones show whether the NIC kept a launch time."}},
        {.path = "test.receiver_stamps", .words = "software hardware"},
        {.path = "streams", .traits = inConfiguration | inLoad | identifiesRun},
        {.path = "capture",
         .traits = identifiesRun,
         .form = Form{"Capture", table, "method=tap-file", "Watch the frames on the wire."}},
        {.path = "capture.method",
         .words = "live tap-file",
         .form =
             Form{"Method", word, "",
                  "tap-file: the tap's own program records, and you attach its file afterwards."}},
        {.path = "capture.device",
         .form = Form{"On device", device, "",
                      "For a live capture. With none, it is made on this machine."}},
        {.path = "capture.interface",
         .form = Form{"Interface", text, "the device's", "For a live capture."}},
        {.path = "capture.stamps",
         .words = "software hardware",
         .form = Form{"Timestamps", word, "", "For a live capture."}},
        {.path = "tuning", .traits = inConfiguration | inLoad | identifiesRun},
        {.path = "tuning.mqprio",
         .form = Form{"mqprio", table, "map=2,2,1,0,2",
                      "Gives each class of traffic its own transmit queues."}},
        {.path = "tuning.mqprio.map",
         .form = Form{"Map", list, "",
                      "The class of each priority from 0. The last goes for the rest."}},
        {.path = "tuning.mqprio.queues",
         .form = Form{"Queues", list, "to suit the NIC", "COUNT@FIRST for each class."}},
        {"tuning.taprio"},
        {"tuning.taprio.map"},
        {"tuning.taprio.queues"},
        {"tuning.taprio.base_time"},
        {"tuning.taprio.schedule"},
        {"tuning.taprio.schedule.open"},
        {"tuning.taprio.schedule.for"},
        {"tuning.taprio.offload"},
        {"tuning.prio"},
        {"tuning.prio.map"},
        {"tuning.prio.bands"},
        {.path = "tuning.etf",
         .form = Form{"etf", table, "delta=150us",
                      "Holds each frame until its launch time, and drops those that have none."}},
        {.path = "tuning.etf.class",
         .form = Form{"Class", number, "", "One of mqprio's classes, or else a queue below."}},
        {.path = "tuning.etf.queue",
         .form = Form{"Queue", number, "",
                      "One of mqprio's queues. With no class or queue, etf is the root qdisc."}},
        {.path = "tuning.etf.delta",
         .form = Form{"Delta", text, "",
                      "How long before its launch time etf passes a frame to the driver."}},
        {.path = "tuning.etf.offload",
         .form = Form{"Offload", flag, "", "The NIC keeps the launch time."}},
        {"tuning.cbs"},
        {"tuning.cbs.queue"},
        {"tuning.cbs.class"},
        {"tuning.cbs.bandwidth"},
        {"tuning.cbs.frame"},
        {"tuning.cbs.idleslope"},
        {"tuning.cbs.sendslope"},
        {"tuning.cbs.hicredit"},
        {"tuning.cbs.locredit"},
        {"tuning.cbs.offload"},
        {"tuning.tbf"},
        {"tuning.tbf.queue"},
        {"tuning.tbf.class"},
        {"tuning.tbf.rate"},
        {"tuning.tbf.burst"},
        {"tuning.tbf.latency"},
        {"tuning.restore_qdisc"},
        {"tuning.vlan"},
        {"tuning.vlan.id"},
        {"tuning.vlan.address"},
        {"tuning.vlan.egress"},
        {"tuning.ptp4l"},
        {.path = "tuning.ptp4l.role", .words = "master slave"},
        {.path = "tuning.ptp4l.stamps", .words = "hardware software"},
        {"tuning.ptp4l.config"},
        {"tuning.ptp4l.tolerance"},
        {"tuning.ptp4l.timeout"},
        {.path = "tuning.phc2sys",
         .form = Form{"phc2sys", table, "steer=nic",
                      "Keeps the NIC's clock and the system's together, as offload needs."}},
        {.path = "tuning.phc2sys.steer",
         .words = "nic system",
         .form = Form{"Steer", word, "", "Which of the two clocks is changed."}},
        {"tuning.phc2sys.tolerance"},
        {"tuning.phc2sys.timeout"},
        {"tuning.irq"},
        {"tuning.irq.match"},
        {"tuning.irq.class"},
        {"tuning.irq.queue"},
        {"tuning.irq.number"},
        {"tuning.irq.name"},
        {"tuning.irq.cpus"},
        {"tuning.irq.priority"},
        {"tuning.irqbalance"},
        {"tuning.shield"},
        {"tuning.cpu_latency"},
        {"tuning.governor"},
        {"tuning.coalesce"},
        {"tuning.offloads"},
        {"tuning.channels"},
        {"tuning.eee"},
        {"tuning.speed"},
        {"tuning.commands"},
        {"tuning.commands.run"},
        {"tuning.commands.undo"},
        {"tuning.commands.check"},
        {"tuning.commands.store_text"},
        {"tuning.commands.first"},
        {"tuning.other_irqs"},
        {"tuning.kernel"},
        {"tuning.kernel.realtime"},
        {"tuning.kernel.release"},
        {"tuning.kernel.reboot"},
        {"tuning.kernel.timeout"},
        {"tuning.step_date"},
        {"tuning.timer_priority"},
        {.path = "sweep", .traits = inConfiguration | inLoad},
        {"sweep.period"},
        {"sweep.payload"},
        {"sweep.rate"},
        {"sweep.margin"},
        {"sweep.delta"},
        {"configurations"},
        {.path = "loads", .traits = inConfiguration},
        {.path = "loads.stress", .traits = inLoad | identifiesRun},
        {"loads.stress.on"},
        {"loads.stress.options"},
        {.path = "loads.stress-ng", .traits = inLoad | identifiesRun},
        {.path = "loads.iperf3", .traits = inLoad | identifiesRun},
        {"loads.iperf3.from"},
        {"loads.iperf3.to"},
        {"loads.iperf3.address"},
        {"loads.iperf3.port"},
        {"loads.iperf3.rate"},
        {.path = "loads.iperf3.protocol", .words = "udp tcp"},
        {"loads.iperf3.payload"},
        {"loads.iperf3.dscp"},
        {.path = "limits", .traits = inConfiguration | inLoad},
        {"limits.require"},
        {"limits.baseline"},
        {"limits.measurement"},
        {.path = "trace", .traits = inConfiguration | inLoad | identifiesRun},
        {"trace.threshold"},
        {"trace.keep"},
        {.path = "counters", .traits = inConfiguration | inLoad},
        {"counters.every"},
        {"schedule"},
        {"schedule.every"},
        {"schedule.at"},
        {"schedule.keep_samples"},
    };
    return keys;
}

std::string_view PlanKey::name() const {
    const std::string_view whole = path;
    return whole.substr(whole.rfind('.') + 1);
}

std::vector<std::string_view> keysOf(std::string_view table) {
    std::vector<std::string_view> names;
    for (const PlanKey& key : planKeys()) {
        const std::string_view path = key.path;
        const std::size_t dot = path.rfind('.');
        if (path.substr(0, dot == std::string_view::npos ? 0 : dot) == table) {
            names.push_back(key.name());
        }
    }
    return names;
}

std::vector<std::string_view> keysWith(PlanKey::Trait trait) {
    std::vector<std::string_view> names;
    for (const PlanKey& key : planKeys()) {
        if ((key.traits & trait) != 0) {
            names.push_back(key.name());
        }
    }
    return names;
}

std::vector<std::string_view> wordsFor(std::string_view path) {
    return partsOf(std::ranges::find(planKeys(), path, &PlanKey::path)->words, ' ');
}

} // namespace takt::lab
