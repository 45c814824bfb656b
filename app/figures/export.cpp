#include "app/figures/export.h"

#include "app/figures/draw.h"

#include <fmt/core.h>
#include <qcustomplot.h>

#include <QBuffer>
#include <QPdfWriter>
#include <QSaveFile>
#include <QSvgGenerator>

namespace takt {
namespace {

// Figures are laid out in pixels of 1/96 inch; 720 of them are 190 mm, a page's text width.
constexpr int layoutDpi = 96;
constexpr int figureWidth = 720;
constexpr int pngDpi = 288;

QSize sizeOf(const Figure& figure) {
    const auto panels = figure.panelRows();
    const auto curves = static_cast<int>(figure.panels.at(0).curves.size());
    int noteLines = 0;
    for (const std::string& note : figure.notes) {
        noteLines += 1 + static_cast<int>(note.size()) / 115;
    }
    const int plots = figure.panels.size() == 1 ? 400 : 250 * panels;
    const int legend = (figure.legend.empty() ? 0 : 30) + 20 * std::max(0, curves - 4);
    return {figureWidth, plots + legend + 18 * noteLines};
}

void paintVectors(QCustomPlot& plot, QPaintDevice& device, QSize size) {
    QCPPainter painter(&device);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching |
                     QCPPainter::pmNonCosmetic);
    plot.toPainter(&painter, size.width(), size.height());
}

QByteArray render(const Figure& figure, FigureFormat format) {
    const QSize size = sizeOf(figure);
    QCustomPlot plot;
    drawFigure(plot, figure, Theme{}, size.width());

    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (format == FigureFormat::pdf) {
        QPdfWriter pdf(&buffer);
        pdf.setCreator("Taktlab");
        pdf.setResolution(layoutDpi);
        pdf.setPageSize(
            QPageSize(QSizeF(size) / layoutDpi, QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        paintVectors(plot, pdf, size);
    } else if (format == FigureFormat::svg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setTitle("Taktlab figure");
        svg.setResolution(layoutDpi);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        paintVectors(plot, svg, size);
    } else {
        QImage image =
            plot.toPixmap(size.width(), size.height(), double{pngDpi} / layoutDpi).toImage();
        image.setDotsPerMeterX(qRound(pngDpi / 0.0254));
        image.setDotsPerMeterY(qRound(pngDpi / 0.0254));
        image.save(&buffer, "PNG");
    }
    return buffer.data();
}

} // namespace

FigureFormat figureFormatOf(const std::string& path) {
    const QString name = QString::fromStdString(path).toLower();
    for (const auto& [ending, format] :
         {std::pair(".pdf", FigureFormat::pdf), std::pair(".svg", FigureFormat::svg),
          std::pair(".png", FigureFormat::png)}) {
        if (name.endsWith(ending)) {
            return format;
        }
    }
    throw InputError(
        fmt::format("Cannot tell the format of '{}'. End it in .pdf, .svg or .png.", path));
}

void exportFigure(const Figure& figure, const std::string& path) {
    const QByteArray bytes = render(figure, figureFormatOf(path));
    QSaveFile file(QString::fromStdString(path));
    const auto failure = [&] {
        return fmt::format("Cannot write {}: {}.", path, file.errorString().toStdString());
    };
    if (!file.open(QIODevice::WriteOnly)) {
        throw InputError(failure());
    }
    if (file.write(bytes) != bytes.size() || !file.commit()) {
        throw SystemError(failure());
    }
}

} // namespace takt
