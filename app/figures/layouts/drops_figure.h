#pragma once

#include "app/figures/figure.h"

namespace takt {

/// etf's drops against the margin and against delta, from the runs of a sweep, with the advice as
/// its notes. Throws InputError if none of them went through etf.
Figure makeDropsFigure(std::span<const Run> runs);

} // namespace takt
