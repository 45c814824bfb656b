#include "app/gui/lab/plan/plan_fields.h"

#include "app/gui/shared/labels.h"
#include "core/lab/plan/test_kind.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>

namespace takt::gui {
namespace {

using lab::KeyPath;
using lab::PlanKey;
using lab::PlanText;
using Paths = std::vector<KeyPath>;

Paths extended(Paths paths, const KeyPath& keys) {
    for (KeyPath& path : paths) {
        path.insert(path.end(), keys.begin(), keys.end());
    }
    return paths;
}

Paths testTables(const FormScope& scope) {
    Paths tables = extended(scope.layers(), {"test"});
    if (scope.stream) {
        std::ranges::copy(extended(scope.layers(), {"streams", *scope.stream}),
                          std::back_inserter(tables));
    }
    return tables;
}

std::optional<std::string> inTest(const PlanText& toml, const FormScope& scope,
                                  const std::string& key) {
    return toml.value(pathInForce(toml, extended(testTables(scope), {key})));
}

/// "sender" and "client" mean the same, and the form shows the one that the plan goes by.
std::string senderKey(const PlanText& toml, const FormScope& scope) {
    const lab::TestKind& kind = lab::testKind(inTest(toml, scope, "kind").value_or(""));
    const bool client = inTest(toml, scope, "client").has_value();
    const bool sender = inTest(toml, scope, "sender").has_value();
    return kind.observes                                                  ? "device"
           : (kind.awaitsReplies ? client || !sender : client && !sender) ? "client"
                                                                          : "sender";
}

QString shownValue(const PlanText& toml, const KeyPath& path, PlanKey::Control control) {
    using enum PlanKey::Control;
    if (control == table) {
        return toml.kind(path) == PlanText::Kind::table ? "true" : "false";
    }
    QStringList parts;
    for (const std::string& key : control == pairs ? toml.keys(path) : KeyPath()) {
        parts << gui::text(key + "=" + toml.written(extended({path}, {key})[0]));
    }
    const bool hasValue =
        toml.kind(path) == PlanText::Kind::value && control != pairs && control != tables;
    for (const std::string& value : hasValue ? toml.values(path) : KeyPath()) {
        QString word = gui::text(value);
        // As QProcess::splitCommand reads it.
        const bool quoted = control == command && word.contains(QRegularExpression(R"([\s"])"));
        parts << (quoted ? '"' + word.replace('"', R"(""")") + '"' : word);
    }
    return parts.join(control == command ? " " : control == lines ? "\n" : ", ");
}

class FieldLister {
public:
    FieldLister(const PlanText& toml, const FormScope& scope) : toml_(toml), scope_(scope) {}

    std::vector<Field> all() {
        for (const PlanKey& key : lab::planKeys()) {
            if (key.table().empty() && key.control != PlanKey::Control::holder && isForPlan(key)) {
                add(key, layersFor(key), {});
            } else if (key.table() == "test" && isForTest(key)) {
                add(key,
                    key.name() == "kind" ? extended(scope_.layers(), {"test"}) : testTables(scope_),
                    {});
            } else if (key.table() == "tuning" && !tuned().empty()) {
                add(key, tuningTables(), {});
            } else if (key.table() == "sweep") {
                add(key, extended(scope_.layers(), {"sweep"}), {});
            } else if (key.table() == "loads" && scope_.load) {
                add(key, scope_.layers(), {});
            }
        }
        std::ranges::stable_sort(fields_, {}, [](const Field& each) { return each.key->part; });
        return std::move(fields_);
    }

private:
    std::string tuned() const {
        return scope_.tuned.empty() ? senderOf(toml_, scope_) : scope_.tuned;
    }

    Paths layersFor(const PlanKey& key) const {
        return FormScope{(key.traits & PlanKey::inConfiguration) != 0 ? scope_.configuration
                                                                      : std::nullopt,
                         (key.traits & PlanKey::inLoad) != 0 ? scope_.load : std::nullopt}
            .layers();
    }

    Paths tuningTables() const {
        Paths tables;
        for (const KeyPath& layer : extended(scope_.layers(), {"tuning"})) {
            for (const std::string& key : toml_.keys(layer)) {
                if (key != tuned() && std::ranges::count(lab::namesIn(key), tuned()) > 0) {
                    tables.push_back(extended({layer}, {key})[0]);
                }
            }
            tables.push_back(extended({layer}, {tuned()})[0]);
        }
        return tables;
    }

    bool isForPlan(const PlanKey& key) const {
        return key.name() != "capture" || toml_.kind({"capture"}) != PlanText::Kind::absent ||
               lab::testKind(inTest(toml_, scope_, "kind").value_or("")).isOneWay();
    }

    bool isForTest(const PlanKey& key) const {
        const std::string name(key.name());
        const bool isSender = name == "sender" || name == "client";
        if (name == "payload" && senderKey(toml_, scope_) == "device" &&
            !inTest(toml_, scope_, name)) {
            return inTest(toml_, scope_, "program").value_or("").find("{payload}") !=
                   std::string::npos;
        }
        // One that is left from another kind must show, or it could not be taken out.
        return inTest(toml_, scope_, name) ||
               (isSender ? name == senderKey(toml_, scope_)
                         : suitsKind(key, inTest(toml_, scope_, "kind").value_or("")));
    }

    void add(const PlanKey& key, const Paths& tables, const QString& prefix) {
        Field field{.key = &key, .tables = tables, .name = prefix + key.label};
        Paths paths = field.paths();
        const KeyPath inForce = pathInForce(toml_, paths);
        field.value = shownValue(toml_, inForce, key.control);
        field.own = toml_.kind(paths.back()) != PlanText::Kind::absent;
        if (key.path == std::string_view("counters") &&
            toml_.kind(inForce) == PlanText::Kind::absent) {
            field.value = toml_.kind({"schedule"}) == PlanText::Kind::table || shownTrace()
                              ? "true"
                              : "false";
        }
        fields_.push_back(field);
        if (key.control == PlanKey::Control::tables) {
            addItems(field, toml_.items(inForce));
        } else if (key.control == PlanKey::Control::table && field.value == "true") {
            // Nothing below a `false` counts.
            const auto off = std::find_if(paths.rbegin(), paths.rend(), [&](const KeyPath& each) {
                return toml_.value(each).has_value();
            });
            paths.erase(paths.begin(), off.base());
            const bool isTapFile = toml_.value(extended({inForce}, {"method"})[0]) == "tap-file";
            for (const PlanKey& inner : lab::planKeys()) {
                if (inner.table() == key.path && (!isTapFile || inner.name() == "method")) {
                    add(inner, paths, field.name + ": ");
                }
            }
        }
    }

    bool shownTrace() const {
        return toml_.kind(pathInForce(toml_, extended(scope_.layers(), {"trace"}))) ==
               PlanText::Kind::table;
    }

    void addItems(const Field& list, const std::vector<std::string>& items) {
        for (std::size_t place = 0; place < items.size(); ++place) {
            Field heading = list;
            heading.item = place;
            heading.name += " " + QString::number(place + 1);
            fields_.push_back(heading);
            const PlanText item("item = " + items[place]);
            for (const PlanKey& key : lab::planKeys()) {
                if (key.table() == list.key->path) {
                    const QString value =
                        shownValue(item, {"item", std::string(key.name())}, key.control);
                    fields_.push_back({&key, list.paths(), place, heading.name + ": " + key.label,
                                       value, list.own && !value.isEmpty()});
                }
            }
        }
    }

    const PlanText& toml_;
    const FormScope& scope_;
    std::vector<Field> fields_;
};

} // namespace

Paths FormScope::layers() const {
    Paths all(1);
    if (configuration) {
        all.push_back({"configurations", *configuration});
    }
    if (load) {
        std::ranges::copy(extended(all, {"loads", *load}), std::back_inserter(all));
    }
    return all;
}

Paths Field::paths() const {
    return extended(tables, {std::string(key->name())});
}

bool Field::isAt(const lab::KeyError::Place& place) const {
    return place.key == key->name() && place.item == item &&
           std::ranges::any_of(tables, [&](const KeyPath& each) {
               return fmt::format("{}", fmt::join(each, ".")) == place.table;
           });
}

KeyPath pathInForce(const PlanText& toml, const Paths& paths) {
    const auto found = std::find_if(paths.rbegin(), paths.rend(), [&](const KeyPath& each) {
        return toml.kind(each) != PlanText::Kind::absent;
    });
    return found != paths.rend() ? *found : paths.back();
}

std::string senderOf(const PlanText& toml, const FormScope& scope) {
    return inTest(toml, scope, senderKey(toml, scope)).value_or("");
}

std::vector<std::string> namesOf(const PlanText& toml, const FormScope& scope,
                                 const std::string& table) {
    std::vector<std::string> names;
    for (const KeyPath& layer : extended(scope.layers(), {table})) {
        std::ranges::copy_if(
            toml.keys(layer), std::back_inserter(names),
            [&](const std::string& each) { return std::ranges::count(names, each) == 0; });
    }
    return names;
}

bool suitsKind(const PlanKey& key, const std::string& kind) {
    using enum PlanKey::Trait;
    const lab::TestKind& test = lab::testKind(kind);
    if (test.observes) {
        return (key.traits & (onlyObserving | alsoObserving)) != 0;
    }
    const unsigned unsuited = onlyObserving |
                              (test.awaitsReplies ? notWithReplies : onlyWithReplies | ofEcho) |
                              (test.sendsFrames ? 0U : ofFrames);
    return (key.traits & unsuited) == 0;
}

std::vector<Field> fieldsOf(const PlanText& toml, const FormScope& scope) {
    return FieldLister(toml, scope).all();
}

std::optional<Field> fieldAt(const PlanText& toml, const FormScope& scope, std::string_view path,
                             std::optional<std::size_t> item) {
    const std::vector<Field> all = fieldsOf(toml, scope);
    const auto found = std::ranges::find_if(
        all, [&](const Field& each) { return each.key->path == path && each.item == item; });
    return found != all.end() ? std::optional(*found) : std::nullopt;
}

QString valueAt(const PlanText& toml, const FormScope& scope, std::string_view path,
                std::optional<std::size_t> item) {
    return fieldAt(toml, scope, path, item).value_or(Field()).value;
}

std::optional<std::pair<FormScope, Field>> findField(const PlanText& toml, const FormScope& shown,
                                                     const lab::KeyError::Place& place) {
    // Only the names that the place mentions can matter.
    const auto mentioned = [&](const FormScope& scope, const char* table) {
        std::vector<std::string> names = namesOf(toml, scope, table);
        std::erase_if(names, [&](const std::string& each) {
            return (place.table + ".").find(fmt::format("{}.{}.", table, each)) ==
                   std::string::npos;
        });
        return names.empty() ? std::nullopt : std::optional(names.back());
    };
    FormScope other{mentioned({}, "configurations")};
    other.load = mentioned(other, "loads");
    other.stream = mentioned(other, "streams");
    other.tuned = mentioned(other, "tuning").value_or("");
    for (const FormScope& scope : {shown, other}) {
        for (const Field& field : fieldsOf(toml, scope)) {
            if (field.isAt(place)) {
                return std::pair(scope, field);
            }
        }
    }
    return std::nullopt;
}

} // namespace takt::gui
