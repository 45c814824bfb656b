#pragma once

#include "core/tables/table_text.h"

#include <QList>

#include <functional>

class QAction;
class QWidget;

namespace takt::gui {

using TableSource = std::function<std::string(TableFormat)>;

/// Copying in each format, and saving. `owner` owns them.
QList<QAction*> tableActions(QWidget& owner, const TableSource& source);

/// Gives a view those as its context menu. Its Copy key copies the table for a spreadsheet.
void offerTableActions(QWidget& view, const TableSource& source);

} // namespace takt::gui
