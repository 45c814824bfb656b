// How a stored run is changed without the loss of anything that is in it.
#pragma once

#include "core/model/run.h"
#include "core/store/until_stored.h"

namespace takt {

/// Throws InputError if the run was read in part, or is still being made.
void refuseToEdit(const Run& run);

/// What the user changed, from `seen` to `wanted`, done to the adjustment that is stored by now.
Adjustment merged(const Adjustment& seen, const Adjustment& wanted, Adjustment stored);

/// Where the picked measurement is in the run as it is now. Throws InputError if it is gone.
std::size_t positionIn(const Run& run, const Picked& picked);

} // namespace takt
