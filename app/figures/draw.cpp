#include "app/figures/draw.h"

#include "core/model/text.h"

#include <qcustomplot.h>

namespace takt {
namespace {

/// Labels ticks in full, however deep the zoom: "10,799.99995", never "1.08e+04".
class PlainTicker final : public QCPAxisTicker {
public:
    PlainTicker() { setTickStepStrategy(tssReadability); }

protected:
    double getTickStep(const QCPRange& range) override {
        double magnitude = 1;
        const double mantissa = getMantissa(range.size() / mTickCount, &magnitude);
        return magnitude * pickClosest(mantissa, {1, 2, 5, 10});
    }
    QString getTickLabel(double tick, const QLocale&, QChar, int) override {
        return QString::fromStdString(formatNumber(tick, 9)).replace('-', QChar(0x2212));
    }
};

/// In pixels, so that text has the same size in every format whatever the device's dpi.
QFont fontOf(int pixels, QFont::Weight weight = QFont::Normal) {
    QFont font;
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

/// Open shapes that differ, so that curves which coincide all still show.
QCPScatterStyle::ScatterShape markerOf(RunId run) {
    constexpr std::array shapes{QCPScatterStyle::ssSquare,   QCPScatterStyle::ssCross,
                                QCPScatterStyle::ssPlus,     QCPScatterStyle::ssDiamond,
                                QCPScatterStyle::ssTriangle, QCPScatterStyle::ssTriangleInverted};
    return shapes.at(static_cast<std::size_t>(number(run) - 1) % shapes.size());
}

class Drawing {
public:
    Drawing(QCustomPlot& plot, const Theme& theme, int width)
        : plot_(plot), theme_(theme), textWidth_(width - 30) {
        plot_.clearPlottables();
        plot_.plotLayout()->clear();
        qDeleteAll(plot_.findChildren<QCPMarginGroup*>());
        plot_.plotLayout()->setRowSpacing(0);
        plot_.plotLayout()->setMargins({4, 6, 8, 6});
        plot_.setAutoAddPlottableToLegend(false);
        plot_.setBackground(theme.paper);
        plot_.setLocale(QLocale(QLocale::English));
        leftEdges_ = new QCPMarginGroup(&plot_);
    }

    void addPanel(const Panel& panel) {
        if (!panel.title.empty()) {
            const QFont font = fontOf(13, QFont::DemiBold);
            addText(elided(panel.title, font), font, theme_.ink, rows_ > 0 ? 12 : 2);
        }
        QCPLegend* legend = panel.curves.size() > 1 ? addLegend(panel) : nullptr;
        auto* area = new QCPAxisRect(&plot_);
        addRow(area, 1);
        area->setMarginGroup(QCP::msLeft, leftEdges_);
        area->setMinimumMargins({0, 8, 18, 0});
        setUp(*area->axis(QCPAxis::atBottom), panel.x, std::clamp(textWidth_ / 130, 3, 8));
        setUp(*area->axis(QCPAxis::atLeft), panel.y, 5);

        std::map<QRgb, int> timesUsed;
        for (const Curve& curve : panel.curves) {
            QCPGraph* graph = addCurve(*area, curve, timesUsed[runColour(curve.run).rgb()]++);
            if (legend != nullptr) {
                graph->setName(elided(curve.label, legend->font()));
                graph->addToLegend(legend);
            }
        }
    }

    void addNote(const std::string& note) {
        const QFont font = fontOf(11);
        QTextLayout layout(QString::fromStdString(note), font);
        layout.beginLayout();
        for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
            line.setLineWidth(textWidth_);
            addText(layout.text().mid(line.textStart(), line.textLength()), font,
                    theme_.shade(0.7F));
        }
        layout.endLayout();
    }

private:
    QString elided(const std::string& text, const QFont& font) const {
        return QFontMetrics(font).elidedText(QString::fromStdString(text), Qt::ElideMiddle,
                                             textWidth_ - 50);
    }

    void addRow(QCPLayoutElement* element, double stretch) {
        QCPLayoutGrid& grid = *plot_.plotLayout();
        grid.addElement(rows_, 0, element);
        grid.setRowStretchFactor(rows_++, stretch);
    }

    void addText(const QString& text, const QFont& font, const QColor& colour, int above = 2) {
        auto* element = new QCPTextElement(&plot_, text, font);
        element->setTextColor(colour);
        element->setTextFlags(Qt::AlignLeft | Qt::AlignVCenter);
        element->setMargins({8, above, 2, 2});
        addRow(element, 1e-6);
    }

    /// Above the plot, because inside it could cover the very sample that matters.
    QCPLegend* addLegend(const Panel& panel) {
        auto* legend = new QCPLegend;
        // Beside an empty cell that takes the rest of the row, so that its entries stay together.
        auto* row = new QCPLayoutGrid;
        addRow(row, 1e-6);
        row->addElement(0, 0, legend);
        row->addElement(0, 1, new QCPLayoutElement(&plot_));
        row->setColumnStretchFactor(0, 1e-6);
        legend->setColumnSpacing(18);
        legend->setFont(fontOf(12));
        legend->setTextColor(theme_.ink);
        legend->setBorderPen(Qt::NoPen);
        legend->setBrush(Qt::NoBrush);
        legend->setIconSize(22, 18);
        legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
        int widest = 0;
        for (const Curve& curve : panel.curves) {
            widest = std::max(widest, QFontMetrics(legend->font())
                                          .horizontalAdvance(QString::fromStdString(curve.label)));
        }
        legend->setWrap(std::max(1, textWidth_ / (widest + 50)));
        return legend;
    }

    void setUp(QCPAxis& axis, const FigureAxis& description, int ticks) const {
        axis.setLayer("axes");
        axis.grid()->setLayer("grid");
        axis.setLabel(QString::fromStdString(description.label));
        axis.setLabelFont(fontOf(12));
        axis.setTickLabelFont(fontOf(11));
        axis.setLabelColor(theme_.ink);
        axis.setTickLabelColor(theme_.shade(0.8F));
        const QPen pen(theme_.shade(0.55F), 1);
        axis.setBasePen(pen);
        axis.setTickPen(pen);
        axis.setSubTickPen(pen);
        // Outwards, or a tick could pass for a single sample.
        axis.setTickLength(0, 4);
        axis.setSubTickLength(0, 2);
        axis.setSubTicks(description.logarithmic);
        axis.grid()->setPen(QPen(theme_.shade(0.09F), 1));
        axis.grid()->setZeroLinePen(QPen(theme_.shade(0.25F), 1));
        if (description.logarithmic) {
            axis.setScaleType(QCPAxis::stLogarithmic);
            axis.setTicker(QSharedPointer<QCPAxisTickerLog>::create());
            axis.ticker()->setTickCount(10);
            axis.setNumberFormat("g");
            axis.setNumberPrecision(12);
            if (description.zeroAt) {
                const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
                ticker->addTick(*description.zeroAt, "0");
                for (std::int64_t count = 1; static_cast<double>(count) < description.range.to;
                     count *= 10) {
                    ticker->addTick(static_cast<double>(count),
                                    QString::fromStdString(formatCount(count)));
                }
                axis.setTicker(ticker);
            }
        } else {
            axis.setTicker(QSharedPointer<PlainTicker>::create());
            axis.ticker()->setTickCount(ticks);
        }
        axis.setRange(description.range.from, description.range.to);
    }

    QCPGraph* addGraph(QCPAxisRect& area, const std::vector<Point>& points) {
        QCPGraph* graph = plot_.addGraph(area.axis(QCPAxis::atBottom), area.axis(QCPAxis::atLeft));
        QVector<QCPGraphData> data;
        for (const Point& point : points) {
            data.append({point.x, point.y});
        }
        graph->data()->set(data, true);
        // The points are already reduced, and QCustomPlot's own sampling can drop an extreme.
        graph->setAdaptiveSampling(false);
        return graph;
    }

    /// `repeat` counts the curves before it that have the same colour.
    QCPGraph* addCurve(QCPAxisRect& area, const Curve& curve, int repeat) {
        const QColor colour = runColour(curve.run);
        QColor faint = colour;
        faint.setAlpha(70);
        QCPGraph* graph = addGraph(area, curve.points);
        switch (curve.shape) {
        case Curve::Shape::filled:
            graph->setPen(QPen(colour, 1, static_cast<Qt::PenStyle>(Qt::SolidLine + repeat % 5)));
            graph->setBrush(faint);
            break;
        case Curve::Shape::line:
            graph->setPen(QPen(colour, 1));
            break;
        case Curve::Shape::markers:
            graph->setPen(QPen(colour, 1));
            graph->setScatterStyle({markerOf(curve.run), colour, 7});
            break;
        case Curve::Shape::dots:
            graph->setPen(QPen(faint, 1));
            graph->setScatterStyle(
                {QCPScatterStyle::ssDisc, colour, curve.points.size() > 400 ? 1.5 : 3.5});
            break;
        }
        for (const Point& extreme : curve.extremes) {
            addGraph(area, {extreme})
                ->setScatterStyle({QCPScatterStyle::ssCircle, QPen(theme_.ink, 1.2), Qt::NoBrush,
                                   curve.shape == Curve::Shape::markers ? 15.0 : 9.0});
        }
        return graph;
    }

    QCustomPlot& plot_;
    const Theme& theme_;
    int textWidth_;
    int rows_ = 0;
    QCPMarginGroup* leftEdges_ = nullptr;
};

} // namespace

void drawFigure(QCustomPlot& plot, const Figure& figure, const Theme& theme, int width) {
    Drawing drawing(plot, theme, width);
    for (const Panel& panel : figure.panels) {
        drawing.addPanel(panel);
    }
    for (const std::string& note : figure.notes) {
        drawing.addNote(note);
    }
}

} // namespace takt
