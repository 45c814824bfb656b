#pragma once

#include <QLabel>

#include <string>

namespace takt::gui {

inline QString text(const std::string& utf8) {
    return QString::fromStdString(utf8);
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

QColor quietColour(const QPalette& palette);
QColor alarmColour(const QPalette& palette);
void setTextColour(QWidget& widget, const QColor& colour);

} // namespace takt::gui
