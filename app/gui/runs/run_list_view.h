#pragma once

#include <QListView>

namespace takt::gui {

/// Shows a RunListModel: two lines for each run, with its colour and its tick box.
class RunListView : public QListView {
public:
    RunListView();

    QSize sizeHint() const override { return {250, 400}; }

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace takt::gui
