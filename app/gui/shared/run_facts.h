#pragma once

#include "core/model/run.h"

namespace takt::gui {

/// False once a run has ended, been adjusted or had frames attached: its samples must be read
/// again.
bool hasSameSamples(const Run& before, const Run& now);
bool hasSameSchedule(const Run& before, const Run& now);
/// Both of these, and the same labels.
bool isUnchanged(const Run& before, const Run& now);

/// A capture was searched to its end, and nothing in it was periodic. Other runs lack measurements
/// because they are running, or ended too early.
bool lacksPeriodicStream(const Run& run);

} // namespace takt::gui
