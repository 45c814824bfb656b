#pragma once

#include "core/model/run.h"
#include <QString>
#include <functional>

class QWidget;

namespace takt::gui {

/// Asks for a capture's gate schedule, checks the frames against it, and keeps it with the run.
/// It starts from `options`, and returns at once.
void askForSchedule(QWidget* parent, const Run& run, const KeyValues& options,
                    const std::function<void()>& checked, const QString& problem = {});

} // namespace takt::gui
