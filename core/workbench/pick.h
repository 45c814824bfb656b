#pragma once

#include "core/model/run.h"

namespace takt {

/// One of a run's measurements: the main one, or the one that `wanted` names by its position
/// (from 0), its name, its metric or a part of its name. Throws InputError, listing the choices.
Picked pick(Run run, const std::optional<std::string>& wanted);

/// The same, but a protocol's metric, such as response_time, gives each measurement that has it.
std::vector<Picked> pickEach(const Run& run, const std::string& wanted);

} // namespace takt
