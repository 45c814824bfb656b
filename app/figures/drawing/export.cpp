#include "app/figures/drawing/export.h"

#include "app/figures/drawing/draw.h"
#include "core/workbench/output/output_file.h"

#include <fmt/core.h>
#include <qcustomplot.h>

#include <QBuffer>
#include <QFontDatabase>
#include <QFontInfo>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

namespace takt {
namespace {

constexpr double mmPerInch = 25.4;
constexpr int leastPanelHeight = 85;
constexpr double mostPixels = 60e6;

/// Qt would take another font in silence.
QString familyOf(const FigureStyle& style) {
    QString family = QString::fromStdString(style.font);
    if (!QStringList{"", "serif", "sans-serif", "monospace"}.contains(family) &&
        !QFontDatabase::families().contains(family, Qt::CaseInsensitive)) {
        throw InputError(fmt::format("The font '{}' is not installed. Choose one that is, or "
                                     "serif, sans-serif or monospace.",
                                     style.font));
    }
    // Its real name, as only Qt knows one such as "Sans Serif".
    return QFontInfo(family.isEmpty() ? QFont() : QFont(family)).family();
}

/// For a reader who lacks the font, and whose browser would take one with serifs.
QByteArray withGenericFont(const QByteArray& svg, const FigureStyle& style) {
    const QString generic = style.font == "serif" || style.font == "monospace"
                                ? QString::fromStdString(style.font)
                                : "sans-serif";
    return QString::fromUtf8(svg)
        .replace(QRegularExpression(R"re((?<=\s)font-family="([^"']*)" font-size=)re"),
                 R"(font-family="'\1', )" + generic + R"(" font-size=)")
        .toUtf8();
}

/// A figure laid out in pixels, 12 of which are the height of its style's text.
class Sheet {
public:
    explicit Sheet(const Figure& figure)
        : mmPerPixel_(figure.style.textPoints / 72 * mmPerInch / 12) {
        const FigureStyle& style = figure.style;
        const int width = qRound(style.widthMm / mmPerPixel_);
        const int rows = figure.panelRows();
        const double shape = figure.panels.size() == 1 ? 0.52 : figure.across > 1 ? 0.62 : 0.27;
        const int usual = figure.wantedHeight().value_or(
            rows * std::max(rows > 1 ? 150 : 190, qRound(shape * width / figure.across)));
        const int least = figure.wantedHeight() ? usual * 3 / 4 : leastPanelHeight * rows;
        const bool hasLanes = !figure.panels.empty() && !figure.panels.back().laneRows.empty();
        // The lanes' names take over half of that.
        const int leastWidth = hasLanes ? 520 : figure.wantedHeight() ? 300 : 170 * figure.across;
        const Theme theme{Qt::white, style.grey ? Qt::black : Theme().ink, familyOf(style)};
        const int text = drawFigure(plot_, figure, theme, {width, usual}).textHeight;
        const int preferred =
            std::clamp(qRound(style.preferredHeightMm / mmPerPixel_) - text, least, usual);
        pixels_ = {width,
                   style.heightMm ? qRound(*style.heightMm / mmPerPixel_) : preferred + text};
        mm_ = {style.widthMm, style.heightMm.value_or(pixels_.height() * mmPerPixel_)};
        if (width < leastWidth || pixels_.height() - text < least) {
            throw InputError(fmt::format(
                "The figure does not fit. With text of this size it needs {:.0f} × {:.0f} mm.",
                std::ceil(std::max(leastWidth, width - 1) * mmPerPixel_),
                std::ceil((text + least + 1) * mmPerPixel_)));
        }
        drawFigure(plot_, figure, theme, {width, pixels_.height() - text + 30 * rows});
    }

    QSize pixels() const { return pixels_; }
    QSizeF mm() const { return mm_; }

    /// `area` is in the device's own units.
    void paint(QPaintDevice& device, QSizeF area) {
        QCPPainter painter(&device);
        painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching |
                         QCPPainter::pmNonCosmetic);
        painter.scale(area.width() / pixels_.width(), area.height() / pixels_.height());
        plot_.toPainter(&painter, pixels_.width(), pixels_.height());
    }

private:
    double mmPerPixel_;
    QCustomPlot plot_;
    QSize pixels_;
    QSizeF mm_;
};

} // namespace

FigureFormat figureFormatOf(const std::string& path) {
    for (const auto& [ending, format] :
         {std::pair(".pdf", FigureFormat::pdf), std::pair(".svg", FigureFormat::svg),
          std::pair(".png", FigureFormat::png)}) {
        if (endingOf(path) == ending) {
            return format;
        }
    }
    throw InputError(
        fmt::format("Cannot tell the format of '{}'. End it in .pdf, .svg or .png.", path));
}

QByteArray figureVectors(const Figure& figure, FigureFormat format) {
    Sheet sheet(figure);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (format == FigureFormat::pdf) {
        QPdfWriter pdf(&buffer);
        pdf.setCreator("Taktlab");
        pdf.setPageSize(QPageSize(sheet.mm(), QPageSize::Millimeter, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        sheet.paint(pdf, QSizeF(pdf.width(), pdf.height()));
    } else {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setTitle(figure.title.empty() ? "Taktlab figure"
                                          : QString::fromStdString(figure.title).toHtmlEscaped());
        svg.setDescription("Made with Taktlab");
        // Its size is a whole number of dots, and these are tenths of a mm.
        svg.setResolution(254);
        svg.setSize((sheet.mm() * 10).toSize());
        svg.setViewBox(QRect({}, sheet.pixels()));
        sheet.paint(svg, sheet.pixels());
    }
    return format == FigureFormat::svg ? withGenericFont(buffer.data(), figure.style)
                                       : buffer.data();
}

QImage figureImage(const Figure& figure, double dpi) {
    Sheet sheet(figure);
    const QSizeF dots = sheet.mm() / mmPerInch * dpi;
    if (dots.width() * dots.height() > mostPixels) {
        throw InputError(
            fmt::format("That is over {} million pixels. Lower the dpi, or write a PDF or SVG.",
                        mostPixels / 1e6));
    }
    QImage image(dots.toSize(), QImage::Format_RGB32);
    image.fill(Qt::white);
    sheet.paint(image, image.size());
    image.setDotsPerMeterX(qRound(dpi * 1000 / mmPerInch));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

QPicture figurePicture(const Figure& figure) {
    Sheet sheet(figure);
    QPicture picture;
    sheet.paint(picture, sheet.pixels());
    picture.setBoundingRect({{}, sheet.pixels()});
    return picture;
}

FigureFile::FigureFile(const Figure& figure, std::string path) : path_(std::move(path)) {
    if (const FigureFormat format = figureFormatOf(path_); format == FigureFormat::png) {
        image_ = figureImage(figure, figure.style.dpi);
    } else {
        vectors_ = figureVectors(figure, format);
    }
}

void FigureFile::write() const {
    QByteArray bytes = vectors_;
    if (QBuffer buffer(&bytes); !image_.isNull()) {
        image_.save(&buffer, "PNG");
    }
    writeWhole(path_, {bytes.constData(), static_cast<std::size_t>(bytes.size())});
}

} // namespace takt
