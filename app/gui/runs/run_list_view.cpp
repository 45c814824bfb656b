#include "app/gui/runs/run_list_view.h"

#include "app/gui/runs/run_list_model.h"
#include "app/gui/shared/labels.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace takt::gui {
namespace {

class RunDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override {
        return {100, 2 * option.fontMetrics.height() + 14};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& given,
               const QModelIndex& index) const override {
        QStyleOptionViewItem option = given;
        initStyleOption(&option, index);
        const QStyle& style = *option.widget->style();
        const QRect words =
            style.subElementRect(QStyle::SE_ItemViewItemText, &option, option.widget)
                .adjusted(12, 6, -8, -6);
        const QString name = std::exchange(option.text, {});
        // A tint, because the run's colour must still show on a selected row.
        QColor tint = option.palette.color(QPalette::Active, QPalette::Highlight);
        tint.setAlpha(50);
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, tint);
        }
        option.state.setFlag(QStyle::State_Selected, false);
        style.drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);

        painter->save();
        painter->fillRect(words.left() - 10, words.top() + 1, 4, words.height() - 2,
                          index.data(RunListModel::colourRole).value<QColor>());
        const auto write = [&](const QString& line, Qt::Alignment where, int room,
                               Qt::TextElideMode cut = Qt::ElideMiddle) {
            painter->drawText(words, static_cast<int>(where),
                              painter->fontMetrics().elidedText(line, cut, room));
        };
        const QString range = index.data(RunListModel::rangeRole).toString();
        painter->setPen(option.palette.color(QPalette::Text));
        write(range, Qt::AlignTop | Qt::AlignRight, words.width());
        write(name, Qt::AlignTop | Qt::AlignLeft,
              words.width() - option.fontMetrics.horizontalAdvance(range) - 8);
        QFont small = option.font;
        small.setPointSizeF(small.pointSizeF() * 0.9);
        painter->setFont(small);
        painter->setPen(quietColour(option.palette));
        write(index.data(RunListModel::detailRole).toString(), Qt::AlignBottom | Qt::AlignLeft,
              words.width(), Qt::ElideRight);
        painter->restore();
    }
};

} // namespace

RunListView::RunListView() {
    setAccessibleName(tr("Runs"));
    setItemDelegate(new RunDelegate(this));
    setUniformItemSizes(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void RunListView::paintEvent(QPaintEvent* event) {
    QListView::paintEvent(event);
    if (model()->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(quietColour(palette()));
        painter.drawText(viewport()->rect().adjusted(8, 8, -8, -8), Qt::TextWordWrap,
                         tr("Runs appear here as they are made or opened."));
    }
}

} // namespace takt::gui
