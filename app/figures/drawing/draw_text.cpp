#include "app/figures/drawing/draw_text.h"

#include <qcustomplot.h>

namespace takt {
namespace {

constexpr int iconAndGap = 42;

/// A campaign's runs all begin alike, and differ in the middle, which eliding would cut out.
void dropSharedStart(std::vector<Curve>& curves) {
    for (;;) {
        const std::size_t comma = curves.front().label.find(", ");
        const std::string start = curves.front().label.substr(0, comma) + ", ";
        if (curves.size() < 2 || comma == std::string::npos ||
            !std::ranges::all_of(
                curves, [&](const Curve& each) { return each.label.starts_with(start); })) {
            return;
        }
        for (Curve& curve : curves) {
            curve.label.erase(0, start.size());
        }
    }
}

int widthOf(const Curve& curve, const Theme& theme) {
    return QFontMetrics(theme.font(12)).horizontalAdvance(QString::fromStdString(curve.label));
}

int widestLabel(const std::vector<Curve>& curves, const Theme& theme) {
    int widest = 0;
    for (const Curve& curve : curves) {
        widest = std::max(widest, widthOf(curve, theme));
    }
    return widest;
}

class UprightText final : public QCPLayoutElement {
public:
    UprightText(QCustomPlot& plot, QString text, Theme theme)
        : QCPLayoutElement(&plot), text_(std::move(text)), theme_(std::move(theme)) {
        setMinimumSize(QFontMetrics(theme_.font(12)).height() + 2, 1);
    }

protected:
    void draw(QCPPainter* painter) override {
        painter->save();
        painter->translate(rect().bottomLeft());
        painter->rotate(-90);
        painter->setFont(theme_.font(12));
        painter->setPen(theme_.ink);
        painter->drawText(QRect(0, 0, rect().height(), rect().width()),
                          Qt::AlignCenter | Qt::TextDontClip, text_);
        painter->restore();
    }

private:
    QString text_;
    Theme theme_;
};

} // namespace

QCPTextElement* makeText(QCustomPlot& plot, const QString& text, const QFont& font,
                         const QColor& colour) {
    auto* element = new QCPTextElement(&plot, text, font);
    element->setTextColor(colour);
    element->setTextFlags(Qt::AlignLeft | Qt::AlignVCenter);
    element->setMargins({6, font.weight() > QFont::Normal ? 4 : 1, 2, 0});
    return element;
}

QCPLayoutElement* makeUprightText(QCustomPlot& plot, const QString& text, const Theme& theme) {
    return new UprightText(plot, text, theme);
}

QStringList wrapped(const std::string& words, const QFont& font, int width) {
    QTextLayout layout(QString::fromStdString(words), font);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    QStringList lines;
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid() && !words.empty();
         line = layout.createLine()) {
        line.setLineWidth(width);
        lines << layout.text().mid(line.textStart(), line.textLength());
    }
    layout.endLayout();
    return lines;
}

int legendWidth(const std::vector<Curve>& curves, const Theme& theme) {
    int width = 0;
    for (const Curve& curve : curves) {
        width += widthOf(curve, theme) + iconAndGap;
    }
    return width;
}

QCPLegend* makeLegend(QCPAxisRect& area, std::vector<Curve> curves, const CurvePainter& painter,
                      const Theme& theme, int width) {
    curves.resize(std::min(curves.size(), mostInLegend));
    if (widestLabel(curves, theme) > width - iconAndGap) {
        dropSharedStart(curves);
    }
    auto* legend = new QCPLegend;
    // It gets its plot, which its entries need, from a layout.
    area.insetLayout()->addElement(legend, Qt::AlignTop);
    legend->setColumnSpacing(12);
    legend->setIconTextPadding(5);
    legend->setRowSpacing(0);
    legend->setMargins({7, 1, 14, 0});
    legend->setFont(theme.font(12));
    legend->setTextColor(theme.ink);
    legend->setBorderPen(Qt::NoPen);
    legend->setBrush(Qt::NoBrush);
    legend->setIconSize(22, 16);
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
    if (legendWidth(curves, theme) > width) {
        legend->setWrap(std::max(1, (width + 10) / (widestLabel(curves, theme) + iconAndGap)));
    }
    for (Curve& curve : curves) {
        curve.points = curve.extremes = {};
        QCPGraph* graph = painter.add(area, curve);
        graph->setName(QFontMetrics(legend->font())
                           .elidedText(QString::fromStdString(curve.label), Qt::ElideMiddle,
                                       width - iconAndGap + 2));
        graph->addToLegend(legend);
    }
    area.insetLayout()->take(legend);
    return legend;
}

} // namespace takt
