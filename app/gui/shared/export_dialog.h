#pragma once

#include <QString>

#include <functional>

class QWidget;

namespace takt::gui {

/// Opens a save dialog for PDF, SVG or PNG, and returns at once.
void askForFigureFile(QWidget* parent, QString suggestedName,
                      const std::function<void(const QString&)>& chosen);

} // namespace takt::gui
