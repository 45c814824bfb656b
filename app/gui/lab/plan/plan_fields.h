// The form's fields, as they follow from the plan's keys and its text.
#pragma once

#include "core/lab/plan/plan_edit.h"
#include "core/lab/plan/plan_keys.h"
#include "core/lab/plan/section.h"

#include <QString>

namespace takt::gui {

/// Which part of a plan the form shows and changes. What is empty stands for all of them.
struct FormScope {
    std::optional<std::string> configuration;
    std::optional<std::string> load;
    std::optional<std::string> stream;
    /// Whose tuning: a device, or several with commas between. Empty for the sender's.
    std::string tuned;

    /// The tables that are laid over each other, the plan's top first.
    std::vector<lab::KeyPath> layers() const;
};

struct Field {
    const lab::PlanKey* key = nullptr;
    /// Where its table, or its list of tables, may be written. Edits go to the last.
    std::vector<lab::KeyPath> tables;
    /// It belongs to this one of a list of tables; or if its key is the list's, it stands for it.
    std::optional<std::size_t> item;
    /// No other has it: "etf 2: Delta".
    QString name;
    /// What is in force. A flag or a table is "true" or "false".
    QString value;
    /// It is written in the scope itself, and not taken from the plan below.
    bool own = false;

    /// One for each of `tables`.
    std::vector<lab::KeyPath> paths() const;
    bool isAt(const lab::KeyError::Place& place) const;
};

/// Those that apply to the kind of test, and whose tables are switched on.
std::vector<Field> fieldsOf(const lab::PlanText& toml, const FormScope& scope);
/// By the path of its key, such as "tuning.etf.delta". Empty if the form does not show it.
std::optional<Field> fieldAt(const lab::PlanText& toml, const FormScope& scope,
                             std::string_view path, std::optional<std::size_t> item = {});
/// Empty without such a field.
QString valueAt(const lab::PlanText& toml, const FormScope& scope, std::string_view path,
                std::optional<std::size_t> item = {});
/// The last of the paths that is written; or else the last.
lab::KeyPath pathInForce(const lab::PlanText& toml, const std::vector<lab::KeyPath>& paths);
/// The device that sends, or is observed. Empty if the test has none yet.
std::string senderOf(const lab::PlanText& toml, const FormScope& scope);
/// Those of a table such as "loads", in all the scope's layers.
std::vector<std::string> namesOf(const lab::PlanText& toml, const FormScope& scope,
                                 const std::string& table);
bool suitsKind(const lab::PlanKey& key, const std::string& kind);

/// The scope that shows the field of an error, if any does. `shown` is tried first.
std::optional<std::pair<FormScope, Field>>
findField(const lab::PlanText& toml, const FormScope& shown, const lab::KeyError::Place& place);

} // namespace takt::gui
