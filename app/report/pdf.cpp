#include "app/report/output.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgRenderer>
#include <QTextBlock>
#include <QTextDocument>

namespace takt {
namespace {

// The style sheet's lengths are pixels of a screen.
constexpr int layoutDpi = 96;
constexpr int footerHeight = 26;

/// A text document would turn a figure into pixels. So it gets a blank, and the figure is drawn
/// over that.
std::vector<QRectF> blanksIn(const QTextDocument& document) {
    std::vector<QRectF> blanks;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (const QTextCharFormat format =
                block.begin().atEnd() ? QTextCharFormat() : block.begin().fragment().charFormat();
            format.isImageFormat()) {
            const QPointF corner = document.documentLayout()->blockBoundingRect(block).topLeft() +
                                   block.layout()->lineAt(0).position();
            blanks.emplace_back(
                corner, QSizeF(format.toImageFormat().width(), format.toImageFormat().height()));
        }
    }
    return blanks;
}

} // namespace

QByteArray reportPdf(const DrawnReport& drawn, const Progress& progress) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setCreator("Taktlab");
    pdf.setTitle(QString::fromStdString(drawn.report.title));
    pdf.setResolution(layoutDpi);
    pdf.setPageLayout({QPageSize(QPageSize::A4),
                       QPageLayout::Portrait,
                       {17, 17, 17, 12},
                       QPageLayout::Millimeter});
    const QSizeF page(pdf.width(), pdf.height() - footerHeight);

    QTextDocument document;
    document.documentLayout()->setPaintDevice(&pdf);
    QFont font;
    font.setPointSizeF(8.5);
    font.setHintingPreference(QFont::PreferNoHinting);
    document.setDefaultFont(font);
    document.setUseDesignMetrics(true);
    QImage blank(1, 1, QImage::Format_RGB32);
    blank.fill(Qt::white);
    document.addResource(QTextDocument::ImageResource, QUrl("blank"), blank);
    document.setHtml(reportHtml(drawn.report, [&](std::size_t index) {
        QSizeF size = QSvgRenderer(drawn.figures.at(index)).viewBoxF().size();
        size.scale(drawn.report.figures[index].style.widthMm / 25.4 * layoutDpi, page.height() - 60,
                   Qt::KeepAspectRatio);
        return QString(R"(<img src="blank" width="%1" height="%2">)")
            .arg(qRound(size.width()))
            .arg(qRound(size.height()));
    }));
    document.rootFrame()->setFrameFormat({});
    document.setPageSize(page);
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
                QSvgRenderer(drawn.figures.at(index)).render(&painter, blanks[index]);
            }
        }
        painter.restore();
        painter.setFont(font);
        painter.setPen(Qt::gray);
        painter.drawText(QRectF(0, page.height(), page.width(), footerHeight),
                         Qt::AlignRight | Qt::AlignBottom,
                         QString("%1 of %2").arg(number + 1).arg(pages));
    }
    painter.end();
    return buffer.data();
}

} // namespace takt
