#pragma once

#include <QString>

namespace takt::gui {

/// A message of the workbench, with the window's menus and fields in place of the command line's
/// commands and options. Messages are stored with runs, so this is done as they are shown.
QString inWindowWords(QString message);

/// The label of an import option's field: "time-unit" is "Time unit".
QString fieldLabelOf(QString key);
/// The same, in the dialog that has those fields.
QString inImportWords(QString message);

} // namespace takt::gui
