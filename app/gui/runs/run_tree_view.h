#pragma once

#include "app/gui/runs/run_tree.h"

#include <QSet>
#include <QTreeView>

namespace takt::gui {

/// Two lines for each run and group. It keeps its place, folds and selection as they are
/// rearranged.
class RunTreeView : public QTreeView {
    Q_OBJECT

public:
    explicit RunTreeView(RunTree& tree);

    /// The run that was last the current one. It may be hidden by the search, or gone.
    std::optional<RunId> current() const { return current_; }
    void setCurrent(RunId id);
    /// With every run of a selected group.
    std::vector<RunId> selectedRuns() const;
    void setEmptyText(const QString& words) {
        emptyText_ = words;
        viewport()->update();
    }

    QSize sizeHint() const override { return {290, 400}; }

signals:
    void currentRunChanged();
    void selectedRunsChanged();
    void tickWanted();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                 const QModelIndex& index) const override;

private:
    void restore();

    RunTree& tree_;
    std::optional<RunId> current_;
    QSet<QString> folded_;
    std::vector<RunId> selected_;
    int scrolled_ = 0;
    QString emptyText_;
};

} // namespace takt::gui
