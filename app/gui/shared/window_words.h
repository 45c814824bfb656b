#pragma once

#include <QString>
#include <string>
#include <vector>

namespace takt::gui {

/// A message of the workbench, with the window's menus and fields in place of the command line's
/// commands and options. Messages are stored with runs, so this is done as they are shown.
QString inWindowWords(QString message);
/// Only its whole phrases, for text that may also hold the user's own commands.
QString inMenuWords(QString message);

/// As inWindowWords, and with the form's labels in place of a plan's keys. `bareKeys` are those
/// that it names without a value.
QString inFormWords(QString message, const std::vector<std::string>& bareKeys = {});

/// The label of an import option's field: "time-unit" is "Time unit".
QString fieldLabelOf(QString key);
/// The same, in the dialog that has those fields.
QString inImportWords(QString message);

} // namespace takt::gui
