#include "app/gui/lab/findings_view.h"

#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_words.h"
#include "core/model/text.h"

#include <QEvent>
#include <QTextTable>

namespace takt::gui {
namespace {

using Level = lab::Finding::Level;

QTextCharFormat styled(const QColor& colour, bool bold = false) {
    QTextCharFormat format;
    format.setForeground(colour);
    format.setFontWeight(bold ? QFont::DemiBold : QFont::Normal);
    return format;
}

QColor colourOf(Level level, const QPalette& palette) {
    if (level == Level::warning) {
        return themeOf(palette).isDark() ? QColor(0xE69F00) : QColor(0x946200);
    }
    return level == Level::failure ? alarmColour(palette) : quietColour(palette);
}

} // namespace

QString countFindings(const std::vector<lab::Finding>& findings) {
    const auto count = [&](Level level) {
        return std::ranges::count(findings, level, &lab::Finding::level);
    };
    return text(formatCount(count(Level::failure), "failure") + ", " +
                formatCount(count(Level::warning), "warning") + ", " +
                formatCount(count(Level::ok)) + " ok");
}

FindingsView::FindingsView() {
    setAccessibleName(tr("Findings"));
    setFrameShape(NoFrame);
    document()->setDocumentMargin(8);
    setPlaceholderText(tr("Once the plan is filled in, press Check. It applies each configuration, "
                          "sends a few frames, and puts the devices back.\n\nFor a first try, "
                          "loopback.toml in Plan > Shipped plans needs no hardware and no root."));
}

void FindingsView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        setFindings(findings_);
    }
    QTextBrowser::changeEvent(event);
}

void FindingsView::setFindings(std::vector<lab::Finding> findings) {
    findings_ = findings;
    clear();
    if (findings.empty()) {
        return;
    }
    // A trial comes last, and says more than a reading.
    std::ranges::stable_partition(findings, [](const lab::Finding& each) { return each.ofTrial; });
    std::ranges::stable_sort(findings, std::greater(), &lab::Finding::level);
    QTextTableFormat layout;
    layout.setBorder(0);
    layout.setCellSpacing(0);
    layout.setCellPadding(4);
    layout.setColumnWidthConstraints(
        {QTextLength(QTextLength::FixedLength,
                     fontMetrics().horizontalAdvance("warning") * 1.2 + 12),
         QTextLength()});
    QTextTable* table =
        QTextCursor(document()).insertTable(static_cast<int>(findings.size()), 2, layout);
    const QColor ink = palette().color(QPalette::Text);
    const QTextCharFormat quiet = styled(quietColour(palette()));
    int row = 0;
    for (const lab::Finding& each : findings) {
        const bool trouble = each.level != Level::ok;
        table->cellAt(row, 0).firstCursorPosition().insertText(
            text(std::string(levelKey(each.level))),
            styled(colourOf(each.level, palette()), trouble));
        QTextCursor words = table->cellAt(row++, 1).firstCursorPosition();
        words.insertText(text(each.title), styled(ink, trouble));
        words.insertText(inFormWords(text("  ·  " + each.subject + "\n" + each.evidence)), quiet);
        if (!each.fix.empty()) {
            words.insertText(tr("\nFix: %1").arg(inFormWords(text(each.fix))), styled(ink));
        }
    }
    moveCursor(QTextCursor::Start);
}

} // namespace takt::gui
