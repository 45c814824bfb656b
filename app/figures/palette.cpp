#include "app/figures/palette.h"

#include <array>

namespace takt {
namespace {

QColor between(const QColor& from, const QColor& to, float share) {
    const auto mix = [&](float one, float other) { return one + (other - one) * share; };
    return QColor::fromRgbF(mix(from.redF(), to.redF()), mix(from.greenF(), to.greenF()),
                            mix(from.blueF(), to.blueF()));
}

} // namespace

QColor runColour(RunId run) {
    // Okabe and Ito's set, with grey for their black and without the yellow: those two vanish on
    // a dark or a white page.
    static constexpr std::array<QRgb, paletteSize> colours{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                                           0xE69F00, 0x56B4E9, 0x808080};
    return colours.at(static_cast<std::size_t>(number(run) - 1) % colours.size());
}

QColor Theme::colourOf(RunId run) const {
    return isDark() ? runColour(run).lighter(130) : runColour(run);
}

QFont Theme::font(int pixels, QFont::Weight weight) const {
    QFont font = fontFamily.isEmpty() ? QFont() : QFont(fontFamily);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    // So that text keeps its width when the figure is scaled.
    font.setHintingPreference(QFont::PreferNoHinting);
    // Without ligatures, which a search of a PDF may not find.
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

QColor Theme::shade(float strength) const {
    return between(paper, ink, strength);
}

QColor Theme::heat(float level) const {
    // Lightness runs one way throughout, so that it reads without its hues.
    const bool dark = isDark();
    const QColor middle(dark ? 0xE0607E : 0xC8437A);
    return level < 0.5F ? between(QColor(dark ? 0x6A5ACD : 0xF2A33C), middle, 2 * level)
                        : between(middle, QColor(dark ? 0xFFF0A8 : 0x2B1A6B), 2 * level - 1);
}

} // namespace takt
