#include "app/gui/lab/plan/field_edits.h"

#include "app/gui/shared/labels.h"

#include <QProcess>
#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace takt::gui {
namespace {

using lab::KeyPath;
using lab::PlanText;
using Control = lab::PlanKey::Control;

constexpr std::array rootQdiscs{"tuning.mqprio", "tuning.taprio", "tuning.prio"};

QString quotedToml(const QString& value) {
    return text(lab::tomlString(value.toStdString()));
}

QString numberOrText(const QString& value) {
    bool whole = false;
    const qlonglong number = value.toLongLong(&whole);
    // Anything else goes in quotes, so that the plan's own error says what is wanted.
    return whole ? QString::number(number) : quotedToml(value);
}

/// Blanks part numbers too, but not a number from its unit.
QStringList itemsOf(const QString& value) {
    return value.split(QRegularExpression(R"(\s*[,;]\s*|(?<=[\w@])\s+(?=\d))"), Qt::SkipEmptyParts);
}

QString pairsToml(const QString& value) {
    std::map<QString, QString> pairs;
    const QString tidy = QString(value).replace(QRegularExpression(R"(\s*=\s*)"), "=");
    for (const QString& pair :
         tidy.split(QRegularExpression(R"(\s*[,;]\s*|\s+(?=\S+=))"), Qt::SkipEmptyParts)) {
        const QStringList sides = pair.split(QRegularExpression(R"([=\s]+)"));
        const QString word = sides.mid(1).join(' ');
        pairs[sides[0]] = word == "on" || word == "true"     ? "true"
                          : word == "off" || word == "false" ? "false"
                                                             : numberOrText(word);
    }
    QStringList parts;
    for (const auto& [key, word] : pairs) {
        parts << (key.contains(QRegularExpression("^[A-Za-z0-9_-]+$")) ? key : quotedToml(key)) +
                     " = " + word;
    }
    return "{ " + parts.join(", ") + " }";
}

QString asToml(Control control, const QString& value) {
    QStringList items;
    switch (control) {
    case Control::flag:
    case Control::setting:
        return value;
    case Control::number:
    case Control::cpu:
        return numberOrText(value);
    case Control::pairs:
        return pairsToml(value);
    case Control::list:
        std::ranges::transform(itemsOf(value), std::back_inserter(items), numberOrText);
        return items.size() == 1 ? items[0] : "[" + items.join(", ") + "]";
    case Control::devices:
        items = value.split(QRegularExpression(R"(\s*,\s*)"), Qt::SkipEmptyParts);
        break;
    case Control::command:
        items = QProcess::splitCommand(value);
        break;
    case Control::lines:
        items = value.split('\n', Qt::SkipEmptyParts);
        break;
    default:
        return quotedToml(value);
    }
    std::ranges::transform(items, items.begin(), quotedToml);
    return "[" + items.join(", ") + "]";
}

PlanText withValue(PlanText toml, KeyPath path, Control control, const QString& value) {
    if (value.isEmpty()) {
        return toml.without(path);
    }
    toml = toml.with(path, asToml(control, value).toStdString());
    // Of each two, a table has one.
    for (const auto& [one, other] : {std::pair("count", "duration"),
                                     {"class", "queue"},
                                     {"every", "at"},
                                     {"name", "number"}}) {
        if (path.size() > 1 && (path.back() == one || path.back() == other)) {
            path.back() = path.back() == one ? other : one;
            return toml.without(path);
        }
    }
    return toml;
}

bool isInherited(const PlanText& toml, const std::vector<KeyPath>& paths) {
    const PlanText cleared = toml.without(paths.back());
    const PlanText::Kind below = cleared.kind(pathInForce(cleared, paths));
    return below == PlanText::Kind::table || below == PlanText::Kind::tables;
}

/// A scope's list of tables replaces the plan's whole, so it starts as a copy.
PlanText withItem(PlanText toml, const std::vector<KeyPath>& list, std::size_t place,
                  const std::string& table) {
    if (const KeyPath inForce = pathInForce(toml, list); inForce != list.back()) {
        toml = toml.with(list.back(), toml.written(inForce));
    }
    toml = toml.withItem(list.back(), place, table);
    return toml.items(list.back()).empty() && isInherited(toml, list)
               ? toml.with(list.back(), "false")
               : toml;
}

class Editor {
public:
    Editor(PlanText toml, FormScope scope) : toml_(std::move(toml)), scope_(std::move(scope)) {}

    PlanText edit(const Field& field, const QString& value) {
        const std::string_view path = field.key->path;
        const std::string sender = senderOf(toml_, scope_);
        write(field, value, scope_);
        if (path == "test.kind" && scope_.layers().size() == 1 &&
            toml_.keys({"configurations"}).empty()) {
            suitKind(value.toStdString(), sender);
        } else if (path == "test.launch_time") {
            scope_.tuned.clear();
            value == "true" ? prepareLaunchTime() : removeEtf();
        } else if ((path == "tuning.ptp4l" || path == "tuning.phc2sys") &&
                   valueOf("tuning.ptp4l.role") == "slave" && value == "true") {
            // It must not steer the clock that ptp4l does.
            set("tuning.phc2sys.steer",
                valueOf("tuning.ptp4l.stamps") == "software" ? "nic" : "system", scope_);
        } else if (std::ranges::count(rootQdiscs, path) > 0 && value == "true") {
            for (const char* other : rootQdiscs) {
                if (other != path && valueOf(other) == "true") {
                    set(other, "false", scope_);
                }
            }
        }
        return toml_;
    }

private:
    QString valueOf(std::string_view path, std::optional<std::size_t> item = {}) const {
        return valueAt(toml_, scope_, path, item);
    }

    void set(std::string_view path, const QString& value, const FormScope& scope) {
        if (const std::optional<Field> field = fieldAt(toml_, scope, path)) {
            write(*field, value, scope);
        }
    }

    std::optional<Field> firstEtf() const { return fieldAt(toml_, scope_, "tuning.etf", 0); }

    /// The path of its key, or empty.
    std::string rootQdisc() const {
        const auto* found = std::ranges::find_if(
            rootQdiscs, [&](const char* each) { return valueOf(each) == "true"; });
        return found != rootQdiscs.end() ? *found : "";
    }

    void write(const Field& field, const QString& value, const FormScope& scope) {
        const Control control = field.key->control;
        const std::vector<KeyPath> paths = field.paths();
        if (control == Control::tables) {
            const std::size_t count = toml_.items(pathInForce(toml_, paths)).size();
            toml_ = withItem(toml_, paths, field.item.value_or(count),
                             field.item ? "" : newItem(*field.key));
        } else if (field.item) {
            const PlanText item("item = " +
                                toml_.items(pathInForce(toml_, field.tables)).at(*field.item));
            const QString own = control == Control::flag && value == "false" ? "" : value;
            toml_ = withItem(
                toml_, field.tables, *field.item,
                withValue(item, {"item", paths[0].back()}, control, own).written({"item"}));
        } else if (control == Control::table) {
            switchTable(field, value, scope);
        } else {
            // A tick or a choice cannot be emptied, so choosing what holds anyway takes the key
            // out.
            const QString below = valueAt(toml_.without(paths.back()), scope, field.key->path);
            const bool chosen =
                control == Control::flag || control == Control::word || control == Control::device;
            const bool needless =
                value == below || (control == Control::flag && value == "false" && below.isEmpty());
            toml_ = withValue(toml_, paths.back(), control, chosen && needless ? "" : value);
        }
    }

    void switchTable(const Field& field, const QString& value, const FormScope& scope) {
        KeyPath path = field.paths().back();
        toml_ = toml_.without(path);
        if (valueAt(toml_, scope, field.key->path) == value) {
            return;
        }
        toml_ = toml_.with(path, value == "true" ? "{}" : "false");
        // An observed program has its trigger.
        const bool bare =
            value != "true" || (path.back() == "trace" && valueOf("test.kind") == "observe");
        const PlanText start("table = " + (bare ? "{}" : field.key->usual));
        path.emplace_back();
        for (const std::string& key : start.keys({"table"})) {
            path.back() = key;
            toml_ = toml_.with(path, start.written({"table", key}));
        }
    }

    std::string newItem(const lab::PlanKey& key) const {
        PlanText item("item = " + key.usual);
        item = rootQdisc().empty() ? item.without({"item", "class"}) : item;
        const std::string sender = senderOf(toml_, scope_);
        for (const char* where : {"on", "from"}) {
            if (!sender.empty() && std::ranges::count(lab::keysOf(key.path), where) > 0) {
                item = item.with({"item", where}, lab::tomlString(sender));
            }
        }
        return item.written({"item"});
    }

    void suitKind(const std::string& kind, const std::string& sender) {
        const bool hadLaunchTime = valueOf("test.launch_time") == "true";
        for (const lab::PlanKey& key : lab::planKeys()) {
            if (key.table() == "test" && !suitsKind(key, kind)) {
                toml_ = toml_.without({"test", std::string(key.name())});
            }
        }
        if (senderOf(toml_, scope_).empty()) {
            for (const char* role : {"test.device", "test.sender", "test.client"}) {
                set(role, text(sender), scope_);
            }
        }
        if (hadLaunchTime && valueOf("test.launch_time") != "true") {
            removeEtf();
        }
    }

    /// Empty if etf is the root qdisc.
    std::optional<qsizetype> classOfEtf() const {
        if (!valueOf("tuning.etf.class", 0).isEmpty()) {
            return valueOf("tuning.etf.class", 0).toInt();
        }
        const int queue = valueOf("tuning.etf.queue", 0).toInt();
        const QStringList ranges = itemsOf(valueOf(rootQdisc() + ".queues"));
        for (qsizetype place = 0; place < ranges.size(); ++place) {
            const int first = ranges[place].section('@', 1).toInt();
            if (queue >= first && queue < first + ranges[place].section('@', 0, 0).toInt()) {
                return place;
            }
        }
        return rootQdisc().empty() ? std::nullopt : std::optional(queue);
    }

    /// All but etf goes to every configuration, so that they differ in nothing else.
    void prepareLaunchTime() {
        const FormScope everywhere{.stream = scope_.stream, .tuned = senderOf(toml_, scope_)};
        const auto setWidely = [&](std::string_view path, const QString& value) {
            const bool own = fieldAt(toml_, scope_, path).value_or(Field()).own;
            set(path, value, own || scope_.stream ? scope_ : everywhere);
        };
        if (!firstEtf()) {
            if (rootQdisc().empty()) {
                setWidely("tuning.mqprio", "true");
            }
            set("tuning.etf", {}, scope_);
        }
        const QStringList map = itemsOf(valueOf(rootQdisc() + ".map"));
        if (const auto wanted = classOfEtf();
            wanted && map.contains(QString::number(*wanted)) &&
            map.value(valueOf("test.priority").toInt(), map.back()).toInt() != *wanted) {
            setWidely("test.priority", QString::number(map.indexOf(QString::number(*wanted))));
        }
        // Or any busy task would make it miss its margin.
        if (valueOf("test.fifo").isEmpty()) {
            setWidely("test.fifo", "80");
        }
    }

    /// It would drop every frame. With several streams, another may still need it.
    void removeEtf() {
        while (namesOf(toml_, scope_, "streams").empty() && firstEtf()) {
            write(*firstEtf(), {}, scope_);
        }
    }

    PlanText toml_;
    FormScope scope_;
};

} // namespace

PlanText edited(const PlanText& toml, const FormScope& scope, const Field& field,
                const QString& value) {
    return Editor(toml, scope).edit(field, value);
}

} // namespace takt::gui
