#pragma once

#include "app/figures/figure.h"
#include "app/gui/shared/latest_job.h"
#include "core/tables/table_text.h"
#include "core/workbench/workbench.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QTableView;

namespace takt::gui {

class Banner;
class FigureView;
class GridPanel;
class SwitchPanel;
class TableModel;
class TableView;

/// The ticked runs in one figure, with study A's table, study B's grid or the cost of a switch.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    explicit ComparePage(Workbench workbench);

    /// The samples are read only once the page is shown. The runs of a campaign bring up their
    /// grid, which alone shows those that measured nothing.
    void compare(std::vector<Picked> runs);
    /// Drops against margin and delta, or else the first kind of figure that shows samples.
    void showDrops(bool drops);
    void offerExport();

signals:
    void tableCopied();
    void runWanted(takt::RunId run);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// In the order of their combo box.
    enum class TableKind { sideBySide, grid, switchCost };

    QLayout* makeHeading();
    bool shows(TableKind kind) const;
    std::string shownTable(TableFormat format) const;
    FigureRequest request() const;
    bool showsDrops() const;
    void refresh();
    void load();

    Workbench workbench_;
    std::vector<Picked> ticked_;
    /// Those of them that are measured.
    std::vector<Picked> runs_;
    std::vector<Series> series_;
    bool stale_ = false;
    QLabel* title_;
    QComboBox* tableKind_;
    QComboBox* kind_;
    QPushButton* export_;
    QPushButton* copy_;
    Banner* notes_;
    Banner* warnings_;
    FigureView* figure_;
    TableModel* table_;
    QTableView* tableView_;
    TableView* trials_;
    GridPanel* grid_;
    SwitchPanel* switch_;
    LatestJob loading_;
};

} // namespace takt::gui
