#pragma once

#include "app/gui/runs/run_tree.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace takt::gui {

class Banner;
class RunTreeView;

/// The runs, under their search and their order.
class RunList : public QWidget {
    Q_OBJECT

public:
    explicit RunList(RunCatalog& catalog);

    RunTreeView& view() { return *view_; }
    /// Ends a search that hides it.
    void reveal(RunId id);
    void focusSearch();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void rearrange();
    void count();

    RunCatalog& catalog_;
    RunTree* tree_;
    RunTreeView* view_;
    QLineEdit* search_;
    QComboBox* sort_;
    QCheckBox* grouped_;
    Banner* problem_;
    QLabel* count_;
};

} // namespace takt::gui
