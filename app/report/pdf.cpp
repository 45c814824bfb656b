#include "app/report/output.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <map>

namespace takt {
namespace {

// The style sheet's lengths are pixels of a screen.
constexpr int layoutDpi = 96;
constexpr int footerHeight = 26;

QPointF cornerOf(const QTextBlock& block) {
    const QPointF corner = block.document()->documentLayout()->blockBoundingRect(block).topLeft();
    // A block beside a table may have no line.
    return block.layout()->lineCount() > 0 ? corner + block.layout()->lineAt(0).position() : corner;
}

QTextBlock firstContentFrom(QTextBlock block) {
    while (block.isValid() && (block.blockFormat().headingLevel() > 0 || block.length() == 1)) {
        block = block.next();
    }
    return block;
}

bool isFigure(const QTextBlock& block) {
    return block.text().contains(QChar::ObjectReplacementCharacter);
}

/// The last block that must share a heading's page: its text, or the figure that this introduces.
QTextBlock companionOf(const QTextBlock& heading) {
    const QTextBlock text = firstContentFrom(heading);
    const QTextBlock next = text.next();
    return !isFigure(text) && isFigure(next) ? next : text;
}

void keepHeadingsWithTheirText(QTextDocument& document, const Progress& progress) {
    const auto pageOf = [&](const QTextBlock& block) {
        return static_cast<int>(cornerOf(block).y() / document.pageSize().height());
    };
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        progress.throwIfCancelled();
        const QTextBlock text = companionOf(block);
        if (block.blockFormat().headingLevel() > 0 && text.isValid() &&
            pageOf(text) > pageOf(block)) {
            QTextBlockFormat format;
            format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
            QTextCursor(block).mergeBlockFormat(format);
            // After an edit, Qt lays out only what it thinks has moved, and then never draws the
            // text between later tables.
            document.setPageSize(document.pageSize());
            document.pageCount();
        }
    }
}

void paintInto(QPainter& painter, const QPicture& picture, const QRectF& place) {
    // A picture scales itself from the screen's dpi to the device's.
    const double scale =
        place.width() / picture.boundingRect().width() * picture.logicalDpiX() / layoutDpi;
    painter.save();
    painter.translate(place.topLeft());
    painter.scale(scale, scale);
    // A copy of its own, because playing moves a picture's position.
    QPicture own;
    own.setData(picture.data(), picture.size());
    own.play(&painter);
    painter.restore();
}

/// A text document would turn a figure into pixels. So it gets a blank, and the figure is drawn
/// over that.
std::vector<QRectF> blanksIn(const QTextDocument& document) {
    std::vector<QRectF> blanks;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (const QTextCharFormat format =
                block.begin().atEnd() ? QTextCharFormat() : block.begin().fragment().charFormat();
            format.isImageFormat() && format.toImageFormat().name() == "blank") {
            blanks.emplace_back(cornerOf(block), QSizeF(format.toImageFormat().width(),
                                                        format.toImageFormat().height()));
        }
    }
    return blanks;
}

/// The share of its page that the emptiest one uses.
double leastFill(const QTextDocument& document) {
    const double height = document.pageSize().height();
    std::vector<double> fills(static_cast<std::size_t>(document.pageCount()));
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        const double top = cornerOf(block).y();
        const auto page = std::min(static_cast<std::size_t>(top / height), fills.size() - 1);
        const double own = block.layout()->lineCount() > 0 ? block.layout()->lineAt(0).height() : 0;
        fills[page] = std::max(fills[page], (top + own) / height - static_cast<double>(page));
    }
    return fills.size() > 1 ? std::ranges::min(fills) : 1;
}

void layOut(QTextDocument& document, const DrawnReport& drawn, QSizeF page, double scale,
            const Progress& progress) {
    QFont font;
    font.setPointSizeF(8.5 * scale);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::PreferNoShaping);
    document.setDefaultFont(font);
    QImage blank(1, 1, QImage::Format_RGB32);
    blank.fill(Qt::white);
    document.addResource(QTextDocument::ImageResource, QUrl("blank"), blank);
    document.setHtml(reportHtml(drawn.report, [&](std::size_t index) {
        QSizeF size = drawn.figures.at(index).picture.boundingRect().size();
        size.scale(drawn.report.figures[index].style.widthMm * std::min(scale, 1.0) / 25.4 *
                       layoutDpi,
                   page.height() - 60, Qt::KeepAspectRatio);
        return QString(R"(<img src="blank" width="%1" height="%2">)")
            .arg(qRound(size.width()))
            .arg(qRound(size.height()));
    }));
    document.rootFrame()->setFrameFormat({});
    document.setPageSize(page);
    keepHeadingsWithTheirText(document, progress);
}

/// A little smaller or larger, if a page would be mostly empty.
void layOutWell(QTextDocument& document, const DrawnReport& drawn, QSizeF page,
                const Progress& progress) {
    constexpr int mostPagesTried = 30;
    std::map<double, double> scaleByFill;
    for (const double scale : {1.0, 0.96, 1.06, 0.92, 1.12, 0.88, 1.18, 0.84}) {
        layOut(document, drawn, page, scale, progress);
        if (document.pageCount() > mostPagesTried ||
            scaleByFill.emplace(leastFill(document), scale).first->first >= 0.5) {
            return;
        }
    }
    layOut(document, drawn, page, scaleByFill.rbegin()->second, progress);
}

} // namespace

QByteArray reportPdf(const DrawnReport& drawn, const Progress& progress) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setCreator("Taktlab");
    pdf.setTitle(QString::fromStdString(drawn.report.title()));
    pdf.setResolution(layoutDpi);
    pdf.setPageLayout({QPageSize(QPageSize::A4),
                       QPageLayout::Portrait,
                       {17, 17, 17, 12},
                       QPageLayout::Millimeter});
    const QSizeF page(pdf.width(), pdf.height() - footerHeight);

    QTextDocument document;
    document.documentLayout()->setPaintDevice(&pdf);
    document.setUseDesignMetrics(true);
    layOutWell(document, drawn, page, progress);

    const int pages = document.pageCount();
    const std::vector<QRectF> blanks = blanksIn(document);

    QPainter painter(&pdf);
    for (int number = 0; number < pages; ++number) {
        progress.report(number, pages);
        if (number > 0) {
            pdf.newPage();
        }
        const QRectF part({0, number * page.height()}, page);
        painter.save();
        painter.translate(-part.topLeft());
        document.drawContents(&painter, part);
        for (std::size_t index = 0; index < blanks.size(); ++index) {
            if (part.contains(blanks[index].center())) {
                paintInto(painter, drawn.figures.at(index).picture, blanks[index]);
            }
        }
        painter.restore();
        painter.setFont(document.defaultFont());
        painter.setPen(Qt::gray);
        painter.drawText(QRectF(0, page.height(), page.width(), footerHeight),
                         Qt::AlignRight | Qt::AlignBottom,
                         QString("%1 of %2").arg(number + 1).arg(pages));
    }
    painter.end();
    return buffer.data();
}

} // namespace takt
