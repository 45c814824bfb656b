// What a change in the form does to a plan's text.
#pragma once

#include "app/gui/lab/plan/plan_fields.h"

namespace takt::gui {

/// An empty value takes the key out. For a list of tables it adds one, and for one of those it
/// removes that. Other keys follow where the plan would not work without. Throws InputError if the
/// text cannot take it.
lab::PlanText edited(const lab::PlanText& toml, const FormScope& scope, const Field& field,
                     const QString& value);

} // namespace takt::gui
