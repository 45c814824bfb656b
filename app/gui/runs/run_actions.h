#pragma once

#include "app/gui/runs/run_catalog.h"

#include <QWidget>

class QAction;
class QMenu;

namespace takt::gui {

class RunTreeView;

/// What can be done to the selected runs, for the Edit menu and the list's own.
class RunActions : public QObject {
    Q_OBJECT

public:
    /// The view owns it.
    RunActions(RunCatalog& catalog, RunTreeView& view);

    void fillMenu(QMenu& menu) const;
    void compareCampaign();

signals:
    /// `baseline` is one of them.
    void comparisonWanted(const std::vector<takt::Run>& runs, std::optional<takt::RunId> baseline);
    void removed(const std::vector<takt::RunId>& ids);
    void restored(const std::vector<takt::Run>& runs);

private:
    void enable();
    void rename();
    void tag();
    void remove();
    void undo();
    void emptyTrash();
    void compareSelected();

    RunCatalog& catalog_;
    RunTreeView& view_;
    QAction* undo_;
    QAction* rename_;
    QAction* tag_;
    QAction* delete_;
    QAction* empty_;
    QAction* selected_;
    QAction* previous_;
    QAction* campaign_;
};

} // namespace takt::gui
