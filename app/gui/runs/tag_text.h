#pragma once

#include "core/workbench/workbench.h"

#include <QString>

namespace takt::gui {

/// One KEY=VALUE on each line.
QString tagText(const KeyValues& tags);
/// What turns `before` into such a text. Throws InputError for a line of another form.
Relabelling tagChange(const KeyValues& before, const QString& lines);

/// Those of the lines that are tags.
KeyValues soundTags(const QString& lines);

} // namespace takt::gui
