#pragma once

#include "app/gui/lab/plan/plan_fields.h"

#include <functional>

class QLabel;
class QWidget;

namespace takt::gui {

/// The label and the control of one Field. Both belong to `parent`.
class FieldRow {
public:
    /// `edited` hears only of what the user does. `device` is the one whose CPUs or interfaces it
    /// offers.
    FieldRow(const Field& field, QWidget* parent, const std::function<void(const QString&)>& edited,
             const std::function<lab::DevicePlan()>& device);

    /// Null for a tick box, which has its own.
    QLabel* label() const { return label_; }
    QWidget* control() const { return control_; }
    /// It has a line to itself.
    bool isWide() const { return wide_; }

    /// In a scope, its own keys are bold and the plan's are placeholders. With a `fault`, it is
    /// marked.
    void show(const Field& field, const QStringList& devices, bool inScope,
              const QString& fault) const;
    void hide() const;

private:
    QLabel* label_ = nullptr;
    QWidget* control_;
    bool wide_;
};

} // namespace takt::gui
