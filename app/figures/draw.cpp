#include "app/figures/draw.h"

#include "app/figures/deadline_marks.h"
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

/// A label that would run into the one before it is left out, and its tick kept.
QSharedPointer<QCPAxisTicker> givenTicks(const FigureAxis& axis, int length) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const QFontMetrics metrics(fontOf(11));
    const double scale = (length - 70) / axis.range.width();
    double taken = -std::numeric_limits<double>::infinity();
    for (const Tick& tick : axis.ticks) {
        const QString label = QString::fromStdString(tick.label);
        const double half = metrics.horizontalAdvance(label) / 2.0 + 2;
        const bool fits = length == 0 || tick.at * scale - half > taken;
        taken = fits ? tick.at * scale + half : taken;
        ticker->addTick(tick.at, fits ? label : QString());
    }
    return ticker;
}

class Drawing {
public:
    Drawing(QCustomPlot& plot, const Theme& theme, int width)
        : plot_(plot), theme_(theme), textWidth_(width - 30) {
        plot_.clearPlottables();
        plot_.clearItems();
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
            addRow(makeTitle(panel, textWidth_, rows_ > 0 ? 12 : 2), 1e-6);
        }
        QCPLegend* legend = panel.curves.size() > 1 ? addLegend(panel.curves) : nullptr;
        auto* area = new QCPAxisRect(&plot_);
        addRow(area, 1);
        area->setMarginGroup(QCP::msLeft, leftEdges_);
        fill(*area, panel, textWidth_);
        if (legend != nullptr) {
            fill(*legend, *area, panel.curves);
        }
    }

    /// Small multiples, under the legend that they share.
    void addPanels(const Figure& figure) {
        shared_ = true;
        QCPLegend* legend = addLegend(figure.legend);
        auto* grid = new QCPLayoutGrid;
        addRow(grid, 1);
        grid->setRowSpacing(0);
        grid->setColumnSpacing(0);
        const int width = textWidth_ / figure.across;
        std::vector<QCPMarginGroup*> edges;
        for (int place = 0; place < std::ssize(figure.panels); ++place) {
            const Panel& panel = figure.panels[static_cast<std::size_t>(place)];
            const int row = 2 * (place / figure.across);
            const int column = place % figure.across;
            auto* area = new QCPAxisRect(&plot_);
            grid->addElement(row, column, makeTitle(panel, width, 6));
            grid->addElement(row + 1, column, area);
            grid->setRowStretchFactor(row, 1e-6);
            if (row == 0) {
                edges.push_back(new QCPMarginGroup(&plot_));
            }
            area->setMarginGroup(QCP::msLeft, edges.at(static_cast<std::size_t>(column)));
            fill(*area, panel, width);
            if (place == 0) {
                fill(*legend, *area, figure.legend);
            }
        }
    }

    void addNote(const std::string& note) {
        const QFont font = fontOf(11);
        QTextLayout layout(QString::fromStdString(note), font);
        layout.beginLayout();
        for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
            line.setLineWidth(textWidth_);
            addRow(makeText(layout.text().mid(line.textStart(), line.textLength()), font,
                            theme_.shade(0.7F), 2),
                   1e-6);
        }
        layout.endLayout();
    }

private:
    static QString elided(const std::string& text, const QFont& font, int width) {
        return QFontMetrics(font).elidedText(QString::fromStdString(text), Qt::ElideMiddle,
                                             width - 50);
    }

    void fill(QCPAxisRect& area, const Panel& panel, int width) {
        // Deadlines are named above the plot, where they cannot cover a sample.
        const bool named = !panel.x.deadlines.empty() || !panel.y.deadlines.empty();
        area.setMinimumMargins({0, named ? 17 : 8, 18, 0});
        setUp(*area.axis(QCPAxis::atBottom), panel.x, std::clamp(width / 130, 3, 8), width);
        setUp(*area.axis(QCPAxis::atLeft), panel.y, 5, 0);
        timesUsed_.clear();
        for (const Curve& curve : panel.curves) {
            addCurve(area, curve);
        }
        markDeadlines(area, panel.x, Qt::Horizontal, theme_, fontOf(11));
        markDeadlines(area, panel.y, Qt::Vertical, theme_, fontOf(11));
    }

    /// With curves of its own, which have no points, so that it may serve several panels.
    void fill(QCPLegend& legend, QCPAxisRect& area, const std::vector<Curve>& curves) {
        timesUsed_.clear();
        for (const Curve& curve : curves) {
            QCPGraph* graph = addCurve(area, {.run = curve.run, .shape = curve.shape});
            graph->setName(elided(curve.label, legend.font(), textWidth_));
            graph->addToLegend(&legend);
        }
    }

    QCPTextElement* makeTitle(const Panel& panel, int width, int above) {
        const QFont font = fontOf(13, QFont::DemiBold);
        return makeText(elided(panel.title, font, width), font, theme_.ink, above);
    }

    void addRow(QCPLayoutElement* element, double stretch) {
        QCPLayoutGrid& grid = *plot_.plotLayout();
        grid.addElement(rows_, 0, element);
        grid.setRowStretchFactor(rows_++, stretch);
    }

    QCPTextElement* makeText(const QString& text, const QFont& font, const QColor& colour,
                             int above) {
        auto* element = new QCPTextElement(&plot_, text, font);
        element->setTextColor(colour);
        element->setTextFlags(Qt::AlignLeft | Qt::AlignVCenter);
        element->setMargins({8, above, 2, 2});
        return element;
    }

    /// Above the plot, because inside it could cover the very sample that matters.
    QCPLegend* addLegend(const std::vector<Curve>& curves) {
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
        for (const Curve& curve : curves) {
            widest = std::max(widest, QFontMetrics(legend->font())
                                          .horizontalAdvance(QString::fromStdString(curve.label)));
        }
        legend->setWrap(std::max(1, textWidth_ / (widest + 50)));
        return legend;
    }

    /// `length` is about that of a horizontal axis in pixels, where labels must not collide.
    void setUp(QCPAxis& axis, const FigureAxis& description, int ticks, int length) const {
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
        if (!description.ticks.empty()) {
            axis.setTicker(givenTicks(description, length));
            axis.setSubTicks(false);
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

    QCPGraph* addCurve(QCPAxisRect& area, const Curve& curve) {
        const QColor colour = runColour(curve.run);
        // Dashes tell apart the curves that have the same colour. Under a shared legend they must
        // not depend on which others a panel has.
        const auto repeat =
            shared_ ? (number(curve.run) - 1) / paletteSize : timesUsed_[colour.rgb()]++;
        const auto dashes = static_cast<Qt::PenStyle>(Qt::SolidLine + repeat % 5);
        QColor faint = colour;
        faint.setAlpha(70);
        QCPGraph* graph = addGraph(area, curve.points);
        switch (curve.shape) {
        case Curve::Shape::filled:
            graph->setPen(QPen(colour, 1, dashes));
            graph->setBrush(faint);
            break;
        case Curve::Shape::line:
            graph->setPen(QPen(colour, 1));
            break;
        case Curve::Shape::heavyLine:
            graph->setPen(QPen(colour, 1.8, dashes));
            break;
        case Curve::Shape::streaks:
            graph->setPen(QPen(colour, 2));
            graph->setScatterStyle(
                {QCPScatterStyle::ssDisc, colour, curve.points.size() > 2000 ? 1.5 : 3.0});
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
    bool shared_ = false;
    std::map<QRgb, int> timesUsed_;
    QCPMarginGroup* leftEdges_ = nullptr;
};

} // namespace

void drawFigure(QCustomPlot& plot, const Figure& figure, const Theme& theme, int width) {
    Drawing drawing(plot, theme, width);
    if (figure.legend.empty()) {
        std::ranges::for_each(figure.panels, [&](const Panel& panel) { drawing.addPanel(panel); });
    } else {
        drawing.addPanels(figure);
    }
    for (const std::string& note : figure.notes) {
        drawing.addNote(note);
    }
}

} // namespace takt
