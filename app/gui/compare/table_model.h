#pragma once

#include "core/tables/table.h"

#include <QAbstractTableModel>
#include <QColor>

namespace takt::gui {

/// A Table for a view. Its first column becomes the rows' headers.
class TableModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// One colour for each column after the first; an invalid one where that is not a run.
    void setTable(Table table, std::vector<QColor> colours);
    const Table& table() const { return table_; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Table table_;
    std::vector<QColor> colours_;
    /// Left out of the headings, to leave room for the numbers.
    QStringList shared_;
};

} // namespace takt::gui
