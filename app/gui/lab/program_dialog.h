#pragma once

#include "core/lab/plan/plan_edit.h"

#include <functional>

class QWidget;

namespace takt::gui {

/// Asks for a device, one of its interfaces and one of the streams there, and returns at once.
/// `chosen` gets a valid plan that observes that stream.
void askWhichProgram(QWidget* parent, std::function<void(const lab::PlanText&)> chosen);

} // namespace takt::gui
