#pragma once

#include "core/model/run.h"

#include <functional>

class QWidget;

namespace takt::gui {

/// Asks for a measurement's period, deadline, warm-up and bin width, and stores them.
void askToAdjust(QWidget* parent, const Picked& picked);
void adjust(QWidget* parent, const Picked& picked, const Adjustment& adjustment);

/// Asks for the period of a stream that was not found periodic, and measures it.
void askToMeasure(QWidget* parent, RunId id, const OtherStream& stream,
                  const std::function<void(const Run&)>& then);

} // namespace takt::gui
