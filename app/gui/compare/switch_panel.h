#pragma once

#include "core/model/run.h"
#include "core/tables/table.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace takt::gui {

class TableView;

/// The cost of a switch from two runs, or why it cannot be had from them.
class SwitchPanel : public QWidget {
    Q_OBJECT

public:
    SwitchPanel();

    void setRuns(std::vector<Picked> runs);
    /// Has no rows while there is no result.
    const Table& table() const { return table_; }

private:
    Table computed() const;
    void refresh();

    std::vector<Picked> runs_;
    Table table_;
    QComboBox* with_;
    QLineEdit* rate_;
    QCheckBox* vlan_;
    TableView* view_;
    QLabel* words_;
};

} // namespace takt::gui
