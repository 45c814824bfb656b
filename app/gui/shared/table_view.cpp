#include "app/gui/shared/table_view.h"

#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_actions.h"

#include <QEvent>
#include <QHeaderView>
#include <QStyledItemDelegate>

namespace takt::gui {
namespace {

constexpr int mostLetters = 56;

/// Words keep their distance from the numbers on their left.
class Indented final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        if (index.column() > 0 && option->displayAlignment.testFlag(Qt::AlignLeft)) {
            option->features |= QStyleOptionViewItem::HasDecoration;
            option->decorationSize = {4, 1};
        }
    }
};

/// Words may be cut short, so without a definition they are their own tooltip.
QString tipOf(const TableCell& cell, const std::string& columnDefinition, bool words) {
    const std::string& definition = cell.definition.empty() ? columnDefinition : cell.definition;
    if (!definition.empty()) {
        return plainToolTip(text(definition));
    }
    return words ? plainToolTip(text(cell.text)) : QString();
}

/// It is indented as `Indented` does for the cells.
QString headingText(QString title, bool indented, bool wrapped) {
    const QString indent = indented ? "\u2002" : "";
    if (const qsizetype space = title.lastIndexOf(' ', title.size() / 2 + 1);
        wrapped && space > 0) {
        title.replace(space, 1, '\n' + indent);
    }
    return indent + title;
}

} // namespace

TableView::TableView(const QString& accessibleName) {
    setAccessibleName(accessibleName);
    setEditTriggers(NoEditTriggers);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setItemDelegate(new Indented(this));
    setWordWrap(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->setHighlightSections(false);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(0);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
    offerTableActions(*this, [this](TableFormat format) { return tableText(table_, format); });
}

void TableView::selectWholeRows() {
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
}

void TableView::wrapRows() {
    setWordWrap(true);
    verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
}

void TableView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        setTable(table_);
    }
    QTableWidget::changeEvent(event);
}

void TableView::setTable(const Table& table) {
    table_ = table;
    setColumnCount(static_cast<int>(table.header.size()));
    setRowCount(static_cast<int>(table.rows.size()));
    // The last column of words takes the spare room; without one, all share it.
    std::optional<int> wide;
    // Those whose rows wrap share it.
    QList<int> wordy;
    for (int column = 0; column < columnCount(); ++column) {
        const auto place = static_cast<std::size_t>(column);
        const bool words =
            table.rows.empty() || table.rows[0].at(place).kind == TableCell::Kind::text;
        const auto defined = table.definitions.find(table.header[place]);
        const std::string definition = defined != table.definitions.end() ? defined->second : "";
        const auto make = [&](const TableCell& cell) {
            auto* item = new QTableWidgetItem(text(singleLine(cell.text)));
            item->setTextAlignment(Qt::AlignVCenter | (words ? Qt::AlignLeft : Qt::AlignRight));
            item->setToolTip(tipOf(cell, definition, words));
            if (cell.alarming) {
                item->setForeground(alarmColour(palette()));
            }
            return item;
        };
        QTableWidgetItem* heading = make({table.header[place]});
        heading->setText(headingText(heading->text(), words && column > 0, wrapsHeadings_));
        setHorizontalHeaderItem(column, heading);
        for (int row = 0; row < rowCount(); ++row) {
            setItem(row, column, make(table.rows[static_cast<std::size_t>(row)].at(place)));
        }
        wide = words ? column : wide;
        if (words && column > 0) {
            wordy << column;
        }
    }
    // The last table's stretched column would keep its width.
    horizontalHeader()->setSectionResizeMode(QHeaderView::Interactive);
    resizeColumnsToContents();
    for (int column = 0; column < columnCount(); ++column) {
        const int letter = fontMetrics().averageCharWidth();
        setColumnWidth(column, std::min(columnWidth(column) + 2 * letter, mostLetters * letter));
        horizontalHeader()->setSectionResizeMode(
            column, column == wide.value_or(column) || (wordWrap() && wordy.contains(column))
                        ? QHeaderView::Stretch
                        : QHeaderView::Interactive);
    }
    updateGeometry();
}

void TableView::markAlarming(int row, int column) {
    table_.rows.at(static_cast<std::size_t>(row)).at(static_cast<std::size_t>(column)).alarming =
        true;
    item(row, column)->setForeground(alarmColour(palette()));
}

QSize TableView::sizeHint() const {
    return {320, horizontalHeader()->sizeHint().height() + verticalHeader()->length() +
                     2 * frameWidth()};
}

} // namespace takt::gui
