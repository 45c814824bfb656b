// The keys that the form shows, and how each is read from and written to a plan's text.
#pragma once

#include "core/lab/plan/plan_edit.h"
#include "core/lab/plan/plan_keys.h"

#include <QStringList>

namespace takt::gui {

struct Field {
    enum class Group { plan, test, capture, tuning };
    using Kind = lab::PlanKey::Control;

    Group group;
    const char* label;
    /// Below the group's table, with dots.
    const char* key;
    Kind kind;
    /// What an empty field means, or an example; or the words to choose from.
    const char* usual;
    const char* help;
    unsigned traits = 0;
};

/// In the form's order.
const std::vector<Field>& planFields();

struct FieldState {
    /// What is in force. A flag or a table is "true" or "false".
    QString value;
    /// It is written in this very configuration, and not taken from the plan.
    bool own = false;
    /// False if its table is switched off, or it is for another kind of test or capture.
    bool applies = true;
    /// Only the text can show it: a list of tables.
    bool beyondForm = false;
};

/// A plan as one configuration sees it; without one, the plan itself.
class PlanScope {
public:
    PlanScope(lab::PlanText toml, std::optional<std::string> configuration);

    /// Whose tuning the form shows. Empty if the test has none yet.
    std::string sender() const;
    FieldState read(const Field& field) const;
    /// An empty value takes the key out.
    lab::PlanText write(const Field& field, const QString& value) const;

private:
    std::optional<std::string> inTest(const std::string& key) const;
    bool hasClient() const;
    bool suitsTest(const Field& field) const;
    lab::KeyPath basePath(const Field& field) const;
    lab::KeyPath ownPath(const Field& field) const;
    bool hasQueues() const;
    bool hasOwnEtf(const Field& field) const;
    lab::PlanText withEtfCopied(const Field& field) const;
    lab::PlanText switched(const Field& field, bool on) const;

    lab::PlanText toml_;
    std::optional<std::string> configuration_;
};

} // namespace takt::gui
