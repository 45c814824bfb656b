#pragma once

#include "core/tables/grid.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QTableWidget;

namespace takt::gui {

/// Study B's table of some runs, with the choice of its two tags.
class GridPanel : public QWidget {
    Q_OBJECT

public:
    GridPanel();

    /// Tags that the user chose stay, while some run has them.
    void setRuns(std::vector<Picked> runs, std::optional<RunId> baseline);
    const Grid& grid() const { return grid_; }

signals:
    void axesChanged();
    /// A cell was activated; this is the one of its runs with the highest max.
    void runWanted(takt::RunId run);

protected:
    void changeEvent(QEvent* event) override;

private:
    void choose(std::optional<std::string>& own, std::optional<std::string>& other,
                const QComboBox& box);
    void refresh();
    void fillTable();
    void openCell(int row, int column);

    std::vector<Picked> runs_;
    std::optional<std::string> rowsBy_;
    std::optional<std::string> columnsBy_;
    std::optional<RunId> baseline_;
    Grid grid_;
    QComboBox* rows_;
    QComboBox* columns_;
    QLabel* key_;
    QTableWidget* table_;
};

} // namespace takt::gui
