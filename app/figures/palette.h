#pragma once

#include "core/model/run.h"

#include <QColor>
#include <QFont>

namespace takt {

/// After so many, the colours come round again.
inline constexpr int paletteSize = 7;

/// A run keeps its colour everywhere. The colours are safe for colour-blind readers.
QColor runColour(RunId run);

struct Theme {
    QColor paper = Qt::white;
    QColor ink{0x22, 0x26, 0x2b};

    /// Empty for the desktop's.
    QString fontFamily;

    bool isDark() const { return paper.lightness() < ink.lightness(); }
    /// In pixels, so that text has the same size in every format whatever the device's dpi.
    QFont font(int pixels, QFont::Weight weight = QFont::Normal) const;
    /// Between paper (0) and ink (1).
    QColor shade(float strength) const;
    /// A run's colour, lighter on dark paper.
    QColor colourOf(RunId run) const;
    /// From the rare (0) to the usual (1). Both ends stand out from the paper.
    QColor heat(float level) const;
};

} // namespace takt
