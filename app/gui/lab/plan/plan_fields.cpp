#include "app/gui/lab/plan/plan_fields.h"

#include "app/gui/shared/labels.h"
#include "core/lab/plan/test_kind.h"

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

Field fieldOf(const lab::PlanKey& key) {
    const lab::PlanKey::Form& form = *key.form;
    Field field{Group::plan,
                form.label,
                key.path,
                form.control,
                form.control == Kind::word ? key.words.c_str() : form.usual,
                form.help,
                key.traits};
    const std::string_view path = key.path;
    for (const auto& [table, group] : {std::pair<std::string_view, Group>("test", Group::test),
                                       {"capture", Group::capture},
                                       {"tuning", Group::tuning}}) {
        if (path.substr(0, path.find('.')) == table) {
            field.group = group;
            field.key += std::min(table.size() + 1, path.size());
        }
    }
    return field;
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
    static const std::vector<Field> fields = [] {
        std::vector<Field> all;
        for (const lab::PlanKey& key : lab::planKeys()) {
            if (key.form) {
                all.push_back(fieldOf(key));
            }
        }
        return all;
    }();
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
    return lab::testKind(inTest("kind").value_or("")).awaitsReplies
               ? inTest("client") || !inTest("sender")
               : inTest("client") && !inTest("sender");
}

bool PlanScope::suitsTest(const Field& field) const {
    const std::string_view key = field.key;
    if (key == "client" || key == "sender") {
        return hasClient() == (key == "client");
    }
    const bool replies = lab::testKind(inTest("kind").value_or("")).awaitsReplies;
    const bool other = (field.traits & (replies ? lab::PlanKey::notWithReplies
                                                : lab::PlanKey::onlyWithReplies)) != 0;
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
    state.applies = state.applies && (field.group != Group::test || suitsTest(field));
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
