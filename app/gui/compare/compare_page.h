#pragma once

#include "core/model/run.h"
#include "core/tables/table_text.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QSplitter;
class QTableView;

namespace takt::gui {

class Banner;
class BaselineBox;
class CompareFigure;
class GridPanel;
class SwitchPanel;
class TableModel;
class TableView;

/// The ticked runs in one figure, with study A's table, study B's grid, what differed in their
/// set-up, or the cost of a switch.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    ComparePage();

    /// The runs of a campaign bring up their grid, which alone shows those that measured nothing.
    void compare(std::vector<Picked> runs);
    void setBaseline(std::optional<RunId> run);
    CompareFigure& figure() { return *figure_; }

signals:
    void runWanted(takt::RunId run);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// In the order of their combo box.
    enum class TableKind { sideBySide, grid, setup, switchCost, ranking };

    QLayout* makeHeading();
    bool shows(TableKind kind) const;
    std::string shownTable(TableFormat format) const;
    /// The one above the figure, if that is no grid.
    Table wideTable() const;
    void fillTables();
    void refresh();
    void shareWidth();

    std::vector<Picked> ticked_;
    /// Those of them that are measured.
    std::vector<Picked> runs_;
    Table differences_;
    QLabel* title_;
    QComboBox* tableKind_;
    BaselineBox* baseline_;
    QPushButton* copy_;
    Banner* notes_;
    Banner* warnings_;
    QSplitter* splitter_;
    CompareFigure* figure_;
    TableModel* table_;
    QTableView* tableView_;
    TableView* trials_;
    TableView* setup_;
    GridPanel* grid_;
    SwitchPanel* switch_;
};

} // namespace takt::gui
