#include "app/gui/runs/run_tree_view.h"

#include "app/gui/shared/labels.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace takt::gui {
namespace {

class RunDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override {
        return {100, 2 * option.fontMetrics.height() + 9};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& given,
               const QModelIndex& index) const override {
        QStyleOptionViewItem option = given;
        initStyleOption(&option, index);
        const QStyle& style = *option.widget->style();
        const bool isRun = index.parent().isValid();
        const QRect words =
            style.subElementRect(QStyle::SE_ItemViewItemText, &option, option.widget)
                .adjusted(isRun ? 11 : 2, 4, -6, -4);
        const QString name = std::exchange(option.text, {});
        option.state.setFlag(QStyle::State_Selected, false);
        option.palette = option.widget->palette();
        // Or an empty tick box would vanish in a dark window.
        option.palette.setColor(QPalette::Base, option.palette.color(QPalette::Button));
        style.drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);

        painter->save();
        if (isRun) {
            painter->fillRect(words.left() - 9, words.top() + 1, 4, words.height() - 2,
                              index.data(RunTree::colourRole).value<QColor>());
        }
        QFont font = option.font;
        font.setWeight(isRun ? QFont::Normal : QFont::DemiBold);
        painter->setFont(font);
        const auto write = [&](const QString& line, Qt::Alignment where, int room,
                               Qt::TextElideMode cut = Qt::ElideMiddle) {
            painter->drawText(words, static_cast<int>(where),
                              painter->fontMetrics().elidedText(line, cut, room));
        };
        // The statistic is on the second line, so that the name has all of the first.
        const QString statistic = index.data(RunTree::statisticRole).toString();
        painter->setPen(option.palette.color(QPalette::Text));
        write(name, Qt::AlignTop | Qt::AlignLeft, words.width());
        font.setPointSizeF(font.pointSizeF() * 0.9);
        font.setWeight(QFont::DemiBold);
        painter->setFont(font);
        write(statistic, Qt::AlignBottom | Qt::AlignRight, words.width());
        const int room = words.width() - painter->fontMetrics().horizontalAdvance(statistic) - 6;
        font.setWeight(QFont::Normal);
        painter->setFont(font);
        painter->setPen(quietColour(option.widget->palette()));
        write(index.data(RunTree::detailRole).toString(), Qt::AlignBottom | Qt::AlignLeft, room,
              Qt::ElideRight);
        painter->restore();
    }
};

} // namespace

RunTreeView::RunTreeView(RunTree& tree) : tree_(tree) {
    setAccessibleName(tr("Runs"));
    setItemDelegate(new RunDelegate(this));
    setUniformRowHeights(true);
    setHeaderHidden(true);
    setIndentation(14);
    setSelectionMode(ExtendedSelection);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setModel(&tree);
    connect(this, &QTreeView::collapsed, this,
            [this](const QModelIndex& group) { folded_ << tree_.groupKey(group.row()); });
    connect(this, &QTreeView::expanded, this,
            [this](const QModelIndex& group) { folded_.remove(tree_.groupKey(group.row())); });
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &RunTreeView::selectedRunsChanged);
    connect(&tree, &RunTree::modelAboutToBeReset, this, [this] {
        selected_ = selectedRuns();
        scrolled_ = verticalScrollBar()->value();
    });
    connect(&tree, &RunTree::modelReset, this, &RunTreeView::restore);
}

void RunTreeView::restore() {
    QItemSelection selection;
    std::ranges::sort(selected_);
    for (int row = 0; row < tree_.rowCount(); ++row) {
        const QModelIndex group = tree_.index(row, 0);
        setExpanded(group, !folded_.contains(tree_.groupKey(row)));
        for (int place = 0; place < tree_.rowCount(group); ++place) {
            const QModelIndex run = tree_.index(place, 0, group);
            if (std::ranges::binary_search(selected_, *tree_.runAt(run))) {
                selection.select(run, run);
            }
        }
    }
    setAutoScroll(false);
    selectionModel()->setCurrentIndex(current_ ? tree_.indexOf(*current_) : QModelIndex(),
                                      QItemSelectionModel::NoUpdate);
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    setAutoScroll(true);
    doItemsLayout();
    verticalScrollBar()->setValue(scrolled_);
    emit selectedRunsChanged();
}

void RunTreeView::setCurrent(RunId id) {
    const QModelIndex index = tree_.indexOf(id);
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    scrollTo(index);
    if (std::exchange(current_, id) != id) {
        emit currentRunChanged();
    }
}

std::vector<RunId> RunTreeView::selectedRuns() const {
    std::set<RunId> ids;
    for (const QModelIndex& index : selectionModel()->selectedIndexes()) {
        const std::vector<RunId> runs = tree_.runsAt(index);
        ids.insert(runs.begin(), runs.end());
    }
    return {ids.begin(), ids.end()};
}

void RunTreeView::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTreeView::currentChanged(current, previous);
    if (const std::optional<RunId> id = tree_.runAt(current);
        id && std::exchange(current_, id) != id) {
        emit currentRunChanged();
    }
}

void RunTreeView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space && event->modifiers() == Qt::NoModifier) {
        emit tickWanted();
    } else {
        QTreeView::keyPressEvent(event);
    }
}

void RunTreeView::drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const {
    // A tint, because the run's colour must still show on a selected row.
    QStyleOptionViewItem tinted = option;
    QColor tint = option.palette.color(QPalette::Active, QPalette::Highlight);
    tint.setAlpha(50);
    if (selectionModel()->isSelected(index)) {
        painter->fillRect(option.rect, tint);
    }
    tinted.palette.setColor(QPalette::Highlight, Qt::transparent);
    QTreeView::drawRow(painter, tinted, index);
}

void RunTreeView::paintEvent(QPaintEvent* event) {
    QTreeView::paintEvent(event);
    if (tree_.rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(quietColour(palette()));
        painter.drawText(viewport()->rect().adjusted(8, 8, -8, -8), Qt::TextWordWrap, emptyText_);
    }
}

} // namespace takt::gui
