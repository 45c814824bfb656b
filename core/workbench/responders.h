// A group's samples do not say whose they are, so each responder's are read by themselves.
#pragma once

#include "core/workbench/workbench.h"

namespace takt {

struct ResponderPart {
    std::string address;
    /// The whole group's measurement, with its adjustments, narrowed to this responder.
    Measurement measurement;
};

/// Empty unless the measurement is of all a group's responders.
std::vector<ResponderPart> splitByResponder(const Picked& whole);

/// Whose reply each of a few samples is. Empty unless the measurement is of all responders.
std::vector<std::string> respondersOf(const Workbench& workbench, const Picked& whole,
                                      std::span<const Sample> samples,
                                      const Progress& progress = {});

} // namespace takt
