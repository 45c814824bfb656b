// What the window remembers from one start to the next.
#pragma once

#include <QStringList>

class QMainWindow;
class QMenu;

namespace takt::gui {

/// Gives the application the light or dark colours that were last chosen, or else the desktop's.
void applyAppearance();
void fillAppearanceMenu(QMenu& menu);

/// Its size and place, and where its named splitters stand.
void saveLayout(const QMainWindow& window);
void restoreLayout(QMainWindow& window);

/// Captures, plans and workspaces, the latest first.
QStringList recentFiles();
void noteRecentFile(const QString& path);

/// Under which something is remembered for one workspace.
QString workspaceKey(const QString& group, const std::string& workspace);

} // namespace takt::gui
