#pragma once

#include "core/tables/table.h"

#include <QTableWidget>

namespace takt::gui {

/// A small Table, densely and without its notes. It asks for no more height than its rows need.
class TableView : public QTableWidget {
public:
    explicit TableView(const QString& accessibleName);

    void setTable(const Table& table);
    const Table& table() const { return table_; }
    void markAlarming(int row, int column);
    void selectWholeRows();
    /// For a few rows of sentences.
    void wrapRows();
    /// On two lines, for a narrow place.
    void wrapHeadings() { wrapsHeadings_ = true; }

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {120, 40}; }

protected:
    void changeEvent(QEvent* event) override;

private:
    Table table_;
    bool wrapsHeadings_ = false;
};

} // namespace takt::gui
