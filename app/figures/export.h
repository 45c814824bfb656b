#pragma once

#include "app/figures/figure.h"

namespace takt {

enum class FigureFormat { pdf, svg, png };

/// From the end of the name. Throws InputError.
FigureFormat figureFormatOf(const std::string& path);

/// PDF and SVG are vectors with real text. Needs a QApplication, and runs on its thread.
/// If it fails, an old file of that name is left as it was.
void exportFigure(const Figure& figure, const std::string& path);

} // namespace takt
