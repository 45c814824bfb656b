#pragma once

#include "app/figures/palette.h"

#include <QLabel>
#include <QStringList>

#include <algorithm>
#include <string>
#include <vector>

class QComboBox;

namespace takt::gui {

inline QString text(const std::string& utf8) {
    return QString::fromStdString(utf8);
}

inline QStringList texts(const std::vector<std::string>& utf8) {
    QStringList all;
    std::ranges::transform(utf8, std::back_inserter(all), text);
    return all;
}

/// A label that never reads its text as HTML. `scale` is relative to the usual font size.
QLabel* plainLabel(const QString& words = {}, double scale = 1,
                   QFont::Weight weight = QFont::Normal);
/// For what explains rather than tells.
QLabel* quietLabel(const QString& words = {}, double scale = 1);
/// Tooltips cannot be told to be plain, so their text is escaped.
QString plainToolTip(const QString& words);

/// For TOML and commands.
QFont fixedFont();

/// For what is drawn on the palette's base.
Theme themeOf(const QPalette& palette);
QColor quietColour(const QPalette& palette);
QColor alarmColour(const QPalette& palette);
/// The application's palette holds those two colours here, so that labels follow a change of it.
inline constexpr QPalette::ColorRole quietRole = QPalette::LinkVisited;
inline constexpr QPalette::ColorRole alarmRole = QPalette::BrightText;

/// Its `&` gives the field a key.
QLabel* buddyLabel(const QString& words, QWidget* field);
/// For a box of users' names, which may be of any length.
void squeeze(QComboBox& box, const QString& accessibleName, int letters);

} // namespace takt::gui
