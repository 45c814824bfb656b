#include "app/gui/lab/plan/plan_fields.h"

#include "app/gui/shared/labels.h"

#include <QRegularExpression>

namespace takt::gui {
namespace {

using Group = Field::Group;
using Kind = Field::Kind;
using Written = lab::PlanText::Kind;

std::string numberOrText(const QString& value) {
    bool whole = false;
    const qlonglong number = value.toLongLong(&whole);
    // Anything else goes in quotes, so that the plan's own error says what is wanted.
    return whole ? std::to_string(number) : lab::tomlString(value.toStdString());
}

std::string asToml(Kind kind, const QString& value) {
    if (kind == Kind::list) {
        QStringList items = value.split(QRegularExpression("[\\s,]+"), Qt::SkipEmptyParts);
        for (QString& item : items) {
            item = text(numberOrText(item));
        }
        return "[" + items.join(", ").toStdString() + "]";
    }
    if (kind == Kind::flag) {
        return value.toStdString();
    }
    return kind == Kind::number ? numberOrText(value) : lab::tomlString(value.toStdString());
}

/// The switch of the table that holds the key, if it has one.
const Field* switchOf(const Field& field) {
    const QString table = QString(field.key).section('.', 0, -2);
    for (const Field& each : planFields()) {
        if (field.kind != Kind::table && each.kind == Kind::table && each.group == field.group &&
            table == each.key) {
            return &each;
        }
    }
    return nullptr;
}

} // namespace

const std::vector<Field>& planFields() {
    static const std::vector<Field> fields{
        {Group::plan, "Name", "name", Kind::text, "", "Names the runs, unless configurations do."},

        {Group::plan, "Repeats", "repeats", Kind::number, "1", "How often each run is made."},
        {Group::plan, "Shuffle the order", "shuffle", Kind::flag, "",
         "So that drift over the day does not pass for an effect."},
        {Group::test, "Kind", "kind", Kind::word, "periodic round-trip wakeup",
         "periodic sends a frame each cycle; round-trip also awaits its echo; wakeup only measures "
         "how late the thread wakes."},
        {Group::test, "Sender", "sender", Kind::device, "", "The device that sends."},
        {Group::test, "Client", "client", Kind::device, "", "The device that sends the requests."},
        {Group::test, "Server", "server", Kind::device, "",
         "The device on which our echo runs. With none, whatever is at the address must answer."},
        {Group::test, "Address", "address", Kind::text, "IP:port or MAC",
         "Such as 192.0.2.2:7788. A MAC address sends raw Ethernet."},
        {Group::test, "Receiver", "receiver", Kind::device, "",
         "A device on which a probe stamps the frames as they arrive."},
        {Group::test, "Period", "period", Kind::text, "", "Such as 1ms or 4800Hz."},
        {Group::test, "Count", "count", Kind::number, "", "How many cycles."},
        {Group::test, "Duration", "duration", Kind::text, "", "Instead of a count: such as 10min."},
        {Group::test, "Warm-up", "warm_up", Kind::text, "none",
         "Sent and stored before that, but not measured."},
        {Group::test, "Deadline", "deadline", Kind::text, "none",
         "The longest round trip in time."},
        {Group::test, "Payload", "payload", Kind::number, "64", "In bytes."},
        {Group::test, "Priority", "priority", Kind::number, "0",
         "The socket's priority, which mqprio maps to a class."},
        {Group::test, "FIFO priority", "fifo", Kind::number, "none",
         "The thread's SCHED_FIFO priority, 1 to 99."},
        {Group::test, "CPU", "cpu", Kind::number, "any", "The CPU that the thread is held to."},
        {Group::test, "Launch time", "launch_time", Kind::flag, "",
         "Give each frame the time at which it is to leave. It needs etf."},
        {Group::test, "Margin", "margin", Kind::text, "400us",
         "How long before its launch time a frame is handed to the kernel."},
        {Group::test, "Lock memory", "lock_memory", Kind::flag, "",
         "Keep page faults out of the loop."},
        {Group::test, "Timestamps", "stamps", Kind::word, "software hardware none",
         "The sender's own. Only hardware ones show whether the NIC kept a launch time."},

        {Group::capture, "Capture", "", Kind::table, "method=tap-file",
         "Watch the frames on the wire."},
        {Group::capture, "Method", "method", Kind::word, "live tap-file",
         "tap-file: the tap's own program records, and you attach its file afterwards."},
        {Group::capture, "On device", "device", Kind::device, "",
         "For a live capture. With none, it is made on this machine."},
        {Group::capture, "Interface", "interface", Kind::text, "the device's",
         "For a live capture."},
        {Group::capture, "Stamps", "stamps", Kind::word, "software hardware",
         "For a live capture."},

        {Group::tuning, "mqprio", "mqprio", Kind::table, "map=2,2,1,0,2",
         "Gives each class of traffic its own transmit queues."},
        {Group::tuning, "Map", "mqprio.map", Kind::list, "",
         "The class of each priority from 0. The last goes for the rest."},
        {Group::tuning, "Queues", "mqprio.queues", Kind::list, "to suit the NIC",
         "COUNT@FIRST for each class."},
        {Group::tuning, "etf", "etf", Kind::table, "delta=150us",
         "Holds each frame until its launch time, and drops those that have none."},
        {Group::tuning, "Class", "etf.class", Kind::number, "",
         "One of mqprio's classes, or else a queue below."},
        {Group::tuning, "Queue", "etf.queue", Kind::number, "",
         "One of mqprio's queues. With no class or queue, etf is the root qdisc."},
        {Group::tuning, "Delta", "etf.delta", Kind::text, "",
         "How long before its launch time etf passes a frame to the driver."},
        {Group::tuning, "Offload", "etf.offload", Kind::flag, "", "The NIC keeps the launch time."},
        {Group::tuning, "phc2sys", "phc2sys", Kind::table, "steer=nic",
         "Keeps the NIC's clock and the system's together, as offload needs."},
        {Group::tuning, "Steer", "phc2sys.steer", Kind::word, "nic system",
         "Which of the two clocks is changed."},
    };
    return fields;
}

PlanScope::PlanScope(lab::PlanText toml, std::optional<std::string> configuration)
    : toml_(std::move(toml)), configuration_(std::move(configuration)) {}

std::string PlanScope::sender() const {
    return inTest(hasClient() ? "client" : "sender").value_or("");
}

std::optional<std::string> PlanScope::inTest(const std::string& key) const {
    const std::optional<std::string> own =
        configuration_ ? toml_.value({"configurations", *configuration_, "test", key})
                       : std::nullopt;
    return own ? own : toml_.value({"test", key});
}

/// The two words mean the same, and the form shows the one that the plan goes by.
bool PlanScope::hasClient() const {
    return inTest("kind") == "round-trip" ? inTest("client") || !inTest("sender")
                                          : inTest("client") && !inTest("sender");
}

bool PlanScope::suitsTest(std::string_view key) const {
    if (key == "client" || key == "sender") {
        return hasClient() == (key == "client");
    }
    const bool roundTrip = inTest("kind") == "round-trip";
    const bool other = roundTrip ? key == "receiver" || key == "launch_time" || key == "margin"
                                 : key == "server" || key == "deadline";
    // One that is left from another kind must show, or it could not be taken out.
    return !other || inTest(std::string(key));
}

lab::KeyPath PlanScope::basePath(const Field& field) const {
    const std::array<lab::KeyPath, 4> tables{{{}, {"test"}, {"capture"}, {"tuning", sender()}}};
    lab::KeyPath path = tables.at(static_cast<std::size_t>(field.group));
    for (const QString& key : QString(field.key).split('.', Qt::SkipEmptyParts)) {
        path.push_back(key.toStdString());
    }
    return path;
}

lab::KeyPath PlanScope::ownPath(const Field& field) const {
    lab::KeyPath path = basePath(field);
    if (configuration_ && (field.group == Group::test || field.group == Group::tuning)) {
        path.insert(path.begin(), {"configurations", *configuration_});
    }
    return path;
}

/// A configuration's etf replaces the plan's whole, where other tables are merged key by key.
bool PlanScope::hasOwnEtf(const Field& field) const {
    return QString(field.key).startsWith("etf.") &&
           toml_.kind(ownPath(*switchOf(field))) != Written::absent;
}

FieldState PlanScope::read(const Field& field) const {
    const bool own = toml_.kind(ownPath(field)) != Written::absent;
    const lab::KeyPath path = own || hasOwnEtf(field) ? ownPath(field) : basePath(field);
    FieldState state{.value = text(toml_.value(path).value_or("")), .own = own};
    if (field.kind == Kind::table) {
        state.beyondForm = toml_.kind(path) == Written::tables;
        state.value = state.beyondForm || toml_.kind(path) == Written::table ? "true" : "false";
    } else if (const Field* table = switchOf(field)) {
        const FieldState outer = read(*table);
        state.applies = outer.value == "true" && !outer.beyondForm;
    }
    if (const auto swept = toml_.value({"sweep", field.key});
        swept && !own && field.group == Group::test) {
        state.value = QObject::tr("swept: %1").arg(text(*swept));
    }
    state.applies = state.applies && (field.group != Group::test || suitsTest(field.key));
    if (field.group == Group::capture && field.kind != Kind::table && path.back() != "method" &&
        toml_.value({"capture", "method"}) == "tap-file") {
        state.applies = false;
    }
    return state;
}

lab::PlanText PlanScope::withEtfCopied(const Field& field) const {
    lab::PlanText toml = toml_;
    if (!QString(field.key).startsWith("etf.") || hasOwnEtf(field)) {
        return toml;
    }
    toml = toml.with(ownPath(*switchOf(field)), "{}");
    for (const Field& each : planFields()) {
        if (const QString value = read(each).value;
            switchOf(each) == switchOf(field) && !value.isEmpty()) {
            toml = toml.with(ownPath(each), asToml(each.kind, value));
        }
    }
    return toml;
}

lab::PlanText PlanScope::switched(const Field& field, bool on) const {
    const lab::KeyPath path = ownPath(field);
    const bool inherited =
        path != basePath(field) && PlanScope(toml_, {}).read(field).value == "true";
    if (on == inherited) {
        return toml_.without(path);
    }
    if (!on) {
        return toml_.with(path, "false");
    }
    lab::PlanText toml = toml_.with(path, "{}");
    QStringList settings = QString(field.usual).split(' ');
    if (path.back() == "etf" && hasQueues()) {
        settings.prepend("class=0");
    }
    for (const QString& setting : settings) {
        lab::KeyPath key = path;
        key.push_back(setting.section('=', 0, 0).toStdString());
        const QString value = setting.section('=', 1);
        toml = toml.with(key, asToml(value.contains(',') ? Kind::list : Kind::number, value));
    }
    return toml;
}

bool PlanScope::hasQueues() const {
    return std::ranges::any_of(std::array{"mqprio", "taprio", "prio"}, [this](const char* root) {
        return read({Group::tuning, "", root, Kind::table, "", ""}).value == "true";
    });
}

lab::PlanText PlanScope::write(const Field& field, const QString& value) const {
    if (field.kind == Kind::table) {
        return switched(field, value == "true");
    }
    lab::PlanText toml = withEtfCopied(field);
    if (lab::KeyPath rival = ownPath(field);
        !value.isEmpty() && (rival.back() == "count" || rival.back() == "duration")) {
        rival.back() = rival.back() == "count" ? "duration" : "count";
        toml = toml.without(rival);
    }
    const lab::PlanText cleared = toml.without(ownPath(field));
    const QString otherwise = PlanScope(cleared, configuration_).read(field).value;
    // A tick or a choice cannot be emptied, so choosing what holds anyway takes the key out.
    const bool chosen =
        field.kind == Kind::flag || field.kind == Kind::word || field.kind == Kind::device;
    const bool needless =
        value == otherwise || (field.kind == Kind::flag && value == "false" && otherwise.isEmpty());
    return value.isEmpty() || (chosen && needless)
               ? cleared
               : toml.with(ownPath(field), asToml(field.kind, value));
}

} // namespace takt::gui
