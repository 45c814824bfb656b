#include "app/figures/palette.h"

#include <array>

namespace takt {

QColor runColour(RunId run) {
    // Okabe and Ito's set, with grey for their black and without the yellow: those two vanish on
    // a dark or a white page.
    static constexpr std::array<QRgb, paletteSize> colours{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                                           0xE69F00, 0x56B4E9, 0x808080};
    return colours.at(static_cast<std::size_t>(number(run) - 1) % colours.size());
}

QColor Theme::shade(float strength) const {
    const auto mix = [&](float from, float to) { return from + (to - from) * strength; };
    return QColor::fromRgbF(mix(paper.redF(), ink.redF()), mix(paper.greenF(), ink.greenF()),
                            mix(paper.blueF(), ink.blueF()));
}

} // namespace takt
