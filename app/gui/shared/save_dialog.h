#pragma once

#include <QStringList>

#include <functional>

class QWidget;

namespace takt::gui {

/// Opens a save dialog, and returns at once. Each kind is such as "PDF (*.pdf)".
void askWhereToSave(QWidget* parent, const QString& title, QString suggestedName,
                    const QStringList& kinds, const std::function<void(const QString&)>& chosen);

} // namespace takt::gui
