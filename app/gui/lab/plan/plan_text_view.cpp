#include "app/gui/lab/plan/plan_text_view.h"

#include "app/gui/lab/plan/plan_document.h"
#include "app/gui/shared/labels.h"

#include <QMimeData>
#include <QPainter>
#include <QTextBlock>

namespace takt::gui {

PlanTextView::PlanTextView(PlanDocument& document) : numbers_(new QWidget(this)) {
    setAccessibleName(tr("Plan text"));
    setDocument(document.document());
    setFont(fixedFont());
    // So that the last lines can be scrolled clear of the banner.
    setCenterOnScroll(true);
    document.document()->setDefaultFont(font());
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    setFrameShape(NoFrame);
    numbers_->setFixedWidth(fontMetrics().horizontalAdvance("0000"));
    numbers_->installEventFilter(this);
    setViewportMargins(numbers_->width(), 0, 0, 0);
    connect(this, &QPlainTextEdit::updateRequest, numbers_, [this] { numbers_->update(); });
    connect(&document, &PlanDocument::changed, this,
            [this, &document] { markError(document.lacksDevices() ? 0 : document.errorLine()); });
}

void PlanTextView::markError(int line) {
    QList<QTextEdit::ExtraSelection> marks;
    if (const QTextBlock block = document()->findBlockByNumber(line - 1); block.isValid()) {
        QColor tint = alarmColour(palette());
        tint.setAlpha(40);
        QTextCharFormat format;
        format.setBackground(tint);
        format.setProperty(QTextFormat::FullWidthSelection, true);
        marks.push_back({QTextCursor(block), format});
    }
    setExtraSelections(marks);
}

void PlanTextView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    numbers_->setGeometry(0, 0, numbers_->width(), viewport()->height());
}

bool PlanTextView::eventFilter(QObject* watched, QEvent* event) {
    if (watched == numbers_ && event->type() == QEvent::Paint) {
        paintNumbers();
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void PlanTextView::paintNumbers() {
    QPainter painter(numbers_);
    painter.setPen(quietColour(palette()));
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF place = blockBoundingGeometry(block).translated(contentOffset());
        if (place.top() > numbers_->height()) {
            break;
        }
        painter.drawText(QRectF(0, place.top(), numbers_->width() - 4, place.height()),
                         Qt::AlignRight, QString::number(block.blockNumber() + 1));
    }
}

bool PlanTextView::canInsertFromMimeData(const QMimeData* source) const {
    return !source->hasUrls() && QPlainTextEdit::canInsertFromMimeData(source);
}

} // namespace takt::gui
