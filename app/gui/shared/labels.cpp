#include "app/gui/shared/labels.h"

#include <QComboBox>
#include <QFontDatabase>

namespace takt::gui {

QLabel* plainLabel(const QString& words, double scale, QFont::Weight weight) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(words);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setWeight(weight);
    label->setFont(font);
    return label;
}

QLabel* quietLabel(const QString& words, double scale) {
    QLabel* label = plainLabel(words, scale);
    label->setForegroundRole(quietRole);
    return label;
}

QString plainToolTip(const QString& words) {
    return "<qt>" + words.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QFont fixedFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QFont().pointSizeF());
    return font;
}

Theme themeOf(const QPalette& palette) {
    return {palette.color(QPalette::Base), palette.color(QPalette::Text)};
}

QColor quietColour(const QPalette& palette) {
    return themeOf(palette).shade(0.68F);
}

QColor alarmColour(const QPalette& palette) {
    return themeOf(palette).isDark() ? QColor(0xFF8A65) : QColor(0xB3261E);
}

QLabel* buddyLabel(const QString& words, QWidget* field) {
    QLabel* label = quietLabel(words);
    label->setBuddy(field);
    return label;
}

void squeeze(QComboBox& box, const QString& accessibleName, int letters) {
    box.setAccessibleName(accessibleName);
    box.setToolTip(accessibleName);
    box.setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box.setIconSize({0, 0});
    box.setMinimumContentsLength(letters);
}

} // namespace takt::gui
