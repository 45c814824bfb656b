#pragma once

#include "app/figures/figure.h"

namespace takt {

/// Gives a figure the request's title, labels and ranges. Returns whether a range cut anything off.
bool applyEdits(Figure& figure, const FigureRequest& request);

} // namespace takt
