#pragma once

#include "core/model/run.h"

#include <span>

namespace takt {

/// Each way in which the runs were measured so differently that their statistics would mislead.
std::vector<std::string> comparabilityWarnings(std::span<const Picked> runs);

} // namespace takt
