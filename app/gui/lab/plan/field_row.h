#pragma once

#include "app/gui/lab/plan/plan_fields.h"

#include <functional>

class QLabel;
class QWidget;

namespace takt::gui {

/// The label and the control of one Field. Both belong to the layout that they are put in.
class FieldRow {
public:
    /// `edited` hears only of what the user does.
    FieldRow(const Field& field, const std::function<void(const QString&)>& edited);

    const Field& field() const { return *field_; }
    /// Null for a tick box, which has its own.
    QLabel* label() const { return label_; }
    QWidget* control() const { return control_; }

    /// In a configuration, its own keys are bold and the plan's are shown as placeholders.
    void show(const FieldState& state, const QStringList& devices, bool inConfiguration) const;

private:
    const Field* field_;
    QLabel* label_ = nullptr;
    QWidget* control_;
};

} // namespace takt::gui
