#pragma once

#include "app/gui/shared/latest_job.h"
#include "core/workbench/workbench.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QTableView;

namespace takt::gui {

class Banner;
class FigureView;
class TableModel;
class TableView;

/// The ticked runs in one figure, beside study A's table.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    explicit ComparePage(Workbench workbench);

    /// The samples are read only once the page is shown.
    void compare(std::vector<Picked> runs);
    /// Drops against margin and delta, or else the first kind of figure that shows samples.
    void showDrops(bool drops);
    void offerExport();

signals:
    void tableCopied();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeHeading();
    bool showsDrops() const;
    void refresh();
    void load();

    Workbench workbench_;
    std::vector<Picked> runs_;
    std::vector<Series> series_;
    bool stale_ = false;
    QLabel* title_;
    QComboBox* kind_;
    QPushButton* export_;
    QPushButton* copy_;
    Banner* notes_;
    Banner* warnings_;
    FigureView* figure_;
    TableModel* table_;
    QTableView* tableView_;
    TableView* trials_;
    LatestJob loading_;
};

} // namespace takt::gui
